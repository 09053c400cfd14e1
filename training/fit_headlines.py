"""Fit the headline ranker on AllSides' editors' headlines and on model-labelled names of events.

python -m training.fit_headlines DATA_FOLDER
"""

import csv
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge

from tidings.labels import headline
from tidings.labels.pool import Pool
from tidings.model.labels import Report
from training.corpora import LABELS_DATA, Row, analysed_groups, read_set

EVENT_NAMES = Path(__file__).with_name("event_names.csv")
LONGEST = 10  # words; the editors' longer headlines are not what a timeline needs
NAMED_WEIGHT = 4  # of a named event, against one of AllSides: so both kinds count about the same
HELD_OUT = 3  # every third named event is kept for measuring


class Case(NamedTuple):
    pool: Pool
    wanted: list[int]
    weight: float


def cases_of(dossiers: list[list[Report]], groups: list[Row], weight: float) -> list[Case]:
    cases = []
    for reports, group in zip(dossiers, groups, strict=True):
        pool = Pool(reports, [lead for each in reports for lead in headline.lead_of(each)])
        if len(words := group["headline"].split()) <= LONGEST:
            cases.append(Case(pool, pool.terms.of(words), weight))
    return cases


def fit(cases: list[Case]) -> headline.Ranker:
    rows, used, weights = [], [], []
    for pool, wanted, weight in cases:
        by_term = pool.word_features([line.text for line in pool.lines])
        rows += by_term.values()
        used += [term in wanted for term in by_term]
        weights += [weight] * len(by_term)
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    words = model.fit(np.array(rows, float), used, weights).coef_[0].tolist()

    features, overlaps, weights = [], [], []
    for pool, wanted, weight in cases:
        candidates = headline.candidates(pool, pool.central_lines(headline.CONTENDERS))
        chances = headline.word_chances(pool, candidates, words)
        x = np.array([headline.candidate_features(each, pool, chances) for each in candidates])
        y = np.array([f1(pool.terms.of(each.text.split()), wanted) for each in candidates])
        # Only the differences within a dossier decide anything.
        features.append(x - x.mean(axis=0))
        overlaps.append(y - y.mean())
        weights += [weight / len(y)] * len(y)
    ranker = Ridge(0.01, fit_intercept=False)
    ranker.fit(np.vstack(features), np.concatenate(overlaps), weights)
    return headline.Ranker(np.round(words, 4).tolist(), ranker.coef_.round(4).tolist())


def named_events(data: Path) -> list[Row]:
    """The groups of archive stories that `EVENT_NAMES` lists by id."""
    archives = read_set(data, "archive/timelines") + read_set(data, "archive/us-politics")
    stories = {story["id"]: story for story in archives}
    with EVENT_NAMES.open(encoding="utf-8", newline="") as lines:
        return [
            {"headline": row["name"], "documents": [stories[id] for id in row["stories"].split()]}
            for row in csv.DictReader(lines)
        ]


def f1(found: list[int], wanted: list[int]) -> float:
    return 2 * (Counter(found) & Counter(wanted)).total() / (len(found) + len(wanted))


if __name__ == "__main__":
    data = Path(sys.argv[1])
    edited = read_set(data, "training/allsides")
    named = [group for place, group in enumerate(named_events(data)) if place % HELD_OUT]
    fitted = fit(
        cases_of(analysed_groups(edited), edited, 1)
        + cases_of(analysed_groups(named), named, NAMED_WEIGHT)
    )
    (LABELS_DATA / "headlines.json").write_bytes(msgspec.json.encode(fitted) + b"\n")
