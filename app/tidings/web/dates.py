"""Days as pages and charts write them."""

from calendar import month_abbr
from datetime import date, datetime

_MONTHS = list(month_abbr)


def day(value: date | int) -> str:
    """'7 Feb 2017', from a date or its ordinal."""
    value = date.fromordinal(value) if isinstance(value, int) else value
    return f"{value.day} {_MONTHS[value.month]} {value.year}"


def days(first: date | None, last: date | None) -> str:
    """'7–9 Feb 2017': what both ends share is written once."""
    if first is None or last is None:
        return "undated"
    if first == last:
        return day(last)
    if first.year != last.year:
        return f"{day(first)} – {day(last)}"
    if first.month != last.month:
        return f"{first.day} {_MONTHS[first.month]} – {day(last)}"
    return f"{first.day}–{day(last)}"


def day_and_time(local: datetime) -> str:
    return f"{day(local)}, {local:%H:%M}"


def time_code(seconds: float) -> str:
    """'2:05', or '1:02:05' after the first hour."""
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"
