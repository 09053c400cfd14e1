"""Fit the summary's Naive Bayes model on Multi-News.

    python -m training.fit_salience DATA_FOLDER

A sentence counts as salient if few others of its dossier share more of their word pairs with the
summary that an editor wrote.
"""

import sys
from itertools import chain
from pathlib import Path

import msgspec
import numpy as np

from tidings.labels import salience
from tidings.labels.describe import SUMMARISED_CHARACTERS
from tidings.labels.prose import statements
from tidings.labels.terms import terms_in
from tidings.model.labels import Report
from training.corpora import LABELS_DATA, analysed_groups, read_set

SALIENT_SHARE = 0.15
BINS = 6
REFERENCE_WORDS = 150  # the editors go on to details that a short summary has no room for


def fit(dossiers: list[list[Report]], references: list[str]) -> salience.NaiveBayes:
    rows, salient = [], []
    for reports, reference in zip(dossiers, references, strict=True):
        sentences = [list(statements(report, SUMMARISED_CHARACTERS)) for report in reports]
        contents = [salience.contents(each, "en") for each in sentences if each]
        if len(contents) > 1:
            wanted = salience.pairs_of(terms_in("en").of(reference.split()[:REFERENCE_WORDS]))
            overlaps = np.array(
                [len(each.pairs & wanted) / (each.sentence.length + 5) for each in chain(*contents)]
            )
            rows += zip(*salience.features(contents), strict=True)
            salient += (overlaps > np.quantile(overlaps, 1 - SALIENT_SHARE)).tolist()

    is_salient = np.array(salient)
    model = salience.NaiveBayes(
        round(float(np.log(is_salient.mean() / (~is_salient).mean())), 3), [], []
    )
    for values in np.array(rows, float).T:
        quantiles = np.quantile(values, [0.05, *np.arange(1, BINS) / BINS, 0.95])
        edges = np.unique(quantiles[quantiles < values.max()].round(3) + 0.0005).round(4)
        bins = np.searchsorted(edges, values, side="right")
        yes, no = (
            np.bincount(bins[each], minlength=len(edges) + 1) + 1
            for each in (is_salient, ~is_salient)
        )
        model.edges.append(edges.tolist())
        model.evidence.append(np.log(yes / yes.sum() / (no / no.sum())).round(3).tolist())
    return model


if __name__ == "__main__":
    groups = read_set(Path(sys.argv[1]), "training/multinews")
    fitted = fit(analysed_groups(groups), [group["summaries"][0] for group in groups])
    (LABELS_DATA / "salience.json").write_bytes(msgspec.json.encode(fitted) + b"\n")
