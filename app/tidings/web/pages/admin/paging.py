"""Lists that are shown a page at a time without being counted."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

Row = TypeVar("Row")


@dataclass
class Paged(Generic[Row]):
    rows: list[Row]
    number: int
    has_more: bool


def paged(fetch: Callable[[int, int], list[Row]], number: int, size: int) -> Paged[Row]:
    """`fetch` takes a limit and an offset."""
    rows = fetch(size + 1, (number - 1) * size)
    return Paged(rows[:size], number, len(rows) > size)
