"""The horizontal axis that charts and lanes share. Positions are percentages of its width."""

from calendar import SATURDAY
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from math import ceil

from tidings.model.period import Period

_MOST_TICKS = 10  # labels still stand apart on a laptop; a phone shows every other one


@dataclass(frozen=True)
class Tick:
    position: float
    label: str


@dataclass(frozen=True)
class TimeAxis:
    period: Period
    most_bins: int = 184  # half a year is still drawn day by day

    @cached_property
    def step(self) -> int:
        """Days to a bin: whole weeks, so that every bin holds as many quiet weekends."""
        days = self.period.length / self.most_bins
        return 1 if days <= 1 else 7 * ceil(days / 7)

    @cached_property
    def bins(self) -> list[Period]:
        first, last = self.period.ordinals
        starts = range(first, last + 1, self.step)
        return [Period.of_ordinals(start, min(start + self.step - 1, last)) for start in starts]

    def binned(self, values: Mapping[date, float]) -> list[float]:
        sums: list[float] = [0] * ceil(self.period.length / self.step)
        (first, last), step = self.period.ordinals, self.step
        for day, value in zip(map(date.toordinal, values), values.values(), strict=True):
            if first <= day <= last:
                sums[(day - first) // step] += value
        return sums

    def position(self, day: date, part_of_day: float = 0.0) -> float:
        elapsed = (day - self.period.first).days + part_of_day
        return round(100 * min(max(elapsed / self.period.length, 0), 1), 3)

    def extent(self, first: date, last: date) -> tuple[float, float]:
        """The left edge and the width of a run of days."""
        left = self.position(first)
        return left, round(self.position(last, 1) - left, 3)

    @cached_property
    def weekends(self) -> list[tuple[float, float]]:
        """Their extents. Shaded, they lead the eye from a lane up to its dates."""
        if self.step > 1:
            return []
        days = [each.first for each in self.bins]
        return [self.extent(day, day) for day in days if day.weekday() >= SATURDAY]

    @cached_property
    def ticks(self) -> list[Tick]:
        """A day is labelled at its middle, a month or year where it starts."""
        first, last, length = self.period.first, self.period.last, self.period.length
        for step in (1, 2, 7, 14):
            if length <= step * _MOST_TICKS:
                start = -first.weekday() % 7 if step >= 7 else 0
                days = (first + timedelta(each) for each in range(start, length, step))
                return [Tick(self.position(day, 0.5), _day_label(day, length)) for day in days]
        since, until = _months(first) + (first.day > 1), _months(last) + 1
        years = 12 * ceil((until - since) / 12 / _MOST_TICKS)
        step = next(each for each in (1, 2, 3, 6, years) if until - since <= each * _MOST_TICKS)
        months = range(ceil(since / step) * step, until, step)
        starts = (date(month // 12, month % 12 + 1, 1) for month in months)
        return [Tick(self.position(day), _month_label(day)) for day in starts]


def _months(day: date) -> int:
    return 12 * day.year + day.month - 1


def _day_label(day: date, length: int) -> str:
    return f"{day:%a} {day.day}" if 1 < length <= 7 else f"{day.day} {day:%b}"


def _month_label(day: date) -> str:
    return str(day.year) if day.month == 1 else f"{day:%b}"
