"""The small fitted models that turn a row of evidence into a probability."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from tidings.clustering.arrays import Floats, Ints

FITTED = Path(__file__).with_name("fitted")

# From evidence on pairs, and the ids of their two sides, to probabilities. Fitting listens here.
Judge = Callable[[Floats, Ints, Ints], Floats]


@dataclass(frozen=True)
class Network:
    """One hidden layer of rectified units. Inputs are held to the range seen in fitting."""

    low: Floats
    high: Floats
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def probabilities(self, evidence: Floats) -> Floats:
        step = 1024  # rows whose hidden layer stays in the processor's cache
        log_odds = np.empty(len(evidence), np.float32)
        for start in range(0, len(evidence), step):
            units = np.clip(evidence[start : start + step], self.low, self.high) @ self.hidden
            units += self.hidden_bias
            log_odds[start : start + step] = np.maximum(units, 0, out=units) @ self.output
        return _logistic(log_odds + self.output_bias)


@dataclass(frozen=True)
class Regression:
    """For where there are too few examples to fit more than a slope for each kind of evidence."""

    low: Floats
    high: Floats
    slopes: Floats
    intercept: Floats

    def probabilities(self, evidence: Floats) -> Floats:
        return _logistic(np.clip(evidence, self.low, self.high) @ self.slopes + self.intercept)


def fitted_judge(kind: type[Network | Regression], name: str) -> Judge:
    return lambda evidence, _left, _right: kind(**fitted_arrays(name)).probabilities(evidence)


@cache
def fitted_arrays(name: str) -> dict[str, Any]:
    with np.load(FITTED / f"{name}.npz") as arrays:
        return dict(arrays)


def _logistic(log_odds: Floats) -> Floats:
    probabilities: Floats = (1 + np.tanh(log_odds / 2)) / 2
    return probabilities
