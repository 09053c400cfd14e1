"""A run of days."""

from dataclasses import dataclass
from datetime import date

from tidings.model.errors import InputError

DayCounts = dict[date, int]  # in order of date, without the days that have nothing


@dataclass(frozen=True)
class Period:
    """Both ends are included."""

    first: date
    last: date

    def __post_init__(self) -> None:
        if self.first > self.last:
            raise InputError(f"The period starts on {self.first}, after its end on {self.last}.")

    @classmethod
    def of_ordinals(cls, first: int, last: int) -> "Period":
        """Stops at the ends of the calendar."""
        latest = date.max.toordinal()
        return cls(*(date.fromordinal(min(max(end, 1), latest)) for end in (first, last)))

    @classmethod
    def ending(cls, last: date, length: int) -> "Period":
        return cls.of_ordinals(last.toordinal() - length + 1, last.toordinal())

    @property
    def ordinals(self) -> tuple[int, int]:
        return self.first.toordinal(), self.last.toordinal()

    @property
    def length(self) -> int:
        return (self.last - self.first).days + 1

    def __contains__(self, day: date) -> bool:
        return self.first <= day <= self.last

    def shifted(self, days: int) -> "Period":
        first, last = self.ordinals
        return self.of_ordinals(first + days, last + days)

    def widened(self, length: int) -> "Period":
        """At least this many days, around the same middle."""
        first, last = self.ordinals
        missing = max(length - self.length, 0)
        return self.of_ordinals(first - missing // 2, last + (missing + 1) // 2)
