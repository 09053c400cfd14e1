"""Keywords by their contribution to the KL divergence of dossier from collection (Novalist 4.3).

Both models are over stories, not tokens: p is the share of the dossier's reports that have a
phrase, q the share of the collection's, and the phrase contributes p log(p / q).
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from math import log
from operator import itemgetter

from tidings.labels.collection import Collection, prior_share
from tidings.labels.terms import terms_in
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


def keywords(
    reports: Sequence[Report], collection: Collection, names: Sequence[Name] = ()
) -> list[str]:
    """Best first, as they are written; none repeats another or a name. One language only."""
    language = reports[0].analysis.language
    contributions = []
    for phrase, p in _shares_in_dossier(reports):
        terms, rarest, prior = _terms(phrase, language)
        q = collection.share(rarest, prior, language)
        if terms and q < COMMONEST:
            q = (q + RAREST) * SHARE_WITH_COMPANION ** (len(terms) - 1)
            contributions.append((p * log(p / q), phrase, terms))
    chosen: list[str] = []
    used: set[int] = set()
    for _, phrase, terms in sorted(contributions, key=itemgetter(0), reverse=True):
        if used.isdisjoint(terms):
            written = _as_written(phrase, reports)
            if written != phrase and any(written.title() in name.text for name in names):
                continue
            used.update(terms)
            chosen.append(written)
            if len(chosen) == MOST_KEYWORDS:
                break
    return chosen


def _shares_in_dossier(reports: Sequence[Report]) -> list[tuple[str, float]]:
    if len(reports) == 1:
        return _shares_in_story(reports[0])
    phrases = (report.analysis.phrases[:PHRASES_PER_REPORT] for report in reports)
    counts = Counter(chain.from_iterable(phrases)).most_common(CANDIDATES)
    # Half a report is taken off, so that what one report alone says comes last.
    return [(phrase, (count - 0.5) / len(reports)) for phrase, count in counts]


def _shares_in_story(report: Report) -> list[tuple[str, float]]:
    """One story stands for its dossier: a phrase that it repeats, other reports would have too."""
    opening = f"{report.title} {report.text[:OPENING]}".lower()
    return [
        (phrase, 1 - 2 / ((opening.count(phrase) or 1) + 2))
        for phrase in report.analysis.phrases[:CANDIDATES]
    ]


@lru_cache(1 << 17)
def _terms(phrase: str, language: str) -> tuple[tuple[int, ...], int, float]:
    """The phrase's terms, the rarest of them, and that one's share of all news."""
    terms = terms_in(language)
    priors = {
        term: prior_share(word, language)
        for word in phrase.replace("-", " ").split()
        for term in terms[word]
        if term > 0
    }
    rarest = min(priors, key=priors.__getitem__, default=0)
    return tuple(priors), rarest, priors.get(rarest, 1.0)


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
