"""Fits the network that finds topic shifts: python -m training.fit_cohesion DATA

Its shows are the beginnings of articles, put end to end.
"""

import gzip
import json
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score
from sklearn.neural_network import MLPClassifier

from tidings.inputs.broadcasts.cohesion import NETWORK, comparisons

SHOWS = 900
CORPORA = ("events/world*", "events/lookalikes*", "events/incidents*", "training/bbc*")
SENTENCE_END = re.compile(r"(?<=[a-z0-9]{2}[.?!]) +(?=[A-Z\"])|(?<=[.?!]\") +|\n+")
# Speech has shorter sentences than print, and many that say nothing of their topic.
CLAUSE_END = re.compile(r", (?=\w+ \w+ \w+ \w+)")
SMALL_TALK = re.compile(r"\W?(?:I|We|You|It|That|They)\b[a-z'’ ,]{8,110}[.?!]\W?")


def articles(data: Path) -> Iterator[list[str]]:
    for path in sorted(path for pattern in CORPORA for path in data.glob(pattern)):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            rows = [json.loads(line) for line in lines]
        for row in rows[: 300 if "incidents" in path.name else None]:
            sentences = [
                each for each in SENTENCE_END.split(row.get("text") or "") if len(each) > 9
            ]
            if len(sentences) > 3:
                yield sentences


def show(
    stock: list[list[str]], small_talk: list[str], chance: random.Random
) -> tuple[list[str], list[bool]]:
    sentences, opens = [], []
    briefs, clipped, chatty = chance.random(), chance.random(), chance.random() / 2
    for article in chance.sample(stock, chance.choice((1, 1, 2, 3, 4, 6, 10, 14, 20, 30))):
        count = chance.randint(2, 4) if chance.random() < briefs else chance.randint(5, 50)
        story = []
        for sentence in article[:count]:
            parts = CLAUSE_END.split(sentence) if chance.random() < clipped else [sentence]
            story += filter(str.strip, parts)
            while chance.random() < chatty:
                story.append(chance.choice(small_talk))
        opens += [bool(sentences)] + [False] * (len(story) - 1)
        sentences += story
    return sentences, opens


def main(data: Path) -> None:
    stock, chance = list(articles(data)), random.Random(0)
    small_talk = [each for article in stock for each in article if SMALL_TALK.fullmatch(each)]
    shows = [show(stock, small_talk, chance) for _ in range(SHOWS)]
    rows = np.vstack([comparisons(sentences) for sentences, _ in shows]).astype(np.float32)
    opens = np.concatenate([opens for _, opens in shows])
    fitted = len(rows) * 9 // 10
    network = MLPClassifier(
        (32,), alpha=0.01, early_stopping=True, n_iter_no_change=4, random_state=0
    )
    network.fit(rows[:fitted], opens[:fitted])
    precision = average_precision_score(opens[fitted:], network.predict_proba(rows[fitted:])[:, 1])
    print(f"{len(rows)} sentences; average precision on the last tenth {precision:.3f}")
    (first, second), (first_bias, second_bias) = network.coefs_, network.intercepts_
    np.savez(NETWORK, first=first, second=second, first_bias=first_bias, second_bias=second_bias)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
