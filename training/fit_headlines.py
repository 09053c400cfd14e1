"""Fit the headline ranker on AllSides' editors' headlines and on model-labelled names of events.

python -m training.fit_headlines DATA_FOLDER
"""

import csv
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge

from tidings.labels import headline
from tidings.labels.arrays import owners
from tidings.labels.pool import Pool, Pools
from tidings.labels.terms import terms_of
from tidings.labels.word_features import Wording, word_features
from tidings.model.labels import Report
from training.corpora import LABELS_DATA, Row, analysed_groups, read_set

EVENT_NAMES = Path(__file__).with_name("event_names.csv")
LONGEST = 10  # words; the editors' longer headlines are not what a timeline needs
NAMED_WEIGHT = 4  # of a named event, against one of AllSides: so both kinds count about the same
HELD_OUT = 3  # every third named event is kept for measuring


class Case(NamedTuple):
    pool: Pool
    wanted: Sequence[int]
    weight: float


def cases_of(dossiers: list[list[Report]], groups: list[Row], weight: float) -> list[Case]:
    cases = []
    for reports, group in zip(dossiers, groups, strict=True):
        pool = Pool(reports, [lead for each in reports for lead in headline.lead_of(each)])
        if len(group["headline"].split()) <= LONGEST:
            cases.append(Case(pool, terms_of(group["headline"], pool.language), weight))
    return cases


def fit(cases: list[Case]) -> headline.Ranker:
    pools = Pools([case.pool for case in cases])
    weights = np.array([case.weight for case in cases])
    lines = [[line.text for line in pool.lines] for pool in pools.each]
    columns, features = word_features(pools, Wording(pools, lines))
    terms, dossiers = pools.bags.terms[columns], pools.bags.dossiers[columns]
    used = [term in cases[at].wanted for term, at in zip(terms.tolist(), dossiers, strict=True)]
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    words = model.fit(np.column_stack(features), used, weights[dossiers]).coef_[0].tolist()

    found = headline.candidates(pools, [None] * len(cases))
    overlaps = [
        f1(terms_of(each.text, case.pool.language), case.wanted)
        for case, its in zip(cases, found, strict=True)
        for each in its
    ]
    dossiers = owners(found)
    sizes = np.bincount(dossiers)[dossiers]
    # Only the differences within a dossier decide anything.
    *x, y = (
        values - np.bincount(dossiers, values)[dossiers] / sizes
        for values in [*headline.candidate_features(pools, found, words), np.array(overlaps)]
    )
    ranker = Ridge(0.01, fit_intercept=False)
    ranker.fit(np.column_stack(x), y, weights[dossiers] / sizes)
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


def f1(found: Sequence[int], wanted: Sequence[int]) -> float:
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
