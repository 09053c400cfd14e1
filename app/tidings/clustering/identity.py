"""Which new group continues which old one, so that links last."""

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
    known = old != NO_ID
    cells, cell = np.unique(groups[known] << 32 | old[known], return_inverse=True)
    overlaps = list(
        zip(
            (cells >> 32).tolist(),
            (cells & 0xFFFFFFFF).tolist(),
            np.bincount(cell, votes[known]).astype(int).tolist(),
            strict=True,
        )
    )
    ids = match_ids(overlaps)
    living = set(ids.values())
    ids |= {group: next(fresh_ids) for group in dict.fromkeys(groups.tolist()) if group not in ids}
    smallest_first = sorted(
        (row for row in overlaps if row[1] not in living), key=lambda row: row[2]
    )
    merged = {old_id: ids[group] for group, old_id, _ in smallest_first}
    return np.array([ids[group] for group in groups.tolist()], np.int64), merged
