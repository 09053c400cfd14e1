"""Links dossiers into storylines: the same method as for dossiers, one level up."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from tidings.arrays import places_within
from tidings.clustering.arrays import Flags, Ints, order_within
from tidings.clustering.identity import NO_ID, identify, starting_groups
from tidings.clustering.linkage import Edges, average_link
from tidings.clustering.network import Judge, Regression, fitted_judge
from tidings.clustering.outlines import outlines, read_outline
from tidings.clustering.sagas import HORIZON, saga_edges
from tidings.model.placement import DossierOutline, Linking

__all__ = ["HORIZON", "link", "outlines"]

# Chosen on sets left out of the fitting; the score is flat from 0.3 to 0.4.
THRESHOLD = 0.34
REACH = 10
_FAINTEST = 0.08  # weaker edges are many, and change little
_RELATED = 6  # as many as a page has room for
_RELATED_FROM = 0.1  # a lower probability is mostly a shared country or politician
FITTED_JUDGE = fitted_judge(Regression, "storylines")


def link(
    changed: Sequence[DossierOutline], others: Sequence[DossierOutline], judge: Judge = FITTED_JUDGE
) -> Linking:
    """Reconsider the storyline of each changed dossier; one of the others may be drawn into it.

    A storyline may have dossiers beyond those given, so only the caller can tell that one has
    shrunk to a single dossier.
    """
    by_language = defaultdict(list)
    for dossier in sorted([*changed, *others], key=lambda each: (each.first, each.id)):
        outline = read_outline(dossier.outline)
        by_language[outline.language].append((dossier, outline))
    changed_ids = [dossier.id for dossier in changed]
    linking = Linking({}, {}, {})
    fresh_ids = count(-1, -1)
    for _, entries in sorted(by_language.items()):
        dossiers, drawn = zip(*entries, strict=True)
        ids = np.array([dossier.id for dossier in dossiers])
        fresh = np.isin(ids, changed_ids)
        if fresh.any():
            edges = saga_edges(dossiers, drawn, fresh, judge)
            part = _regroup(dossiers, fresh, edges, fresh_ids)
            linking.storylines |= part.storylines
            linking.merged |= part.merged
            linking.related |= _related(ids, fresh, edges)
    return linking


def _regroup(
    dossiers: Sequence[DossierOutline], fresh: Flags, edges: Edges, fresh_ids: Iterator[int]
) -> Linking:
    old = np.array([dossier.storyline or NO_ID for dossier in dossiers])
    pinned = np.array([dossier.pinned for dossier in dossiers])
    edges = edges.where(edges.probability >= _FAINTEST).avoiding(pinned & (old == NO_ID))
    loose = (old == NO_ID) | (fresh & ~pinned)
    groups = average_link(starting_groups(old, loose), edges, pinned, THRESHOLD, REACH)
    # A dossier that is its storyline's only one here may owe its place to those that are not here.
    _, storyline, visible = np.unique(old, return_inverse=True, return_counts=True)
    stays = ~loose | ((old != NO_ID) & (visible[storyline] == 1))
    rows = np.flatnonzero(stays | (np.bincount(groups)[groups] > 1))
    new = np.full_like(old, NO_ID)
    new[rows], merged = identify(groups[rows], old[rows], loose[rows], pinned[rows], fresh_ids)
    moved = np.flatnonzero(fresh | (new != old)).tolist()
    return Linking({dossiers[row].id: int(new[row]) or None for row in moved}, merged, {})


def _related(ids: Ints, fresh: Flags, edges: Edges) -> dict[int, list[int]]:
    edges = edges.where(edges.probability >= _RELATED_FROM).both_ways()
    edges = edges.where(fresh[edges.left])
    edges = edges.where(order_within(edges.left, -edges.probability))
    edges = edges.where(places_within(edges.left) < _RELATED)
    related: dict[int, list[int]] = {dossier: [] for dossier in ids[fresh].tolist()}
    for dossier, other in zip(ids[edges.left].tolist(), ids[edges.right].tolist(), strict=True):
        related[dossier].append(other)
    return related
