"""Average-link merging over a sparse graph of probabilities."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tidings.clustering.arrays import Flags, Floats, Ints, pair_keys


@dataclass(frozen=True)
class Edges:
    """Pairs of items, with the probability that the two belong together."""

    left: Ints
    right: Ints
    probability: Floats

    @classmethod
    def certain(cls, left: Ints, right: Ints) -> "Edges":
        return cls(left, right, np.ones(len(left)))

    @classmethod
    def none(cls) -> "Edges":
        return cls.certain(np.zeros(0, np.int64), np.zeros(0, np.int64))

    def __add__(self, other: "Edges") -> "Edges":
        return Edges(
            *map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True))
        )

    def where(self, chosen: Flags | Ints) -> "Edges":
        return Edges(self.left[chosen], self.right[chosen], self.probability[chosen])

    def touching(self, items: Flags) -> "Edges":
        return self.where(items[self.left] | items[self.right])

    def avoiding(self, items: Flags) -> "Edges":
        return self.where(~items[self.left] & ~items[self.right])

    def both_ways(self) -> "Edges":
        return self + Edges(self.right, self.left, self.probability)


def average_link(
    groups: Ints,
    edges: Edges,
    pinned: Flags,
    threshold: float,
    reach: float,
    counted: Flags | None = None,
) -> Ints:
    """Merge the closest two groups until no average probability reaches the threshold.

    `groups` has each item's group, numbered below the number of items, and so has the answer.
    An item has edges to its nearest few only, so the more two groups outgrow `reach`, the fewer of
    their pairs can have an edge: the average is over those that can. Two groups that both hold a
    `pinned` item stay apart. Only `counted` items add to a group's size.
    """
    count = len(groups)
    sizes = np.bincount(groups, counted, count).clip(1).tolist()
    held = (np.bincount(groups[pinned], minlength=count) > 0).tolist()

    def average(total: float, a: int, b: int) -> float:
        m, n = sizes[a], sizes[b]
        return float(total * (1 + (m + n - 2) / reach) / (m * n))

    links: dict[int, dict[int, float]] = defaultdict(dict)
    queue = []
    for a, b, total in _between(groups, edges):
        links[a][b] = links[b][a] = total
        if total >= threshold and (strength := average(total, a, b)) >= threshold:
            queue.append((-strength, a, b))
    heapq.heapify(queue)
    parents = np.arange(count)
    while queue:
        queued, a, b = heapq.heappop(queue)
        if a not in links or b not in links or (held[a] and held[b]):
            continue
        if (strength := average(links[a][b], a, b)) < -queued:  # one of the two has grown since
            if strength >= threshold:
                heapq.heappush(queue, (-strength, a, b))
            continue
        if len(links[a]) < len(links[b]):
            a, b = b, a
        parents[b] = a
        sizes[a] += sizes[b]
        held[a] |= held[b]
        of_a, of_b = links[a], links.pop(b)
        del of_a[b], of_b[a]
        for c, total in of_b.items():
            of_c = links[c]
            del of_c[b]
            of_a[c] = of_c[a] = total = of_a.get(c, 0.0) + total
            if total >= threshold and (strength := average(total, a, c)) >= threshold:
                heapq.heappush(queue, (-strength, a, c))
    while (parents != parents[parents]).any():
        parents = parents[parents]
    return parents[groups]


def connect(groups: Ints, edges: Edges, pinned: Flags) -> Ints:
    """Merge all groups that any edge joins, except as pins forbid."""
    return average_link(groups, edges, pinned, threshold=1e-9, reach=1)


def _between(groups: Ints, edges: Edges) -> Iterator[tuple[int, int, float]]:
    """Each pair of groups that has edges, with the sum of their probabilities."""
    a, b = groups[edges.left], groups[edges.right]
    keys, pair = np.unique(pair_keys(a, b)[a != b], return_inverse=True)
    totals = np.bincount(pair, edges.probability[a != b])
    return zip((keys >> 32).tolist(), (keys & 0xFFFFFFFF).tolist(), totals.tolist(), strict=True)
