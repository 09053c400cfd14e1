"""Which days have to be looked at again when some days' stories have changed."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from tidings.bursts.counts import BASELINE_DAYS, BASELINE_REACH, FOLLOWING_DAYS
from tidings.bursts.detection import MARGIN

LONGEST_PERIOD = 140  # days worked on at once, which bounds memory


def affected_periods(changed: Iterable[int], with_news: Sequence[int]) -> list[tuple[int, int]]:
    """The periods in which a burst that the changes can alter may start.

    A day is in the baseline of the days after it, and perhaps of some before it; their runs
    overlap with others.
    """
    spans: list[list[int]] = []
    for day in sorted(changed):
        later = with_news[bisect_left(with_news, day + 1) :][:BASELINE_DAYS]
        last = max((each for each in later if each <= day + BASELINE_REACH), default=day) + MARGIN
        first = day - FOLLOWING_DAYS - MARGIN
        if spans and first <= spans[-1][1]:
            spans[-1][1] = max(last, spans[-1][1])
        else:
            spans.append([first, last])
    return [
        (start, min(last, start + LONGEST_PERIOD - 1))
        for first, last in spans
        for start in range(first, last + 1, LONGEST_PERIOD)
    ]


def needed_days(period: tuple[int, int], with_news: Sequence[int]) -> tuple[int, int]:
    """The first and last day of the news from which a period's bursts are found."""
    first, last = period[0] - MARGIN, period[1] + MARGIN
    baseline = with_news[: bisect_left(with_news, first)][-BASELINE_DAYS:]
    return min(baseline, default=first), last + FOLLOWING_DAYS
