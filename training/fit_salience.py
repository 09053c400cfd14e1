"""Fit the summary's Naive Bayes model on Multi-News.

    python -m training.fit_salience DATA_FOLDER

A sentence counts as salient if few others of its dossier share more of their word pairs with the
summary that an editor wrote.
"""

import sys
from pathlib import Path

import msgspec
import numpy as np

from tidings.labels import salience
from tidings.labels.bags import Bags
from tidings.labels.coverage import pairs_of
from tidings.labels.describe import SUMMARISED_CHARACTERS
from tidings.labels.prose import statements
from tidings.labels.terms import texts_of
from tidings.model.labels import Report
from training.corpora import LABELS_DATA, analysed_groups, read_set

SALIENT_SHARE = 0.15
BINS = 6
REFERENCE_WORDS = 150  # the editors go on to details that a short summary has no room for


def fit(dossiers: list[list[Report]], references: list[str]) -> salience.NaiveBayes:
    prose = [
        [its for report in reports if (its := list(statements(report, SUMMARISED_CHARACTERS)))]
        for reports in dossiers
    ]
    usable = [place for place, each in enumerate(prose) if len(each) > 1]
    contents = salience.Contents([prose[place] for place in usable])
    openings = [" ".join(references[place].split()[:REFERENCE_WORDS]) for place in usable]
    pairs = Bags(pairs_of(contents.texts), contents.dossiers)
    _, wanted = pairs.find(*pairs_of(texts_of(openings, ["en"] * len(openings))))
    overlaps = pairs.by_row(np.bincount(wanted, minlength=pairs.width) > 0) / (contents.lengths + 5)
    by_dossier = np.split(overlaps, np.bincount(contents.dossiers).cumsum()[:-1])
    is_salient = np.hstack([each > np.quantile(each, 1 - SALIENT_SHARE) for each in by_dossier])

    model = salience.NaiveBayes(
        round(float(np.log(is_salient.mean() / (~is_salient).mean())), 3), [], []
    )
    for values in (each.astype(float) for each in salience.features(contents)):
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
