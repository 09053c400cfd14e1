"""The symmetric log-likelihood ratio of de Jong and Kraaij's Novalist, section 3.3."""

import math

import numpy as np

from tidings.clustering.arrays import Floats, Ints, sum_rows

LAMBDA = 0.15  # the story's own share of its smoothed model; one story is a small sample


def llr_norm(tested: Floats, model: Floats, background: Floats, lengths: Ints) -> Floats:
    """Equation 1 for many pairs, with P(T|S) = λ·P_ml(T|S) + (1 - λ)·P(T|B).

    The arrays run over the terms that a pair shares, `lengths` of them for each pair, and hold
    relative frequencies. Every other term has the ratio 1 - λ, so it need not be visited.
    """
    gain = tested * np.log1p(LAMBDA / (1 - LAMBDA) * model / background)
    return math.log(1 - LAMBDA) + sum_rows(gain, lengths)


def symmetric_llr(s_n: Floats, s_i: Floats, background: Floats, lengths: Ints) -> Floats:
    """Equation 2."""
    return llr_norm(s_n, s_i, background, lengths) + llr_norm(s_i, s_n, background, lengths)
