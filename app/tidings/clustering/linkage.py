"""Average-link merging over a sparse graph of probabilities."""

import heapq
from dataclasses import dataclass

import numpy as np

from tidings.clustering.arrays import Flags, Floats, Ints


@dataclass(frozen=True)
class Edges:
    """Each pair at most once, with the probability that the two belong together."""

    left: Ints
    right: Ints
    probability: Floats

    def where(self, chosen: Flags | Ints) -> "Edges":
        return Edges(self.left[chosen], self.right[chosen], self.probability[chosen])

    def both_ways(self) -> "Edges":
        ends = self.left, self.right
        return Edges(np.concatenate(ends), np.concatenate(ends[::-1]), np.tile(self.probability, 2))


def average_link(groups: Ints, edges: Edges, pinned: Flags, threshold: float, reach: float) -> Ints:
    """Merge the closest two groups until no average probability reaches the threshold.

    `groups` has each item's group, numbered below the number of items, and so has the answer.
    An item has edges to its nearest few only, so the more two groups outgrow `reach`, the fewer of
    their pairs can have an edge: the average is over those that can. Two groups that both hold a
    `pinned` item stay apart.
    """
    count = len(groups)
    sizes = np.bincount(groups, minlength=count).tolist()
    held = (np.bincount(groups[pinned], minlength=count) > 0).tolist()
    links: dict[int, dict[int, float]] = {}
    between = edges.where(groups[edges.left] != groups[edges.right])
    ends = groups[between.left].tolist(), groups[between.right].tolist()
    for a, b, probability in zip(*ends, between.probability.tolist(), strict=True):
        of_a, of_b = links.setdefault(a, {}), links.setdefault(b, {})
        of_a[b] = of_b[a] = of_a.get(b, 0.0) + probability

    def average(a: int, b: int) -> float:
        m, n = sizes[a], sizes[b]
        return float(links[a][b] * (1 + (m + n - 2) / reach) / (m * n))

    queue = [
        (-strength, a, b)
        for a, of_a in links.items()
        for b, total in of_a.items()
        if a < b and total >= threshold and (strength := average(a, b)) >= threshold
    ]
    heapq.heapify(queue)
    parents = np.arange(count)
    while queue:
        queued, a, b = heapq.heappop(queue)
        if a not in links or b not in links or (held[a] and held[b]):
            continue
        strength = average(a, b)
        if strength < -queued:  # one of the two has grown since
            if strength >= threshold:
                heapq.heappush(queue, (-strength, a, b))
            continue
        if len(links[a]) < len(links[b]):
            a, b = b, a
        parents[b] = a
        sizes[a] += sizes[b]
        held[a] |= held[b]
        of_a = links[a]
        del of_a[b]
        for c, total in links.pop(b).items():
            if c != a:
                del links[c][b]
                of_a[c] = links[c][a] = of_a.get(c, 0.0) + total
                if (strength := average(a, c)) >= threshold:
                    heapq.heappush(queue, (-strength, a, c))
    while (parents != parents[parents]).any():
        parents = parents[parents]
    return parents[groups]
