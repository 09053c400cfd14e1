"""Fit the regression that judges whether two dossiers belong to one saga.

python -m training.fit_storylines DATA
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from tidings.clustering.arrays import Floats, Ints
from tidings.clustering.network import FITTED, Regression
from tidings.clustering.space import DIMENSIONS
from training.event_sets import EventSet, event_set, labelled_rows
from training.fit_clustering import Examples
from training.replay import Replay

_LOOSENESS = 0.03  # the inverse of the penalty on slopes: there are only some fifty sagas


def saga_examples(stories: EventSet, replay: Replay) -> Examples:
    """The pairs of dossiers that linking asks about, once `replay` has placed the stories."""
    sagas: dict[int, Counter[str]] = defaultdict(Counter)
    for story, placement in replay.placements.items():
        sagas[placement.dossier][stories.label(story, "storyline") or f"unlabelled {story}"] += 1
    asked = []

    def listen(evidence: Floats, left: Ints, right: Ints) -> Floats:
        asked.append((evidence, left, right))
        return np.zeros(len(left))

    replay.link(set(sagas), listen)
    evidence, left, right = map(np.concatenate, zip(*asked, strict=True))
    pairs = [(sagas[a], sagas[b]) for a, b in zip(left, right, strict=True)]
    possible = np.array([a.total() * b.total() for a, b in pairs])
    together = np.array([sum(a[saga] * b[saga] for saga in a) for a, b in pairs])
    return Examples(stories, evidence, left, right, together / possible, np.sqrt(possible))


def fit_sagas(runs: Sequence[Examples]) -> Regression:
    parts = zip(*((run.evidence, run.truth, run.weights) for run in runs), strict=True)
    evidence, truth, weights = map(np.concatenate, parts)
    mean, scale = evidence.mean(axis=0), evidence.std(axis=0)
    scale[-DIMENSIONS:] = 1  # left small, the subject's many slopes are penalised the most
    model = LogisticRegression(C=_LOOSENESS, max_iter=500)
    model.fit((evidence - mean) / scale, truth > 0.5, weights / weights.mean())
    slopes = model.coef_[0] / scale
    return Regression(
        evidence.min(axis=0), evidence.max(axis=0), slopes, model.intercept_[0] - mean @ slopes
    )


def main(data: Path) -> None:
    runs = []
    for name, rows in labelled_rows(data).items():
        if "storyline" in rows[0]:
            stories, replay = event_set(name, rows), Replay()
            replay.add(stories.members)
            runs.append(saga_examples(stories, replay))
    np.savez(FITTED / "storylines.npz", **asdict(fit_sagas(runs)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
