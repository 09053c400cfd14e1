"""The controls with which a page's period is moved and resized."""

from dataclasses import dataclass

from tidings.model.period import Period
from tidings.store.browsing.calendar import Calendar
from tidings.web.charts import Chart, Series, time_chart

_LENGTHS = {"Day": 1, "Week": 7, "4 weeks": 28, "Quarter": 91, "Year": 365}
_FARTHEST_ON_STRIP = 366  # days from the rest of the news; a stray date would squeeze it to a line


@dataclass(frozen=True)
class PeriodControl:
    period: Period
    earlier: Period | None
    later: Period | None
    resized: dict[str, Period]
    strip: Chart | None  # all the news, where that is more than the period


def period_control(calendar: Calendar, period: Period | None) -> PeriodControl | None:
    if period is None:
        return None
    span = calendar.span or period
    last = max((day for day in calendar.counts if day in period), default=period.last)
    resized = {
        label: Period.ending(last, length)
        for label, length in _LENGTHS.items()
        if length < span.length or length == period.length
    }
    whole = Period(min(span.first, period.first), max(span.last, period.last))
    has_strip = period.length < whole.length <= span.length + _FARTHEST_ON_STRIP
    return PeriodControl(
        period,
        calendar.before(period),
        calendar.after(period),
        resized | {"All": span},
        time_chart(whole, [Series("Stories", calendar.counts)]) if has_strip else None,
    )
