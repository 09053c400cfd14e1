"""Places arriving stories in dossiers (de Jong and Kraaij, Novalist, section 3.2).

As in the paper, a story joins the group to whose members it is most similar on average, recent
stories are reallocated for a deferral period, and a dossier freezes after fifteen quiet days.
The similarity is a fitted probability that two stories are about the same event.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np
from msgspec.structs import replace

from tidings.clustering.arrays import Flags, Floats, Ints, ranks_within
from tidings.clustering.graph import Graph
from tidings.clustering.identity import identify, starting_groups
from tidings.clustering.linkage import Edges, average_link, connect
from tidings.clustering.network import Judge, Network, fitted_judge
from tidings.clustering.originals import copy_links, originals
from tidings.clustering.window import Window
from tidings.model.placement import Clustering, Member, Placement

# Chosen on events left out of the fitting; the score is flat from 0.42 to 0.54 and from 7 to 10.
THRESHOLD = 0.47
REACH = 8
_TOUCHING = 0.3  # an edge this strong from a story compared anew reopens a dossier
_MOST_LOOSENED = 400  # a dossier with more provisional stories is beyond doubt, and stays whole
_WITNESSES = 3  # a story's confidence is the mean of so many of its best edges
_NOTICEABLE = 0.05  # a smaller change of confidence is not worth storing

FITTED_JUDGE = fitted_judge(Network, "stories")


def place(window: Sequence[Member], judge: Judge = FITTED_JUDGE) -> Clustering:
    """`window` holds the arrivals and every placed story within fifteen days of one."""
    by_language = defaultdict(list)
    for member in window:
        by_language[member.analysis.language].append(member)
    corrected = {member.pinned_to for member in window if member.pinned_to}
    clustering = Clustering({}, {})
    fresh_ids = count(-1, -1)
    for language, members in sorted(by_language.items()):
        if any(member.placement is None for member in members):
            part = _place(Window(members, language, corrected), judge, fresh_ids)
            clustering.placements |= part.placements
            clustering.merged |= part.merged
    return clustering


def _place(window: Window, judge: Judge, fresh_ids: Iterator[int]) -> Clustering:
    graph = Graph(window, judge)
    edges, echoes = graph.edges(), graph.echoes()
    copies, echo_links = copy_links(window, graph.copies), graph.echo_links()
    reopened = _reopened(window, edges, graph.compared)
    loose = _loose(window, reopened)
    repeats = copies.where(reopened[copies.left]) + echo_links.where(loose[echo_links.left])
    groups = connect(starting_groups(window.dossiers, loose), repeats, window.held)
    edges_in_play = edges.touching(reopened).avoiding(echoes)
    groups = average_link(groups, edges_in_play, window.held, THRESHOLD, REACH, counted=~echoes)

    dossiers, merged = identify(groups, window.dossiers, loose, window.held, fresh_ids)
    copy_of = originals(window, copies, dossiers, merged)
    confidences = _confidences(window, groups, edges)
    placements = {}
    for row in np.flatnonzero(np.isin(groups, groups[reopened])).tolist():
        member = window.members[row]
        evidence = graph.records[row].tobytes()
        new = Placement(int(dossiers[row]), copy_of[row], float(confidences[row]), evidence)
        if member.placement is None or _differs(member.placement, new):
            placements[member.id] = new
    return Clustering(placements, merged)


def _reopened(window: Window, edges: Edges, compared: Flags) -> Flags:
    """The arrivals, and all members of the dossiers that they might change."""
    fresh = edges.where((edges.probability >= _TOUCHING) & compared[edges.left])
    touched = window.dossiers[np.concatenate([fresh.right, np.flatnonzero(compared)])]
    reopened: Flags = window.arrived | np.isin(window.dossiers, touched)
    return reopened


def _loose(window: Window, reopened: Flags) -> Flags:
    """The stories that start alone. The others start in their dossier, and never leave it."""
    provisional = reopened & window.deferred & ~window.arrived
    dossiers, sizes = np.unique(window.dossiers[provisional], return_counts=True)
    provisional &= ~np.isin(window.dossiers, dossiers[sizes > _MOST_LOOSENED])
    loose: Flags = (window.arrived | provisional) & ~window.held
    return loose


def _confidences(window: Window, groups: Ints, edges: Edges) -> Floats:
    """How well each story is tied to its group; for one that is alone, how far from any other."""
    edges = edges.both_ways()
    rows, probability = edges.left, edges.probability
    inside = groups[edges.left] == groups[edges.right]
    nearest = np.zeros(window.size, np.float32)
    np.maximum.at(nearest, rows, probability)
    rows, probability = rows[inside], probability[inside]
    best = ranks_within(rows, -probability) < _WITNESSES
    others = np.bincount(groups)[groups] - 1
    ties = np.bincount(rows[best], probability[best], window.size) / others.clip(1, _WITNESSES)
    return np.where(window.pinned, 1, np.where(others > 0, ties, 1 - nearest)).round(3)


def _differs(old: Placement, new: Placement) -> bool:
    noticeable = abs(old.confidence - new.confidence) >= _NOTICEABLE
    return noticeable or replace(old, confidence=new.confidence) != new
