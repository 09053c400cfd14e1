"""A sentence's salience: Naive Bayes over binned features (Novalist 5.1)."""

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import chain, pairwise
from math import exp
from typing import NamedTuple

import msgspec

from tidings.labels.prose import Sentence, has_quotation
from tidings.labels.terms import terms_in
from tidings.labels.usage import shipped_data

TEMPERED = 0.7  # the features overlap, which Naive Bayes counts as independent evidence

Pair = tuple[int, int]  # of adjacent terms


class NaiveBayes(msgspec.Struct):
    """Written by training/fit_salience.py."""

    prior: float  # log odds of a sentence being salient
    edges: list[list[float]]  # for each feature, where its bins meet
    evidence: list[list[float]]  # for each feature and bin, log P(bin | salient) / P(bin | not)


class Content(NamedTuple):
    """What a sentence says."""

    sentence: Sentence
    terms: set[int]  # stop words left out
    pairs: set[Pair]


def contents(sentences: Sequence[Sentence], language: str) -> list[Content]:
    terms = [terms_in(language).of(sentence.pieces) for sentence in sentences]
    return [
        Content(sentence, {term for term in each if term > 0}, set(pairwise(each)))
        for sentence, each in zip(sentences, terms, strict=True)
    ]


def features(reports: Sequence[Sequence[Content]]) -> list[tuple[float, ...]]:
    """For the sentences of each report in turn; relative, so that any size of dossier fits."""
    in_reports = Counter(
        chain.from_iterable(set().union(*[each.terms for each in report]) for report in reports)
    )
    in_leads = Counter(
        chain.from_iterable(set().union(*[each.terms for each in report[:2]]) for report in reports)
    )
    flat = list(chain.from_iterable(reports))
    in_sentences = Counter(chain.from_iterable(each.terms for each in flat))

    def relative(counts: Counter[int]) -> list[float]:
        means = [sum(map(counts.__getitem__, each.terms)) / (len(each.terms) + 2) for each in flat]
        best = max(means) or 1
        return [mean / best for mean in means]

    return [
        (
            each.sentence.position,
            each.sentence.length,
            language_model,
            shared,
            lead,
            has_quotation(" ".join(each.sentence.pieces)),
        )
        for each, language_model, shared, lead in zip(
            flat, relative(in_sentences), relative(in_reports), relative(in_leads), strict=True
        )
    ]


def salience(reports: Sequence[Sequence[Content]]) -> list[float]:
    model = _model()
    tables = list(zip(model.edges, model.evidence, strict=True))
    log_odds = (
        sum([evidence[bisect(edges, x)] for x, (edges, evidence) in zip(row, tables, strict=True)])
        for row in features(reports)
    )
    return [1 / (1 + exp(-model.prior - TEMPERED * each)) for each in log_odds]


@cache
def _model() -> NaiveBayes:
    return msgspec.json.decode(shipped_data("salience.json"), type=NaiveBayes)
