"""Where stories begin in a show without `>>>` marks: a logistic model over each sentence."""

import json
import math
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from tidings.inputs.broadcasts import phrases
from tidings.inputs.broadcasts.cohesion import Floats, sentence_vectors, shift_odds
from tidings.inputs.broadcasts.utterances import Utterance

WEIGHTS = Path(__file__).with_name("data") / "boundaries.json"
# Below even, as the evidence for one start is often split over two sentences.
LEAST_ODDS = math.log(0.2 / 0.8)
# Log odds that a start loses per unit of its stories' cosine, above that of unrelated ones.
LIKENESS_COST, UNRELATED = 8, 0.2
SHORTEST_SECONDS = 12  # a presenter's briefest item
SHORTEST_WORDS = 15


def evidence(speech: Sequence[Utterance]) -> dict[str, Floats]:
    """What speaks for and against each sentence being the first of a story."""

    def says(pattern: re.Pattern[str]) -> Floats:
        return np.array([bool(pattern.search(each.text)) for each in speech], dtype=float)

    def nearby(values: Floats, *offsets: int) -> Floats:
        padded = np.pad(values, 5)
        return np.asarray(np.max([padded[5 + at : 5 + at + len(values)] for at in offsets], axis=0))

    shift = np.clip(shift_odds([each.text for each in speech]), -8, 4) / 2
    turn = np.array([each.turn for each in speech], dtype=float)
    presenter = speech[0].speaker
    words = np.array([len(each.text.split()) for each in speech])
    question = np.array([each.text.endswith("?") for each in speech], dtype=float)
    pause = np.log1p([min(each.pause, 10) for each in speech])
    closing = np.maximum(says(phrases.SIGN_OFF), says(phrases.THANKS))
    return {
        "topic shift": shift,
        "pause": pause - pause.mean(),
        "new speaker": turn,
        "not the presenter": np.array([each.speaker != presenter for each in speech], dtype=float),
        "speaker goes on": 1 - nearby(turn, 1),
        "sign-off before": nearby(says(phrases.SIGN_OFF), -1, -2),
        "thanks before": nearby(says(phrases.THANKS), -1),
        "closing words": closing,
        "handover before": nearby(says(phrases.HANDOVER), -1, -2),
        "handover follows": nearby(says(phrases.HANDOVER), 0, 1, 2, 3),
        "question before": nearby(question, -1),
        "question": question,
        "opener": says(phrases.OPENER),
        "greeting before": nearby(says(phrases.FORMALITY), -1),
        "today": nearby(says(phrases.TODAY), 0, 1),
        "continuation": says(phrases.CONTINUATION),
        "personal": says(phrases.PERSONAL),
        "length": np.log(np.minimum(words, 25) / 12),
    }


def story_starts(speech: Sequence[Utterance], known: Sequence[int]) -> list[int]:
    """The `known` starts and the likely ones, as indexes."""
    weights = _weights()
    odds = weights["bias"] + sum(weights[name] * each for name, each in evidence(speech).items())
    return choose(speech, np.asarray(odds), known)


def choose(speech: Sequence[Utterance], odds: Floats, known: Sequence[int]) -> list[int]:
    """Likeliest first, passing over any that would leave too short a story."""
    times = np.array([each.start for each in speech] + [speech[-1].end])
    words = np.cumsum([0] + [len(each.text.split()) for each in speech])
    edges = sorted({0, *known, len(speech)})
    for at in np.argsort(-odds, kind="stable").tolist():
        if odds[at] < LEAST_ODDS:
            break
        place = int(np.searchsorted(edges, at, "right"))
        if all(
            abs(times[edge] - times[at]) >= SHORTEST_SECONDS
            and abs(words[edge] - words[at]) >= SHORTEST_WORDS
            for edge in edges[place - 1 : place + 1]
        ):
            edges.insert(place, at)
    return _rejoin(speech, odds, edges[:-1], known)


def _rejoin(
    speech: Sequence[Utterance], odds: Floats, starts: list[int], known: Sequence[int]
) -> list[int]:
    """Drops doubtful starts between stories that, seen whole, are much alike."""
    stories = list(np.add.reduceat(sentence_vectors([each.text for each in speech]), starts))
    certain = set(known)

    def odds_left(number: int) -> float:
        """For the start of this story, unless it is the first or certain."""
        if number == 0 or starts[number] in certain:
            return math.inf
        before, after = stories[number - 1 : number + 1]
        likeness = before @ after / max(1e-12, np.linalg.norm(before) * np.linalg.norm(after))
        return float(odds[starts[number]] - LIKENESS_COST * max(0, likeness - UNRELATED))

    left = [odds_left(number) for number in range(len(starts))]
    while (least := min(left)) < LEAST_ODDS:
        number = left.index(least)
        stories[number - 1] += stories[number]
        del starts[number], stories[number], left[number]
        for neighbour in range(number - 1, min(number + 1, len(starts))):
            left[neighbour] = odds_left(neighbour)
    return starts


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_bytes()))
