"""A sentence's salience: Naive Bayes over binned features (Novalist 5.1)."""

from collections.abc import Sequence
from functools import cache
from itertools import chain

import msgspec
import numpy as np

from tidings.labels.arrays import Numbers, Reals, greatest, logistic, owners
from tidings.labels.bags import Bags
from tidings.labels.prose import Sentence, has_quotation
from tidings.labels.terms import sentence_terms
from tidings.labels.usage import shipped_data

TEMPERED = 0.7  # the features overlap, which Naive Bayes counts as independent evidence
LEAD_SENTENCES = 2

Prose = Sequence[Sequence[Sentence]]  # the sentences of each of a dossier's reports that has any


class NaiveBayes(msgspec.Struct):
    """Written by training/fit_salience.py."""

    prior: float  # log odds of a sentence being salient
    edges: list[list[float]]  # for each feature, where its bins meet
    evidence: list[list[float]]  # for each feature and bin, log P(bin | salient) / P(bin | not)


class Contents:
    """What the sentences of some dossiers say. Each array has a value for every sentence."""

    def __init__(self, dossiers: Sequence[Prose]) -> None:
        reports = list(chain.from_iterable(dossiers))
        self.sentences = list(chain.from_iterable(reports))
        self.reports = owners(reports)
        self.dossiers = owners(dossiers)[self.reports]
        self.dossier_count = len(dossiers)
        self.positions = np.array([each.position for each in self.sentences])
        self.lengths = np.array([each.length for each in self.sentences])
        self.texts = sentence_terms(self.sentences)
        self.words = Bags(self.texts.where(self.texts.terms > 0), self.dossiers)
        self.word_counts = np.bincount(self.words.rows, minlength=len(self.sentences))


def features(contents: Contents) -> list[Numbers]:
    """Each feature's values for the sentences; relative, so any size of dossier fits."""
    words, dossiers = contents.words, contents.dossiers

    def relative(support: Numbers) -> Numbers:
        """The mean support of a sentence's words, against that of its dossier's best sentence."""
        means = words.by_row(support) / (contents.word_counts + 2)
        best = greatest(means, dossiers, contents.dossier_count)
        shares: Numbers = means / np.where(best, best, 1)[dossiers]
        return shares

    every = np.ones(len(dossiers))
    return [
        contents.positions,
        contents.lengths,
        np.array([has_quotation(each.text) for each in contents.sentences]),
        relative(words.by_column(every)),  # the unigram language model
        relative(words.best_by_column(every, contents.reports)),
        relative(words.best_by_column(contents.positions < LEAD_SENTENCES, contents.reports)),
    ]


def salience(contents: Contents) -> Reals:
    model = _model()
    log_odds = np.full(len(contents.sentences), model.prior)
    for values, edges, evidence in zip(
        features(contents), model.edges, model.evidence, strict=True
    ):
        log_odds += TEMPERED * np.take(evidence, np.searchsorted(edges, values, side="right"))
    return logistic(log_odds)


@cache
def _model() -> NaiveBayes:
    return msgspec.json.decode(shipped_data("salience.json"), type=NaiveBayes)
