"""Fits the weights that find story starts in a show: python -m training.fit_boundaries DATA

It prints each show's F1 under weights fitted on the other shows. The starts are model-labelled:
three shows in DATA/broadcasts/starts.jsonl, and three more in broadcast_starts.jsonl here.
"""

import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from tidings.inputs.broadcasts.boundaries import WEIGHTS, choose, evidence
from tidings.inputs.broadcasts.captions import read_subrip, read_ttml
from tidings.inputs.broadcasts.interruptions import interruptions
from tidings.inputs.broadcasts.segmentation import segments
from tidings.inputs.broadcasts.utterances import Utterance, utterances
from tidings.inputs.markup import parse_xml

TOLERANCE = 10  # seconds between a found start and a labelled one


@dataclass
class Show:
    name: str
    speech: list[Utterance]
    starts: list[int]
    ignore: list[list[int]]  # stretches of adverts and teasers

    def is_judged(self, seconds: float) -> bool:
        return not any(first <= seconds <= last for first, last in self.ignore)


def load(labels: Path, folder: Path) -> list[Show]:
    shows = []
    for row in map(json.loads, labels.read_text("utf-8").splitlines()):
        path = folder / row["file"]
        if path.suffix == ".xml":
            cues = read_ttml(parse_xml(path.read_bytes()))
        else:
            cues = read_subrip(path.read_text("utf-8"))
        shows.append(Show(path.name, utterances(cues), row["starts"], row["ignore"]))
    return shows


def table(speech: Sequence[Utterance]) -> np.ndarray:
    return np.column_stack(list(evidence(speech).values()))


def examples(show: Show) -> tuple[np.ndarray, np.ndarray]:
    """A label falls on the first full sentence from its time on; others close by are left out."""
    reasons = interruptions(show.speech)
    places = [at for at, reason in enumerate(reasons) if reason is None]
    news = [show.speech[at] for at in places]
    opens = np.zeros(len(news), dtype=bool)
    used = np.array([show.is_judged(each.start) for each in news])
    for start in show.starts:
        near = [n for n, each in enumerate(news) if -4 < each.start - start < 7]
        full = [n for n in near if news[n].start > start - 1 and len(news[n].text.split()) > 5]
        used[near] = False
        opens[(full or near)[:1]] = used[(full or near)[:1]] = True
    used &= [at > 0 and reasons[at - 1] is None for at in places]  # a break needs no model
    return table(news)[used], opens[used]


def fit(shows: Sequence[Show]) -> LogisticRegression:
    rows, opens = zip(*map(examples, shows), strict=True)
    return LogisticRegression(max_iter=500).fit(np.vstack(rows), np.concatenate(opens))


def f1(show: Show, model: LogisticRegression) -> float:
    found = segments(
        show.speech, lambda s, known: choose(s, model.decision_function(table(s)), known)
    )
    missed, spurious = list(show.starts), 0
    for start in (each.speech[0].start for each in found if not each.excluded):
        if near := [true for true in missed if abs(true - start) <= TOLERANCE]:
            missed.remove(near[0])
        else:
            spurious += show.is_judged(start)
    hits = len(show.starts) - len(missed)
    return 2 * hits / (2 * hits + spurious + len(missed))


def main(data: Path) -> None:
    shows = load(data / "broadcasts" / "starts.jsonl", data / "broadcasts")
    shows += load(Path(__file__).with_name("broadcast_starts.jsonl"), data)
    model = fit(shows)
    for show in shows:
        unseen = f1(show, fit([other for other in shows if other is not show]))
        print(f"{show.name}: left out {unseen:.2f}, fitted {f1(show, model):.2f}")
    weights = zip(
        ["bias", *evidence(shows[0].speech)], [*model.intercept_, *model.coef_[0]], strict=True
    )
    WEIGHTS.write_text(json.dumps({name: round(w, 2) for name, w in weights}, indent=2) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
