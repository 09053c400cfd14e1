"""The titles and lead sentences of a dossier, and the words that its headline should have."""

import re
from collections import Counter
from collections.abc import KeysView, Sequence
from functools import lru_cache
from itertools import chain
from math import log, log1p
from typing import NamedTuple

from tidings.labels.clauses import before_full_stop
from tidings.labels.grammar import EVENTS, word_of
from tidings.labels.prose import Sentence
from tidings.labels.terms import opening_terms, terms_in
from tidings.labels.titles import bare_title
from tidings.labels.usage import (
    ADJECTIVE,
    ADVERB,
    EITHER,
    FUNCTION_WORD,
    GERUND,
    VERB,
    english_usage,
)
from tidings.model.labels import Report

OPENING_TERMS = 50  # of a report: about its first two paragraphs
TRIGGERS = 3  # the paper has one, which is mostly the actor rather than the event
RAREST = 1e-5  # the share of stories that is assumed to have an unknown word
AGREED = 0.15  # of the titles and leads
LAST_PLACE = 12  # in a title; later words are all equally marginal
FIRST_REPORTS, FIRST_NAMES = 4, 6  # the names that a headline can have are among these

_QUOTED = re.compile(r"""['‘"“](?<!\S.)(.+?)['’"”](?!\w)""")
_KINDS = (VERB, EITHER, GERUND, ADJECTIVE, ADVERB)
_ROLES = {
    "place": (1, 0, 0, 0),
    "org": (0, 1, 0, 0),
    "person": (0, 0, 1, 0),
    "given name": (0, 0, 0, 1),
}
_NO_ROLE = (0, 0, 0, 0)


class Line(NamedTuple):
    """A report's title or, if it has none, its lead."""

    report: Report
    start: int
    end: int
    in_title: bool

    @property
    def whole(self) -> str:
        return self.report.title if self.in_title else self.report.text

    @property
    def text(self) -> str:
        return self.whole[self.start : self.end]

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end if self.in_title else before_full_stop(self.whole, self.end)


class Pool:
    def __init__(self, reports: Sequence[Report], leads: Sequence[Sentence]) -> None:
        self.reports = reports
        self.language = reports[0].analysis.language
        self.terms = terms_in(self.language)
        titles = (
            Line(each, *bare_title(each.title, each.source), True) for each in reports if each.title
        )
        self.lines = [title for title in titles if title.start < title.end]
        titled = {line.report.id for line in self.lines}
        self._lines = [self.terms.of(line.text.split()) for line in self.lines]
        self._leads = [self.terms.of(lead.pieces) for lead in leads] or self._lines
        for lead, terms in zip(leads, self._leads, strict=False):
            if lead.report.id not in titled:
                self.lines.append(Line(lead.report, lead.start, lead.end, False))
                self._lines.append(terms)
        self._in_lines = Counter(chain.from_iterable(map(set, self._lines)))
        self._in_leads = Counter(chain.from_iterable(map(set, self._leads)))

    def triggers(self) -> set[int]:
        """The terms that most titles and leads have."""
        terms = dict.fromkeys(term for line in self._lines for term in line if term > 0)
        ranked = sorted(terms, key=lambda term: -self._in_lines[term] - self._in_leads.get(term, 0))
        return set(ranked[:TRIGGERS])

    def agreed(self, terms: frozenset[int]) -> set[int]:
        """Those of the terms that are the dossier's, and not just one report's angle."""
        needed = max(2, AGREED * (len(self._lines) + len(self._leads)))
        used = terms.intersection(self._in_lines)
        return {term for term in used if self._in_lines[term] + self._in_leads[term] >= needed}

    def lines_with(self, terms: set[int]) -> list[Line]:
        pairs = zip(self.lines, self._lines, strict=True)
        return [line for line, its_terms in pairs if not terms.isdisjoint(its_terms)]

    def word_features(self, texts: Sequence[str]) -> dict[int, list[float]]:
        """For each term of these texts, what tells whether an editor would use it."""
        joined = "\n".join(texts)
        distinct = dict.fromkeys(joined.split())
        pieces = {term: piece for piece in distinct for term in self.terms[piece]}
        places = {term: at for line in self._lines for at, term in enumerate(line[:LAST_PLACE])}
        quoted = self.terms.of(" ".join(_QUOTED.findall(joined)).split())
        roles = self._roles()
        in_openings, prominence = self._openings(pieces.keys())
        features = {}
        for term, piece in pieces.items():
            in_lines = self._in_lines[term] / len(self._lines)
            in_leads = self._in_leads.get(term, 0) / len(self._leads)
            features[term] = [
                *((1, 0, in_lines, 0) if term > 0 else (0, 1, 0, in_lines)),
                (term > 0) * in_lines / len(self._lines),  # one title of two proves little
                in_leads,
                (term < 0) * in_leads,
                in_leads > 0,
                in_openings[term],
                prominence[term],
                places.get(term, LAST_PLACE) / LAST_PLACE,
                term in quoted,
                *_form(piece),
                *roles.get(term, _NO_ROLE),
            ]
        return features

    def _openings(self, terms: KeysView[int]) -> tuple[dict[int, float], dict[int, float]]:
        """The share of reports that open with each term, and how often they return to it."""
        shares, prominence = dict.fromkeys(terms, 0.0), dict.fromkeys(terms, 0.0)
        part = 1 / len(self.reports)
        for report in self.reports:
            counts = report.analysis.profile.counts[:OPENING_TERMS]
            scale = part / log1p(max(counts, default=1))
            for term, count in zip(opening_terms(report), counts, strict=False):
                if term in shares:
                    shares[term] += part
                    prominence[term] += log1p(count) * scale
        return shares, prominence

    def _roles(self) -> dict[int, tuple[int, ...]]:
        roles: dict[int, tuple[int, ...]] = {}
        for report in self.reports[:FIRST_REPORTS]:
            for name in report.analysis.names[:FIRST_NAMES]:
                terms = self.terms.of(name.text.split())
                roles.update(dict.fromkeys(terms, _ROLES[name.type]))
                if name.type == "person":
                    roles.update(dict.fromkeys(terms[:-1], _ROLES["given name"]))
        return roles

    def central_lines(self, count: int) -> list[Line]:
        """The lines whose words the other lines and the leads share most."""
        if len(self.lines) <= count:
            return self.lines
        shared = [
            sum(
                [
                    self._in_lines[term] + self._in_leads[term] / 2
                    for term in set(terms[:LAST_PLACE])
                    if term > 0
                ]
            )
            / (min(len(terms), LAST_PLACE) + LAST_PLACE)
            for terms in self._lines
        ]
        best = sorted(range(len(shared)), key=lambda at: -shared[at])[:count]
        return [self.lines[at] for at in sorted(best)]


@lru_cache(1 << 16)
def _form(piece: str) -> tuple[float, ...]:
    word = word_of(piece)
    is_article = word.lower in ("a", "an", "the")
    share = english_usage().shares.get(word.lower, 0) + RAREST
    rarity = 0 if word.kind == FUNCTION_WORD else log(share) / log(RAREST)
    kinds = [word.kind == kind for kind in _KINDS]
    return is_article, word.lower[:1].isdigit(), word.lower in EVENTS, rarity, *kinds
