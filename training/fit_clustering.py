"""Fit the network that judges whether two stories are about the same event.

python -m training.fit_clustering DATA
"""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from tidings.clustering.arrays import Floats, Ints
from tidings.clustering.network import FITTED, Network
from training.event_sets import ONE_FILE, EventSet, Pace, event_set, labelled_rows
from training.event_variants import templates, variants
from training.perceptron import fit_network
from training.replay import Replay


@dataclass
class Examples:
    """The pairs that clustering asked about in one run over one set."""

    stories: EventSet
    evidence: Floats
    left: Ints
    right: Ints
    truth: Floats
    weights: Floats


def examples(stories: EventSet, pace: Pace, weight: float) -> Iterator[Examples]:
    events = np.array(["", *(row["event"] or "" for row in stories.rows)])
    asked = []

    def listen(evidence: Floats, left: Ints, right: Ints) -> Floats:
        asked.append((evidence, left, right))
        return (events[left] == events[right]).astype(np.float32)

    replay = Replay(listen)
    for batch in stories.batches(pace):
        replay.add(batch)
    if asked:
        evidence, left, right = map(np.concatenate, zip(*asked, strict=True))
        labelled = (events[left] != "") & (events[right] != "")
        truth = (events[left] == events[right]).astype(np.float32)
        yield Examples(stories, evidence, left, right, truth, labelled * weight / len(left))


def all_examples(real: list[EventSet], derived: list[EventSet]) -> list[Examples]:
    """Each real set weighs 1, over three paces; a variant weighs less, and a tiny one far less."""
    runs: list[tuple[EventSet, Pace, float]] = []
    for stories in real:
        runs += [(stories, ONE_FILE, 0.6), (stories, "day", 0.2), (stories, 40, 0.2)]
    runs += [(each, ONE_FILE, min(0.2, (10 + len(each.rows)) / 3000)) for each in derived]
    return [each for run in runs for each in examples(*run)]


def load_sets(data: Path) -> tuple[list[EventSet], list[EventSet]]:
    rows = labelled_rows(data)
    derived = [variant for name in rows for variant in variants(name, rows[name])]
    return [event_set(name, rows[name]) for name in rows], derived + templates(data)


def fit(runs: Iterable[Examples]) -> Network:
    parts = zip(*((run.evidence, run.truth, run.weights) for run in runs), strict=True)
    return fit_network(*map(np.concatenate, parts))


if __name__ == "__main__":
    network = fit(all_examples(*load_sets(Path(sys.argv[1]))))
    np.savez(FITTED / "stories.npz", **asdict(network))
