"""Folds each family of copies under its earliest story."""

import numpy as np

from tidings.clustering.arrays import Ints
from tidings.clustering.linkage import Edges, connect
from tidings.clustering.window import Window


def copy_links(window: Window, found: Edges) -> Edges:
    """The copies found in this run, and those that earlier runs found."""
    sources = window.rows_of(window.originals)
    copies = np.flatnonzero(sources >= 0)
    return found + Edges.certain(copies, sources[copies])


def originals(
    window: Window, links: Edges, dossiers: Ints, merged: dict[int, int]
) -> list[int | None]:
    """By story: the id of the earliest story in its dossier of which it is a copy."""
    links = links.where(dossiers[links.left] == dossiers[links.right])
    families = connect(np.arange(window.size), links, np.zeros(window.size, bool))
    earliest = np.zeros_like(window.ids)
    heads, firsts = np.unique(families, return_index=True)
    earliest[heads] = window.ids[firsts]
    # An original from before the window stays the original while its copy stays in its dossier.
    stored = window.originals
    for row in np.flatnonzero((stored > 0) & ~np.isin(stored, window.ids)):
        old = int(window.dossiers[row])
        if merged.get(old, old) == dossiers[row]:
            earliest[families[row]] = stored[row]
    return [
        each or None
        for each in np.where(earliest[families] == window.ids, 0, earliest[families]).tolist()
    ]
