"""Joins each story to its nearest stories by the probability that they share an event.

Only the arrivals, and recent stories whose surroundings they change, are compared anew. The edges
of all the others come from their stored evidence.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tidings.clustering.arrays import Flags, Floats, Ints, pair_keys
from tidings.clustering.context import crowding, in_context
from tidings.clustering.copies import are_copies
from tidings.clustering.evidence import CERTAIN, HORIZON, NEIGHBOURS, RECORD, RECORD_FIELDS
from tidings.clustering.linkage import Edges
from tidings.clustering.neighbours import Neighbours, Search
from tidings.clustering.network import Judge
from tidings.clustering.pairs import candidate_pairs, compare
from tidings.clustering.window import Window

_EMBEDDING_SHARE = 0.22  # of the search's similarity; words tell events apart better
_FAINTEST = 0.04  # weaker edges change no average
_REVISITS = 200  # stories compared anew in a run, beside one for every four arrivals


@dataclass(frozen=True)
class Graph:
    records: NDArray[np.void]  # every story's evidence
    compared: Flags  # the stories whose record is new
    edges: Edges
    copies: Edges  # found in this run


def build_graph(window: Window, judge: Judge) -> Graph:
    records = _stored_records(window)
    nearest = window.rows_of(records["neighbours"])
    search = Search(
        window.space.terms,
        window.space.vectors,
        _EMBEDDING_SHARE,
        window.days,
        window.days,
        HORIZON,
    )

    def look_around(rows: Ints) -> Neighbours:
        found = search.around(rows, NEIGHBOURS)
        nearest[rows] = found.nearest
        records["neighbours"][rows] = np.where(found.nearest >= 0, window.ids[found.nearest], 0)
        records["similarity"][rows], records["far"][rows] = found.similarity, found.far
        records["probabilities"][rows] = 0
        return found

    compared = window.arrived.copy()
    disturbed = _disturbed(window, records, look_around(np.flatnonzero(compared)))
    copies_of_edited = np.isin(window.originals, window.ids[window.arrived])
    disturbed = np.union1d(disturbed, np.flatnonzero(copies_of_edited))
    if len(disturbed):
        look_around(disturbed)
        compared[disturbed] = True

    around = Neighbours(nearest, *(records[f].astype(np.float32) for f in ("similarity", "far")))
    rows = np.flatnonzero(compared)
    left, right, pair_of_cell = candidate_pairs(rows, nearest[rows])
    cells = compared[:, None] & (nearest >= 0)
    similarity = np.empty(len(left), np.float32)
    similarity[pair_of_cell] = around.similarity[cells]
    probabilities, copied = _verdicts(window, around, Edges(left, right, similarity), judge)
    records["probabilities"][cells] = np.rint(probabilities[pair_of_cell] * CERTAIN)
    copies = Edges(left, right, probabilities).where(copied)
    return Graph(records, compared, _edges(records, nearest, compared), copies)


def _verdicts(
    window: Window, around: Neighbours, pairs: Edges, judge: Judge
) -> tuple[Floats, Flags]:
    """By pair: the probability of one event, and whether they are copies."""
    probabilities, copied = np.zeros(len(pairs.left)), np.zeros(len(pairs.left), bool)
    hopeful, context = in_context(around, pairs.left, pairs.right, pairs.probability)
    if hopeful.any():
        left, right = pairs.left[hopeful], pairs.right[hopeful]
        gaps = np.abs(window.days[left] - window.days[right])
        same_source = window.sources[left] == window.sources[right]
        circumstances = np.column_stack([context, same_source, np.log1p(gaps), gaps == 0])
        comparison = compare(window.space, crowding(around), left, right, circumstances)
        copied[hopeful] = are_copies(comparison, window.space, left, right)
        probabilities[hopeful] = judge(comparison.evidence, window.ids[left], window.ids[right])
    return np.maximum(probabilities, copied), copied


def _stored_records(window: Window) -> NDArray[np.void]:
    blank = bytes(RECORD.size)
    stored = (member.placement.evidence if member.placement else b"" for member in window.members)
    joined = bytearray().join(each if len(each) == RECORD.size else blank for each in stored)
    return np.frombuffer(joined, np.dtype(RECORD_FIELDS))


def _disturbed(window: Window, records: NDArray[np.void], found: Neighbours) -> Ints:
    """The provisional stories that most clearly have an arrival among their nearest three."""
    present = found.nearest >= 0
    best = np.zeros(window.size, np.float32)
    np.maximum.at(best, found.nearest[present], found.similarity[present])
    margin = best - records["similarity"][:, 2]
    rows = np.flatnonzero((margin > 0) & window.deferred & ~window.arrived)
    limit = _REVISITS + len(found.nearest) // 4
    return np.sort(rows[np.argsort(-margin[rows], kind="stable")[:limit]])


def _edges(records: NDArray[np.void], nearest: Ints, compared: Flags) -> Edges:
    """Each pair once; where both of its stories have a record of it, a new record is believed."""
    rows = np.argsort(~compared, kind="stable")
    levels = records["probabilities"][rows]
    places, ranks = np.nonzero((levels >= _FAINTEST * CERTAIN) & (nearest[rows] >= 0))
    left, right = rows[places], nearest[rows[places], ranks]
    keys = pair_keys(left, right)
    _, firsts = np.unique(keys, return_index=True)
    return Edges(left, right, levels[places, ranks] / np.float32(CERTAIN)).where(firsts)
