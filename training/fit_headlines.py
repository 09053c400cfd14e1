"""Fit the headline ranker on AllSides' editors' headlines.

python -m training.fit_headlines DATA_FOLDER
"""

import sys
from collections import Counter
from pathlib import Path

import msgspec
import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge

from tidings.labels import headline
from tidings.labels.pool import Pool
from tidings.model.labels import Report
from training.corpora import LABELS_DATA, analysed_groups, read_set

LONGEST = 10  # words; the editors' longer headlines are not what a timeline needs


def fit(dossiers: list[list[Report]], references: list[str]) -> headline.Ranker:
    cases = []
    for reports, reference in zip(dossiers, references, strict=True):
        pool = Pool(reports, [lead for each in reports for lead in headline.lead_of(each)])
        if len(reference.split()) <= LONGEST:
            cases.append((pool, pool.terms.of(reference.split())))

    rows, used = [], []
    for pool, wanted in cases:
        by_term = pool.word_features([line.text for line in pool.lines])
        rows += by_term.values()
        used += [term in wanted for term in by_term]
    model = LogisticRegression(fit_intercept=False, max_iter=500).fit(np.array(rows, float), used)
    words = model.coef_[0].tolist()

    features, overlaps = [], []
    for pool, wanted in cases:
        candidates = list(headline.candidates(pool, pool.lines))
        chances = headline.word_chances(pool, candidates, words)
        x = np.array([headline.candidate_features(each, pool, chances) for each in candidates])
        y = np.array([f1(pool.terms.of(each.text.split()), wanted) for each in candidates])
        # Only the differences within a dossier decide anything.
        features.append(x - x.mean(axis=0))
        overlaps.append(y - y.mean())
    ranker = Ridge(0.1, fit_intercept=False).fit(np.vstack(features), np.concatenate(overlaps))
    return headline.Ranker(np.round(words, 4).tolist(), ranker.coef_.round(4).tolist())


def f1(found: list[int], wanted: list[int]) -> float:
    return 2 * (Counter(found) & Counter(wanted)).total() / (len(found) + len(wanted))


if __name__ == "__main__":
    groups = read_set(Path(sys.argv[1]), "training/allsides")
    fitted = fit(analysed_groups(groups), [group["headline"] for group in groups])
    (LABELS_DATA / "headlines.json").write_bytes(msgspec.json.encode(fitted) + b"\n")
