"""How well found groups agree with true ones."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Measure:
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0


@dataclass(frozen=True)
class Agreement:
    b_cubed: Measure  # every story weighs the same
    pairwise: Measure  # every pair weighs the same, so large events dominate

    @property
    def score(self) -> float:
        return (self.b_cubed.f1 + self.pairwise.f1) / 2


def agreement(labels: Iterable[tuple[Hashable, Hashable]]) -> Agreement:
    """Score one (true group, found group) per story. There must be at least one story."""
    cells = Counter(labels)
    if not cells:
        raise ValueError("there are no stories to score")
    true_sizes: Counter[Hashable] = Counter()
    found_sizes: Counter[Hashable] = Counter()
    for (true, found), count in cells.items():
        true_sizes[true] += count
        found_sizes[found] += count

    def b_cubed(side: int, sizes: Counter[Hashable]) -> float:
        return sum(count**2 / sizes[cell[side]] for cell, count in cells.items()) / cells.total()

    def pairwise(sizes: Counter[Hashable]) -> float:
        claimed = _pairs_within(sizes.values())
        return _pairs_within(cells.values()) / claimed if claimed else 1.0

    return Agreement(
        Measure(b_cubed(1, found_sizes), b_cubed(0, true_sizes)),
        Measure(pairwise(found_sizes), pairwise(true_sizes)),
    )


def _pairs_within(sizes: Iterable[int]) -> int:
    return sum(size * (size - 1) // 2 for size in sizes)
