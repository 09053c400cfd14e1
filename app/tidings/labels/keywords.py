"""Keywords by their contribution to the KL divergence of dossier from collection (Novalist 4.3).

Both models are over stories, not tokens: p is the share of the dossier's reports that have a
phrase, q the share of the collection's, and the phrase contributes p log(p / q).
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain, repeat

import numpy as np

from tidings.arrays import changes
from tidings.labels.arrays import Reals, best_of_each, greatest, listed, owners, sizes_of
from tidings.labels.bags import Bags
from tidings.labels.collection import Collection, prior_share
from tidings.labels.terms import TermTable, Texts
from tidings.model.analysis import Name
from tidings.model.labels import Report

MOST_KEYWORDS = 8
PHRASES_PER_REPORT = 30  # the first ones; news puts what matters first
CANDIDATES = 16
# Words keep company, so a phrase is far commoner than its words' shares multiplied.
SHARE_WITH_COMPANION = 0.2
COMMONEST = 0.08  # a word in more of all stories than this ("people", "year") describes none
RAREST = 3e-4  # rarer than this is no more telling, and as often a typing error
OPENING = 1500  # characters in which a lone story's phrases are counted

_PRIORS = TermTable(lambda word, language: (prior_share(word, language),), 1)


def keywords(
    samples: Sequence[Sequence[Report]], names: Sequence[Sequence[Name]], collection: Collection
) -> list[list[str]]:
    """Best first, as they are written; none repeats another or a name. One language a sample."""
    offered, counts = zip(*map(_counted_phrases, samples), strict=True)
    phrases, dossiers = list(chain.from_iterable(offered)), owners(offered)
    languages = [
        its[0].analysis.language for its, each in zip(samples, offered, strict=True) for _ in each
    ]
    texts, priors = _PRIORS.look_up([phrase.replace("-", " ") for phrase in phrases], languages)
    words, priors = texts.where(texts.terms > 0), priors[texts.terms > 0, 0]

    q = _shares_of_rarest(words, priors, collection, languages)
    telling = np.flatnonzero(q < COMMONEST)
    companions = np.bincount(Bags(words, dossiers).rows, minlength=len(phrases)) - 1
    q = (q + RAREST) * SHARE_WITH_COMPANION**companions

    count, reports = np.fromiter(chain.from_iterable(counts), float), sizes_of(samples)[dossiers]
    # One story stands for its dossier: a phrase that it repeats, other reports would have too.
    # Of several, half a report is taken off, so that what one report alone says comes last.
    p = np.where(reports == 1, 1 - 2 / (np.maximum(count, 1) + 2), (count - 0.5) / reports)

    ranked = best_of_each(telling, p * np.log(p / q), dossiers, CANDIDATES)
    terms_of = listed(*words, len(phrases))
    orders = listed(ranked, dossiers[ranked], len(samples))
    return list(map(partial(_distinct, phrases, terms_of), orders, samples, names))


def _counted_phrases(reports: Sequence[Report]) -> tuple[list[str], list[int]]:
    """The candidates, and how many reports have each or, of one report, how often it says it."""
    if len(reports) == 1:
        phrases = reports[0].analysis.phrases[:CANDIDATES]
        opening = f"{reports[0].title} {reports[0].text[:OPENING]}".lower()
        return phrases, list(map(opening.count, phrases))
    counts = Counter(chain(*[report.analysis.phrases[:PHRASES_PER_REPORT] for report in reports]))
    phrases = sorted(counts, key=counts.__getitem__, reverse=True)[:CANDIDATES]
    return phrases, list(map(counts.__getitem__, phrases))


def _shares_of_rarest(
    words: Texts, priors: Reals, collection: Collection, languages: list[str]
) -> Reals:
    """For each phrase, the collection's share of its rarest word; 1 if it has only stop words."""
    rarity = 1 / priors
    rarest = np.flatnonzero(rarity == greatest(rarity, words.rows, len(languages))[words.rows])
    rarest = rarest[changes(words.rows[rarest])]
    rows = words.rows[rarest]
    stories = np.fromiter(map(collection.stories.get, languages, repeat(0)), np.int64)
    shares = np.ones(len(languages))
    shares[rows] = collection.shares(words.terms[rarest], priors[rarest], stories[rows])
    return shares


def _distinct(
    phrases: list[str],
    terms_of: list[list[int]],
    order: Iterable[int],
    reports: Sequence[Report],
    names: Sequence[Name],
) -> list[str]:
    chosen: list[str] = []
    used: set[int] = set()
    for row in order:
        if used.isdisjoint(terms_of[row]):
            written = _as_written(phrases[row], reports)
            if written != phrases[row] and any(written.title() in name.text for name in names):
                continue
            used.update(terms_of[row])
            chosen.append(written)
            if len(chosen) == MOST_KEYWORDS:
                break
    return chosen


def _as_written(phrase: str, reports: Sequence[Report]) -> str:
    """In lower case if any report has it so; otherwise as it stands: "iPhone", "Bundestag"."""
    for report in reports:
        if phrase in report.title or report.text.find(phrase, 0, 2 * OPENING) >= 0:
            return phrase
    for report in reports:
        for text in (report.text[: 2 * OPENING], report.title):
            at = text.lower().find(phrase)
            if at >= 0 and (written := text[at : at + len(phrase)]).lower() == phrase:
                return written
    return phrase
