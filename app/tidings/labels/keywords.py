"""Keywords by their contribution to the KL divergence of dossier from collection (Novalist 4.3).

Both models are over stories, not tokens: p is the share of the dossier's reports that have a
phrase, q the share of the collection's, and the phrase contributes p log(p / q).
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from math import log

from tidings.labels.collection import Collection, prior_share
from tidings.labels.terms import terms_in
from tidings.model.labels import Report

MOST_KEYWORDS = 8
PHRASES_PER_REPORT = 40  # the first ones; news puts what matters first
CANDIDATES = 30
# Words keep company, so a phrase is far commoner than its words' shares multiplied.
SHARE_WITH_COMPANION = 0.2
COMMONEST = 0.08  # a word in more of all stories than this ("people", "year") describes none
RAREST = 3e-4  # rarer than this is no more telling, and as often a typing error
OPENING = 2500  # characters in which a keyword's spelling is looked up


def keywords(reports: Sequence[Report], collection: Collection) -> list[str]:
    """Best first, as they are written; no two share a word. The reports share a language."""
    language = reports[0].analysis.language
    contributions = []
    for phrase, p in _shares_in_dossier(reports):
        words = _words(phrase, language)
        q = min([collection.share(term, prior, language) for term, prior in words], default=1.0)
        if q < COMMONEST:
            q = max(q, RAREST) * SHARE_WITH_COMPANION ** (len(words) - 1)
            contributions.append((p * log(p / q), phrase, words))
    chosen: list[str] = []
    used: set[int] = set()
    for _, phrase, words in sorted(contributions, key=lambda each: -each[0]):
        terms = [term for term, _ in words]
        if used.isdisjoint(terms):
            used.update(terms)
            chosen.append(_as_written(phrase, reports))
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
    repeats = ((each, opening.count(each) or 1) for each in report.analysis.phrases[:CANDIDATES])
    return [(phrase, count / (count + 2)) for phrase, count in repeats]


@lru_cache(1 << 17)
def _words(phrase: str, language: str) -> tuple[tuple[int, float], ...]:
    """Each term with its share of all news."""
    terms = terms_in(language)
    return tuple(
        (term, prior_share(word, language))
        for word in phrase.replace("-", " ").split()
        for term in terms[word]
        if term > 0
    )


def _as_written(phrase: str, reports: Sequence[Report]) -> str:
    """In lower case if any report has it so; otherwise as it stands: "iPhone", "Bundestag"."""
    for report in reports:
        if report.text.find(phrase, 0, OPENING) >= 0 or phrase in report.title:
            return phrase
    for report in reports:
        for text in (report.text[:OPENING], report.title):
            at = text.lower().find(phrase)
            if at >= 0 and (written := text[at : at + len(phrase)]).lower() == phrase:
                return written
    return phrase
