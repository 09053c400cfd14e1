"""Runs of days on which one feature is significantly frequent (Swan and Allan 2.3 and 2.5)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tidings.bursts.counts import FEWEST_AS_LABEL, FEWEST_STORIES, Counts
from tidings.bursts.statistic import SIGNIFICANT, Values, excess_chi_square, surprise

# p = 2.5e-5, the chance that the paper accepts when it asks for two significant days running.
STRICT = 17.8
QUIET_DAYS = 1  # that a run survives, besides days with little or no news
LONGEST_GAP = 5  # calendar days from one significant day to the next: a long weekend
LONGEST_RUN = 14  # calendar days; what lasts longer has become the baseline
WEEK, FEWEST_DAYS_OF_WEEK = 7, 4  # a slow story is above expectation on most days of a week
AS_A_WHOLE = 0.6  # what a run's total counts for, since only its best days are in it
UNSEEN = 0.5  # stories added to a baseline's count, so that no feature is infinitely surprising
ANY_DAY = 0.15  # stories added to a day's expectation: every day has words that are new
# Counts of a common word vary more than a binomial's, as the mix of routine news shifts: at this
# many expected stories, twice as much.
OVERDISPERSED = 10
# In usual days' stories. On a thin day silence means nothing; a swollen one has kinds of story
# that its baseline lacks, such as a wire's market reports.
THIN_DAY, SWOLLEN_DAY = 0.25, 2

Indexes = NDArray[np.intp]


class Runs(NamedTuple):
    """Parallel arrays; `first` and `last` are rows of the counts."""

    column: Indexes
    first: Indexes
    last: Indexes
    strength: NDArray[np.float64]
    may_lead: NDArray[np.bool_]  # the others are too weak to be more than a label of another


def find_runs(counts: Counts) -> Runs:
    above = counts.observed > counts.rate * counts.size[:, None].astype(np.float32)
    columns, rows = np.nonzero((above & (counts.observed > 1)).T)
    statistic = counts.chi_square(rows, columns)
    significant = statistic > SIGNIFICANT
    columns, rows = columns[significant], rows[significant]
    daily = _join(counts, columns, rows, statistic[significant] > STRICT)

    columns, rows = _days_of_slow_weeks(counts, above, daily)
    weekly = _join(counts, columns, rows, np.zeros(len(rows), bool), quiet_days=WEEK)
    return Runs._make(map(np.concatenate, zip(daily, weekly, strict=True)))


def _join(
    counts: Counts,
    columns: Indexes,
    rows: Indexes,
    suffices_alone: NDArray[np.bool_],
    quiet_days: int = QUIET_DAYS,
) -> Runs:
    """Marked days, in order of feature and day, as runs."""
    days = counts.days[rows]
    full_days = np.cumsum(counts.volume >= THIN_DAY)
    opens = np.ones(len(rows), bool)
    opens[1:] = (
        (np.diff(columns) != 0)
        | (np.diff(days) > LONGEST_GAP)
        | (full_days[rows[1:] - 1] - full_days[rows[:-1]] > quiet_days)
    )
    run = np.cumsum(opens) - 1
    kept = days - days[opens][run] < LONGEST_RUN
    run, columns, rows, opens = run[kept], columns[kept], rows[kept], opens[kept]

    stories = np.bincount(run, counts.observed[rows, columns])
    strength = _strengths(counts, run, rows, columns)
    may_lead = (np.bincount(run) > 1) | (np.bincount(run, suffices_alone[kept]) > 0)
    may_lead &= stories >= FEWEST_STORIES
    closes = np.roll(opens, -1)
    runs = columns[opens], rows[opens], rows[closes], strength, may_lead
    return Runs._make(each[stories >= FEWEST_AS_LABEL] for each in runs)


def _strengths(counts: Counts, run: Indexes, rows: Indexes, columns: Indexes) -> Values:
    """The quasi-likelihood ratio of each run, given the run that each marked day is in."""
    observed = counts.observed[rows, columns].astype(np.float64)
    unseen = UNSEEN * counts.size[rows] / counts.baseline_size[rows]
    expected = counts.expected(rows, columns) + unseen + ANY_DAY
    dispersion = 1 + expected / OVERDISPERSED
    swelling = np.maximum(counts.volume[rows] / SWOLLEN_DAY, 1)
    length = np.bincount(run)
    # Day by day, each day pays for having been picked; a slow story shows best in its total.
    daily = np.maximum(surprise(observed, expected) / dispersion - SIGNIFICANT / 2, 0)
    whole = surprise(np.bincount(run, observed), np.bincount(run, expected))
    whole *= AS_A_WHOLE * length / np.bincount(run, dispersion)
    strengths: Values = np.maximum(np.bincount(run, daily), whole)
    return strengths * (length / np.bincount(run, swelling)) ** 2


def _days_of_slow_weeks(
    counts: Counts, above: NDArray[np.bool_], daily: Runs
) -> tuple[Indexes, Indexes]:
    """The days above expectation in weeks that are significant as a whole and near no daily run."""
    taken = np.zeros_like(above)
    for column, first, last in np.column_stack(daily[:3])[daily.may_lead].tolist():
        taken[max(0, first - 1) : last + 2, column] = True
    marked = np.zeros_like(above)
    for row in np.flatnonzero(counts.size):
        week = slice(np.searchsorted(counts.days, counts.days[row] - WEEK + 1), row + 1)
        steady = above[week].sum(axis=0, dtype=np.int8) >= FEWEST_DAYS_OF_WEEK
        columns = np.flatnonzero(steady & ~taken[week].any(axis=0))
        size = counts.size[week].sum()
        baseline = counts.size[week] @ counts.baseline_size[week] / size
        a = counts.observed[week, columns].sum(axis=0)
        c = counts.size[week] @ counts.rate[week, columns] / size * baseline
        columns = columns[excess_chi_square(a, size - a, c, baseline - c) > STRICT]
        marked[week, columns] |= above[week, columns]
    columns, rows = np.nonzero(marked.T)
    return columns, rows
