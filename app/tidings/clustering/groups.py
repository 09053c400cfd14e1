"""Decides whether two groups of stories are one event, from what each group says as a whole.

Two stories on different sides of a big event may share little, while their groups share much; and
two lookalike events differ in names that every story of each repeats.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from tidings.clustering.arrays import TINY, Flags, Floats, Ints, ranks_within, row_dots, unit_rows
from tidings.clustering.evidence import NEIGHBOURS
from tidings.clustering.linkage import Edges, possible_links
from tidings.clustering.window import Window

# Like `network.Judge`, with each story's group as well.
GroupJudge = Callable[[Floats, Ints, Ints, Ints], Floats]

THRESHOLDS = [0.8, 0.65, 0.5, 0.5, 0.5]  # by round: the surest merges inform the later ones
_PLAUSIBLE = 0.15  # groups without an edge this strong are not compared
_PARTNERS = 4  # larger groups with which a group is compared
_SAMPLE = 40  # stories that speak for a large group
_POOLED_TERMS = 200


def merge_groups(
    window: Window, groups: Ints, edges: Edges, active: Flags, judge: GroupJudge
) -> Ints:
    """Merge in rounds. Of the two groups, one must hold an `active` story."""
    for number, threshold in enumerate(THRESHOLDS):
        sizes = np.bincount(groups, minlength=window.size)
        smaller, larger, ties = _ties(groups, sizes, edges, active)
        if not len(smaller):
            break
        evidence = np.hstack([ties, _contents(window, groups, smaller, larger)], dtype=np.float32)
        verdicts = Edges(smaller, larger, judge(evidence, smaller, larger, groups))
        held = np.bincount(groups[window.pinned], minlength=window.size) > 0
        targets = _merges(verdicts.where(verdicts.probability >= threshold), sizes, held)
        # What was clearly refused stays refused until one of its groups changes.
        open_ = verdicts.where(verdicts.probability >= THRESHOLDS[-1])
        active = np.isin(groups, np.concatenate([open_.left, open_.right]))
        groups = targets[groups]
    return groups


def _ties(groups: Ints, sizes: Ints, edges: Edges, active: Flags) -> tuple[Ints, Ints, Floats]:
    """The pairs of groups worth comparing, and what the edges say about each."""
    count = len(groups)
    a, b = groups[edges.left], groups[edges.right]
    inside = a == b
    within = np.bincount(a[inside], edges.probability[inside], count)
    cohesion = within / (possible_links(sizes, sizes - 1, NEIGHBOURS) / 2 + TINY)
    a, b, probability = a[~inside], b[~inside], edges.probability[~inside]
    outside = np.bincount(a, probability, count) + np.bincount(b, probability, count)
    swapped = (sizes[a] > sizes[b]) | ((sizes[a] == sizes[b]) & (a < b))
    keys = np.where(swapped, b * count + a, a * count + b)
    keys, pair, edge_counts = np.unique(keys, return_inverse=True, return_counts=True)
    smaller, larger = np.divmod(keys, count)
    total = np.bincount(pair, probability)
    strongest = np.zeros(len(keys), np.float32)
    np.maximum.at(strongest, pair, probability)
    average = total / possible_links(sizes[smaller], sizes[larger], NEIGHBOURS)
    best = np.zeros(count)
    np.maximum.at(best, smaller, average)
    np.maximum.at(best, larger, average)
    rank = ranks_within(smaller, -average)
    columns = [np.sqrt(average), average, strongest, total / edge_counts, np.log1p(total)]
    for side in (smaller, larger):
        columns += [np.log(sizes[side]), sizes[side] == 1, cohesion[side]]
        columns += [total / outside[side], best[side] - average]
    stirred = np.bincount(groups[active], minlength=count) > 0
    chosen = (strongest >= _PLAUSIBLE) & (rank < _PARTNERS) & (stirred[smaller] | stirred[larger])
    return smaller[chosen], larger[chosen], np.column_stack(columns)[chosen]


def _contents(window: Window, groups: Ints, smaller: Ints, larger: Ints) -> Floats:
    """How alike the pooled words, embeddings, days and sources of each pair of groups are."""
    compared, ends = np.unique(np.concatenate([smaller, larger]), return_inverse=True)
    left, right = np.split(ends, 2)
    rows = np.flatnonzero(np.isin(groups, compared))
    pools = np.searchsorted(compared, groups[rows])
    sampled = ranks_within(pools, window.ids[rows] * 0.618034 % 1) < _SAMPLE
    rows, pools = rows[sampled], pools[sampled]
    sizes = np.bincount(pools)
    mean = csr_array(
        ((1 / sizes[pools]).astype(np.float32), (pools, rows)), (len(sizes), window.size)
    )

    space = window.space
    words = space.terms.pooled(rows, pools, len(sizes), _POOLED_TERMS)
    overlap = words.overlap(left, right)
    vectors = mean @ space.vectors
    days = (window.days - window.days[0]).astype(np.float64)
    middle = mean @ days
    spread = np.sqrt(np.maximum(mean @ days**2 - middle**2, 0))
    traits = np.column_stack(
        [
            np.linalg.norm(vectors, axis=1),
            words.norms[:, 0] / (sizes * (mean @ space.terms.norms[:, 0]) + TINY),
            np.log1p(spread),
            mean @ np.log1p(space.terms.lengths),
        ]
    )
    return np.column_stack(
        [
            np.sqrt(overlap.cosines),
            overlap.left_covered,
            overlap.right_covered,
            row_dots(unit_rows(vectors), left, right),
            np.log1p(np.abs(middle[left] - middle[right])),
            traits[left],
            traits[right],
        ]
    )


def _merges(accepted: Edges, sizes: Ints, held: Flags) -> Ints:
    """Where each group goes. A group at most doubles before it is judged again."""
    targets = np.arange(len(sizes))
    gained = np.zeros_like(sizes)
    accepted = accepted.where(np.argsort(-accepted.probability, kind="stable"))
    for small, large in zip(accepted.left.tolist(), accepted.right.tolist(), strict=True):
        moved = targets[small] != small or targets[large] != large
        if moved or gained[small] or gained[large] >= sizes[large] or (held[small] and held[large]):
            continue
        targets[small] = large
        gained[large] += sizes[small]
        held[large] |= held[small]
    return targets
