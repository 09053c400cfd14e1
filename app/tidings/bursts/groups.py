"""Runs that belong to one story (Swan and Allan 2.4).

In order of strength, each run that is still free takes the weaker ones whose days overlap with its
own and whose features are not independent of its own over those days.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from tidings.bursts.counts import Counts
from tidings.bursts.runs import Indexes, Runs
from tidings.bursts.statistic import SIGNIFICANT, excess_chi_square

PHRASE_WEIGHT = 0.75  # names find a burst; a phrase leads one only if it is clearly stronger
# Among thousands of stories nearly any two features are dependent, so the link must be close too:
# the share of the weaker run's stories that have the leading feature.
SHARED = 0.4
# A group is the same news in other words, and joins a stronger one, if this share of its stories
# are that group's too. A group's stories are those that have several of its features.
RETOLD, TELLING = 0.5, 2
CONTAINED = 0.7  # if it has this share of the other's stories, half that overlap is enough


class Group(NamedTuple):
    runs: Indexes  # the leader first, then by strength
    strengths: NDArray[np.float64]  # of each run, as far as its stories are the leader's


def stories_of_runs(counts: Counts, runs: Runs) -> csr_array:
    """A row for each run, marking the stories of its days that have its feature."""
    matrix = csr_array(counts.by_story[:, runs.column].T, dtype=np.int32)
    run = np.repeat(np.arange(len(runs.column)), np.diff(matrix.indptr))
    starts, ends = counts.day_starts[runs.first], counts.day_starts[runs.last + 1]
    matrix.data[(matrix.indices < starts[run]) | (matrix.indices >= ends[run])] = 0
    matrix.eliminate_zeros()
    matrix.sort_indices()
    return matrix


def group_runs(counts: Counts, runs: Runs, stories: csr_array) -> list[Group]:
    features = counts.features[runs.column]
    weighted = runs.strength * np.where(features & 1, 1, PHRASE_WEIGHT)
    order = np.lexsort((runs.first, features, -weighted.round(6)))
    related = _related(counts, runs, stories)
    group_of_run = np.full(len(order), -1)
    group_of_story = np.full(stories.shape[1], -1)
    strengths, sizes = np.zeros((2, len(order)))
    for leader in order[runs.may_lead[order]].tolist():
        if group_of_run[leader] >= 0:
            continue
        links = slice(related.indptr[leader], related.indptr[leader + 1])
        free = group_of_run[related.indices[links]] < 0
        members, shares = related.indices[links][free], related.data[links][free]
        told, features_had = np.unique(
            np.concatenate([stories_of(stories, run) for run in members]), return_counts=True
        )
        told = told[features_had >= min(TELLING, len(members))]
        hosts, hosted = np.unique(group_of_story[told], return_counts=True)
        hosted[hosts < 0] = 0
        hosted[hosted >= CONTAINED * sizes[hosts]] *= 2
        share = min(hosted.max() / len(told), 1)
        group, share = (hosts[hosted.argmax()], share) if share >= RETOLD else (leader, 1)
        group_of_run[members] = group
        strengths[members] = weighted[members] * shares * share
        new = told[group_of_story[told] < 0]
        group_of_story[new] = group
        sizes[group] += len(new)

    is_leader = group_of_run == np.arange(len(order))
    ranked = np.lexsort((features, -strengths.round(6), ~is_leader, group_of_run))
    ranked = ranked[group_of_run[ranked] >= 0]
    groups = np.split(ranked, np.flatnonzero(is_leader[ranked]))[1:]
    return [Group(members, strengths[members]) for members in groups]


def stories_of(stories: csr_array, run: int) -> Indexes:
    row: Indexes = stories.indices[stories.indptr[run] : stories.indptr[run + 1]]
    return row


def _related(counts: Counts, runs: Runs, stories: csr_array) -> csr_array:
    """For each run, those that may join it (itself too), and the share of their stories it has."""
    together = (stories @ stories.T).tocoo()
    sizes = np.diff(stories.indptr)
    close = together.data >= SHARED * sizes[together.col]
    leader, other, a = together.row[close], together.col[close], together.data[close]
    start = counts.day_starts[np.maximum(runs.first[leader], runs.first[other])]
    end = counts.day_starts[np.minimum(runs.last[leader], runs.last[other]) + 1]
    width = stories.shape[1]
    entries = np.repeat(np.arange(len(sizes)), sizes) * width + stories.indices

    def in_overlap(run: Indexes) -> Indexes:
        row = run.astype(np.intp) * width
        count: Indexes = np.searchsorted(entries, row + end) - np.searchsorted(entries, row + start)
        return count

    b, c = in_overlap(leader) - a, in_overlap(other) - a
    d = end - start - a - b - c
    # On a day with hardly any other news there is nothing to test against, and the share decides.
    dependent = (excess_chi_square(a, b, c, d) > SIGNIFICANT) | (a >= 2 * c + 2)
    shares = a / sizes[other]
    return csr_array((shares[dependent], (leader[dependent], other[dependent])), together.shape)
