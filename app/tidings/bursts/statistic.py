"""The test of a 2×2 table (Swan and Allan 2.1, table 1).

               has the feature   has it not
this day              a              b
other days            c              d
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betainc, ndtri, xlogy

SIGNIFICANT = 7.879  # p = 0.005
SMALLEST_EXPECTED = 5  # Cochran's rule for trusting the χ² distribution

Values = NDArray[np.float64]


def chi_square(a: Values, b: Values, c: Values, d: Values) -> Values:
    """Pearson's statistic, without continuity correction; 0 if a row or column is empty."""
    margins = (a + b) * (c + d) * (a + c) * (b + d)
    return (a + b + c + d) * (a * d - b * c) ** 2 / np.where(margins > 0, margins, np.inf)


def excess_chi_square(*table: ArrayLike) -> Values:
    """χ² if `a` is more than expected, and 0 otherwise.

    Pearson's statistic overstates where few are expected: one story with a new word would be
    significant. There the value is the χ² that has the same mid-p as the exact binomial test of how
    the feature's stories divide over the two rows.
    """
    a, b, c, d = np.broadcast_arrays(*(np.asarray(cell, np.float64) for cell in table))
    statistic = np.where(a * d > b * c, chi_square(a, b, c, d), 0.0)
    share = (a + b) / np.maximum(a + b + c + d, 1)
    small = (statistic > 0) & ((a + c) * share < SMALLEST_EXPECTED)
    a, c, share = a[small], c[small], share[small]
    mid_p = (betainc(a, c + 1, share) + betainc(a + 1, c, share)) / 2
    statistic[small] = np.minimum(statistic[small], ndtri(np.minimum(mid_p, 0.5)) ** 2)
    return statistic


def surprise(observed: ArrayLike, expected: ArrayLike) -> Values:
    """The log-likelihood ratio G² of counts above their expectation.

    It ranks where χ² only tests: χ² grows with the square of a rare feature's count, so six
    stories on an unknown firm would outrank sixty on a war.
    """
    observed, expected = np.asarray(observed), np.asarray(expected)
    ratio: Values = 2 * (xlogy(observed, observed / expected) - (observed - expected))
    return np.where(observed > expected, ratio, 0.0)
