"""Which new group continues which old one, so that links last."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from tidings.clustering.arrays import Flags, Ints

NO_ID = 0


def match_ids(overlaps: Iterable[tuple[int, int, int]]) -> dict[int, int]:
    """Map new groups to old ids, one to one, from (new, old, members in common).

    The largest overlap is served first; of two that are equal, the lower (older) id lives on.
    """
    matched: dict[int, int] = {}
    taken: set[int] = set()
    for new, old, _ in sorted(overlaps, key=lambda row: (-row[2], row[1], row[0])):
        if new not in matched and old not in taken:
            matched[new] = old
            taken.add(old)
    return matched


def starting_groups(ids: Ints, loose: Flags) -> Ints:
    """Loose items start alone, the others with those of their id. A row numbers each group."""
    groups = np.arange(len(ids))
    fixed = np.flatnonzero(~loose)
    _, firsts, which = np.unique(ids[fixed], return_index=True, return_inverse=True)
    groups[fixed] = fixed[firsts][which]
    return groups


def identify(
    groups: Ints, old: Ints, loose: Flags, pinned: Flags, fresh_ids: Iterator[int]
) -> tuple[Ints, dict[int, int]]:
    """Each item's new id; and for each old id that ceases, the id that took most of it.

    Pinned items outvote all others, and fixed items outvote loose ones.
    """
    votes = np.where(pinned, len(old) ** 2, np.where(loose, 1, len(old)))
    overlaps: Counter[tuple[int, int]] = Counter()
    for group, old_id, vote in zip(groups.tolist(), old.tolist(), votes.tolist(), strict=True):
        if old_id != NO_ID:
            overlaps[group, old_id] += vote
    ids = match_ids((group, old_id, count) for (group, old_id), count in overlaps.items())
    living = set(ids.values())
    ids |= {group: next(fresh_ids) for group in dict.fromkeys(groups.tolist()) if group not in ids}
    smallest_first = sorted(overlaps, key=overlaps.__getitem__)
    merged = {old_id: ids[group] for group, old_id in smallest_first if old_id not in living}
    return np.array([ids[group] for group in groups.tolist()], np.int64), merged
