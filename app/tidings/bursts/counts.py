"""Observed and expected document frequencies per day (Swan and Allan 2.3).

The paper compares a day with all other days. Here it is compared with a bounded baseline before
it, so that new stories leave old bursts alone, and the baseline is weighted to the day's own mix
of sources, so that an outlet that joins or drops out causes no burst.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from tidings.arrays import numbered, offsets
from tidings.bursts.statistic import Values, excess_chi_square
from tidings.model.bursts import DayFeatures

FEWEST_STORIES = 5  # the paper's df > 4, here within the run that leads a burst
FEWEST_AS_LABEL = 3  # for a feature that only joins one
BASELINE_DAYS = 28  # with news: four of each weekday, and a gap in the archive is stepped over
BASELINE_REACH = 366  # calendar days; news from before that says little about today's
# A baseline of too few days, or of fewer stories than this many times the day's, is filled up with
# the days that follow. So the first weeks of a collection have bursts too.
THIN_BASELINE, FOLLOWING_DAYS = 5, 21
# Days within a week weigh little: they may hold the story itself, which would hide its own rise.
NEAR_DAYS, NEAR_WEIGHT = 7, 0.1
POOLED_STORIES = 5  # a source's own rates are mixed with this many stories at everyone's rates
NEWCOMER_HISTORY = 2  # a source is counted once it has this many times its day's stories behind it


class Counts:
    """Rows are the days with news, columns the features that are frequent enough to test."""

    def __init__(self, news: Sequence[DayFeatures], first: int, last: int) -> None:
        """Count the days from `first` to `last`; the other days of `news` serve as baseline."""
        self.days = np.array([each.day for each in news])
        self.stories = np.frombuffer(b"".join(each.stories for each in news), np.int32)
        self.day_starts = offsets([len(each.stories) // 4 for each in news])
        sources = np.frombuffer(b"".join(each.sources for each in news), np.int32)
        self._sources = np.unique(sources, return_inverse=True)[1]
        rows = range(*np.searchsorted(self.days, [first, last + 1]))
        self.features, self.by_story = _story_matrix(news, rows)

        self.observed = np.zeros((len(news), len(self.features)), np.float32)
        self.rate = np.zeros_like(self.observed)  # share of the baseline that has the feature
        self.size = np.zeros(len(news))  # stories counted
        self.baseline_size = np.zeros(len(news))
        self.volume = np.zeros(len(news))  # stories, in days of the baseline
        for row in rows:
            self._count(row)

    def expected(self, rows: ArrayLike, columns: ArrayLike) -> Values:
        rows, columns = np.asarray(rows), np.asarray(columns)
        expected: Values = self.rate[rows, columns] * self.size[rows]
        return expected

    def chi_square(self, rows: ArrayLike, columns: ArrayLike) -> Values:
        rows, columns = np.asarray(rows), np.asarray(columns)
        a = self.observed[rows, columns]
        c = self.rate[rows, columns] * self.baseline_size[rows]
        return excess_chi_square(a, self.size[rows] - a, c, self.baseline_size[rows] - c)

    def _count(self, row: int) -> None:
        first, end = self._baseline(row)
        span = slice(self.day_starts[first], self.day_starts[end])
        today = slice(self.day_starts[row] - span.start, self.day_starts[row + 1] - span.start)
        sources = self._sources[span]
        in_day = np.bincount(sources[today], minlength=sources.max() + 1)
        history = np.bincount(sources) - in_day
        in_day[(in_day >= FEWEST_STORIES) & (history < NEWCOMER_HISTORY * in_day)] = 0
        if not in_day.any() or not history.any():
            return
        distance = np.abs(self.days[first:end] - self.days[row])
        by_day = np.where(distance < NEAR_DAYS, NEAR_WEIGHT, 1.0) * (distance > 0)
        weights = np.repeat(by_day, np.diff(self.day_starts[first : end + 1]))
        own = in_day * history / (history + POOLED_STORIES)
        of_source = own / np.maximum(np.bincount(sources, weights), NEAR_WEIGHT)
        weights *= of_source[sources] + (in_day - own).sum() / weights.sum()
        counted = (in_day > 0)[sources[today]].astype(np.float64)

        self.size[row] = size = in_day.sum()
        self.observed[row] = self._sum(self.day_starts[row], counted)
        self.rate[row] = self._sum(span.start, weights) / size
        self.baseline_size[row] = size**2 / (weights @ weights)  # Kish's effective sample size
        self.volume[row] = size / history.sum() * (end - first - 1)

    def _baseline(self, row: int) -> tuple[int, int]:
        """The range of rows, with the day's own among them."""
        day = self.days[row]
        first = max(row - BASELINE_DAYS, int(np.searchsorted(self.days, day - BASELINE_REACH)))
        before, start, end = self.day_starts[[first, row, row + 1]]
        if row - first == BASELINE_DAYS and start - before >= THIN_BASELINE * (end - start):
            return first, row + 1
        return first, int(np.searchsorted(self.days, day + FOLLOWING_DAYS, side="right"))

    def _sum(self, first_story: int, weights: Values) -> Values:
        """The weighted count of each feature over consecutive stories."""
        ends = self.by_story.indptr[first_story : first_story + len(weights) + 1]
        columns = self.by_story.indices[ends[0] : ends[-1]]
        sums = np.bincount(columns, np.repeat(weights, np.diff(ends)), len(self.features))
        return np.asarray(sums, np.float64)


def _story_matrix(
    news: Sequence[DayFeatures], tested: range
) -> tuple[NDArray[np.uint32], csr_array]:
    """The features that are frequent on the tested days, and which stories have them."""
    hashes = np.frombuffer(b"".join(each.features for each in news), np.uint32)
    lengths = np.frombuffer(b"".join(each.lengths for each in news), np.int32)
    distinct, feature = numbered(hashes)
    day_starts = offsets([len(each.features) // 4 for each in news])
    on_tested_days = feature[day_starts[tested.start] : day_starts[tested.stop]]
    frequent = np.bincount(on_tested_days, minlength=len(distinct)) >= FEWEST_AS_LABEL
    columns = np.where(frequent, np.cumsum(frequent) - 1, -1).astype(np.int32)[feature]
    kept = np.flatnonzero(columns >= 0)
    entries = np.ones(len(kept), bool), columns[kept], np.searchsorted(kept, offsets(lengths))
    return distinct[frequent], csr_array(entries, (len(lengths), int(frequent.sum())))
