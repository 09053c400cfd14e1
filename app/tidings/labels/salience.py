"""A sentence's salience: Naive Bayes over binned features (Novalist 5.1)."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, pairwise, repeat
from math import exp
from operator import mul
from typing import NamedTuple

import msgspec

from tidings.labels.prose import Sentence, has_quotation
from tidings.labels.terms import terms_in
from tidings.labels.usage import shipped_data

TEMPERED = 0.7  # the features overlap, which Naive Bayes counts as independent evidence


class NaiveBayes(msgspec.Struct):
    """Written by training/fit_salience.py."""

    prior: float  # log odds of a sentence being salient
    edges: list[list[float]]  # for each feature, where its bins meet
    evidence: list[list[float]]  # for each feature and bin, log P(bin | salient) / P(bin | not)


class Content(NamedTuple):
    """What a sentence says."""

    sentence: Sentence
    terms: set[int]  # stop words left out
    pairs: set[int]  # hashes of adjacent terms


def contents(sentences: Sequence[Sentence], language: str) -> list[Content]:
    terms = [terms_in(language).of(sentence.pieces) for sentence in sentences]
    return [
        Content(sentence, {term for term in each if term > 0}, pairs_of(each))
        for sentence, each in zip(sentences, terms, strict=True)
    ]


def pairs_of(terms: list[int]) -> set[int]:
    return set(map(hash, pairwise(terms)))


def features(reports: Sequence[Sequence[Content]]) -> list[Sequence[float]]:
    """Each feature's values for the reports' sentences; relative, so any size of dossier fits."""
    flat = list(chain.from_iterable(reports))

    def relative_support(groups: Iterable[set[int]]) -> list[float]:
        """In how many of the groups a sentence's terms occur on average."""
        counts = Counter(chain.from_iterable(groups))
        means = [
            sum(map(counts.get, each.terms, repeat(0))) / (len(each.terms) + 2) for each in flat
        ]
        best = max(means) or 1
        return [mean / best for mean in means]

    return [
        [each.sentence.position for each in flat],
        [each.sentence.length for each in flat],
        [has_quotation(each.sentence.text) for each in flat],
        relative_support(each.terms for each in flat),  # the unigram language model
        relative_support(_terms_of(report) for report in reports),
        relative_support(_terms_of(report[:2]) for report in reports),
    ]


def _terms_of(sentences: Sequence[Content]) -> set[int]:
    return set().union(*[each.terms for each in sentences])


def salience(reports: Sequence[Sequence[Content]]) -> list[float]:
    model = _model()
    odds = [exp(model.prior)] * sum(map(len, reports))
    for values, edges, evidence in zip(features(reports), model.edges, model.evidence, strict=True):
        ratios = [exp(TEMPERED * each) for each in evidence]
        odds = list(map(mul, odds, [ratios[bisect(edges, value)] for value in values]))
    return [each / (1 + each) for each in odds]


@cache
def _model() -> NaiveBayes:
    return msgspec.json.decode(shipped_data("salience.json"), type=NaiveBayes)
