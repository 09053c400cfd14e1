"""A small fitted neural network that turns a row of evidence into a probability."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from tidings.clustering.arrays import Floats, Ints

FITTED = Path(__file__).with_name("fitted")

# From the evidence on pairs, and the ids of their two sides, to probabilities. Fitting listens in here.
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
        logistic: Floats = (1 + np.tanh((log_odds + self.output_bias) / 2)) / 2
        return logistic


@cache
def fitted_network(name: str) -> Network:
    with np.load(FITTED / f"{name}.npz") as arrays:
        return Network(**arrays)


def fitted_judge(name: str) -> Judge:
    return lambda evidence, _left, _right: fitted_network(name).probabilities(evidence)
