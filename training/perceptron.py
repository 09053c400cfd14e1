"""Fits a `Network`: several small ones by Adam, joined side by side into their average."""

import numpy as np

from tidings.clustering.arrays import Floats
from tidings.clustering.network import Network

BATCH = 256
RATE = 0.01


def fit_network(
    evidence: Floats,
    truth: Floats,
    weights: Floats,
    members: int = 4,
    units: int = 32,
    steps: int = 8000,
    decay: float = 0.015,
    seed: int = 0,
) -> Network:
    """Minimise cross-entropy, drawing examples in proportion to `weights`."""
    random = np.random.default_rng(seed)
    low, high = evidence.min(axis=0), evidence.max(axis=0)
    mean, scale = evidence.mean(axis=0), evidence.std(axis=0) + np.float32(1e-3)
    inputs = np.column_stack([(evidence - mean) / scale, np.ones(len(evidence), np.float32)])
    hidden = random.normal(0, inputs.shape[1] ** -0.5, (members, inputs.shape[1], units))
    output = random.normal(0, units**-0.5, (members, units, 1))
    parameters = [each.astype(np.float32) for each in (hidden, output, np.zeros((members, 1, 1)))]
    hidden, output, bias = parameters
    moments = [(np.zeros_like(each), np.zeros_like(each)) for each in parameters]
    draws = random.choice(len(inputs), (steps, BATCH), p=weights / weights.sum())
    for step, drawn in enumerate(draws):
        batch = inputs[drawn]
        active = np.maximum(batch @ hidden, 0)
        error = (1 + np.tanh((active @ output + bias) / 2)) / 2 - truth[drawn, None].astype("f4")
        gradients = [
            batch.T @ (error * output.mT * (active > 0)),
            active.mT @ error,
            error.sum(axis=1, keepdims=True),
        ]
        rate = RATE * min(step / 100, 1 - step / steps)
        for parameter, gradient, (first, second) in zip(
            parameters, gradients, moments, strict=True
        ):
            first += 0.1 * (gradient - first)
            second += 0.01 * (gradient**2 - second)
            parameter -= rate * (first / (np.sqrt(second) + 1e-4) + decay * parameter)
            parameter[np.abs(parameter) < 1e-12] = 0  # denormal numbers are very slow
    joined = np.hstack(list(hidden))
    slopes = joined[:-1] / scale[:, None]
    return Network(
        low, high, slopes, joined[-1] - mean @ slopes, output.ravel() / members, bias.mean()
    )
