"""Dossiers and storylines against labelled sets: `python -m benchmarks.clustering_quality DATA`.

The shipped models have seen these sets, so the networks are also refitted with events left out,
and with whole sets left out. A set's variants are left out with it.
"""

import sys
from dataclasses import replace
from pathlib import Path
from statistics import mean
from zlib import crc32

import numpy as np

from tidings.clustering import dossiers, storylines
from tidings.clustering.agreement import agreement
from training.event_sets import ONE_FILE
from training.fit_clustering import all_examples, fit, load_sets
from training.fit_storylines import fit_sagas, saga_examples
from training.replay import Replay

FOLDS = 3


def replayed(stories, judge=dossiers.FITTED_JUDGE, pace=ONE_FILE, link_judge=None):
    replay = Replay(judge)
    for batch in stories.batches(pace):
        changed = replay.add(batch)
        if link_judge:
            replay.link(changed, link_judge)
    return replay


def score(stories, replay, field="event"):
    def found(dossier):
        storyline = field == "storyline" and replay.dossiers[dossier].storyline
        return -storyline if storyline else dossier

    labels = ((stories.label(s, field), found(p.dossier)) for s, p in replay.placements.items())
    return agreement(pair for pair in labels if pair[0]).score


def report(name, scores):
    print(f"{name:42}", *(f"{each:.3f}" for each in scores), f"mean {mean(scores):.3f}", flush=True)


def judge_of(model):
    return lambda evidence, *_: model.probabilities(evidence)


def has_sagas(stories):
    return "storyline" in stories.rows[0]


def as_shipped(real):
    for pace in (ONE_FILE, "day", 20):
        link_judge = storylines.FITTED_JUDGE
        runs = [(s, replayed(s, pace=pace, link_judge=has_sagas(s) and link_judge)) for s in real]
        report(f"events, shipped, batches of {pace}", [score(*run) for run in runs])
        sagas = [score(*run, "storyline") for run in runs if has_sagas(run[0])]
        report(f"storylines, shipped, batches of {pace}", sagas)


def with_events_left_out(real, examples):
    """A kind with three sets loses one set in each fold; a kind with one, a third of its events."""
    worlds = [stories.name for stories in real if has_sagas(stories)]

    def folds(stories):
        if stories.origin in worlds:
            return np.full(len(stories.rows) + 1, worlds.index(stories.origin) % FOLDS)
        return np.array([0, *(crc32(row["event"].encode()) % FOLDS for row in stories.rows)])

    def without(fold):
        return [
            replace(e, weights=e.weights * (folds(e.stories)[e.left] != fold)) for e in examples
        ]

    networks = [fit(without(fold)) for fold in range(FOLDS)]

    def judge_for(stories):
        fold = folds(stories)
        return lambda evidence, left, _: np.choose(
            fold[left], [n.probabilities(evidence) for n in networks]
        )

    for pace in (ONE_FILE, "day", 20):
        scores = [score(stories, replayed(stories, judge_for(stories), pace)) for stories in real]
        report(f"events, events left out, batches of {pace}", scores)


def with_sets_left_out(real, examples):
    networks = (fit(e for e in examples if e.stories.origin != stories.name) for stories in real)
    runs = [(s, replayed(s, judge_of(n))) for s, n in zip(real, networks, strict=True)]
    report("events, whole set left out", [score(*run) for run in runs])

    runs = [run for run in runs if has_sagas(run[0])]
    sagas = [saga_examples(*run) for run in runs]
    for stories, replay in runs:
        regression = fit_sagas([each for each in sagas if each.stories is not stories])
        replay.link(set(replay.dossiers), judge_of(regression))
    report("storylines, whole set left out", [score(*run, "storyline") for run in runs])


if __name__ == "__main__":
    real, derived = load_sets(Path(sys.argv[1]))
    print("sets:", *(stories.name for stories in real))
    as_shipped(real)
    examples = all_examples(real, derived)
    with_events_left_out(real, examples)
    with_sets_left_out(real, examples)
