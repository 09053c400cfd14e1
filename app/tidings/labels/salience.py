"""How likely a sentence is to belong in a summary: Naive Bayes over binned features (Novalist 5.1)."""

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import chain, pairwise
from math import exp
from typing import NamedTuple

import msgspec

from tidings.labels.prose import Sentence
from tidings.labels.terms import terms_in
from tidings.labels.usage import shipped_data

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
    pairs: set[Pair]  # but for pairs of two stop words


def contents(sentences: Sequence[Sentence], language: str) -> list[Content]:
    terms_of = terms_in(language).of
    return [
        Content(
            sentence,
            {term for term in terms if term > 0},
            {pair for pair in pairwise(terms) if pair[0] > 0 or pair[1] > 0},
        )
        for sentence in sentences
        for terms in [terms_of(sentence.pieces)]
    ]


def features(reports: Sequence[Sequence[Content]]) -> list[tuple[float, ...]]:
    """For the sentences of each report in turn. Shares are relative, so any size of dossier fits."""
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
            any(piece[0] in '"“«' for piece in each.sentence.pieces),  # the cue of a quotation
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


TEMPERED = 0.5  # the features overlap, which Naive Bayes counts as independent evidence


@cache
def _model() -> NaiveBayes:
    return msgspec.json.decode(shipped_data("salience.json"), type=NaiveBayes)
