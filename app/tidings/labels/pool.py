"""The titles and lead sentences of a dossier, and the words that its headline should have."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tidings.labels.grammar import word_of
from tidings.labels.prose import Sentence
from tidings.labels.terms import opening_terms, terms_in
from tidings.labels.titles import bare_title
from tidings.labels.usage import ADJECTIVE, ADVERB, EITHER, GERUND, VERB
from tidings.model.labels import Report

OPENING_TERMS = 50  # of a report: about its first two paragraphs
LAST_PLACE = 12  # in a title; later words are all equally marginal
FIRST_NAMES = 12  # of a report

_QUOTED = re.compile(r"""(?:^|\s)['‘"“](.+?)['’"”](?!\w)""")
_KINDS = (VERB, EITHER, GERUND, ADJECTIVE, ADVERB)
_ROLES = ("place", "org", "person", "given name")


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
        untitled = (lead for lead in leads if lead.report.id not in titled)
        self.lines += [Line(lead.report, lead.start, lead.end, False) for lead in untitled]

        self._lines = [self.terms.of(line.text.split()) for line in self.lines]
        self._leads = [self.terms.of(lead.pieces) for lead in leads] or self._lines
        self._in_lines = Counter(chain.from_iterable(map(set, self._lines)))
        self._in_leads = Counter(chain.from_iterable(map(set, self._leads)))

    def trigger(self) -> int:
        """The term that most titles and leads have."""
        terms = (term for line in self._lines for term in line if term > 0)
        return max(terms, key=lambda term: self._in_lines[term] + self._in_leads[term], default=0)

    def word_features(self, lines: Sequence[Line]) -> tuple[list[int], NDArray[np.float64]]:
        """The terms of these lines, with a row each of what tells whether an editor would use it."""
        pieces = {
            term: piece
            for line in lines
            for piece in line.text.split()
            for term in self.terms[piece]
        }
        terms = list(pieces)
        words = [word_of(piece) for piece in pieces.values()]
        places = {term: at for line in self._lines for at, term in enumerate(line[:LAST_PLACE])}
        quoted = set(
            self.terms.of(" ".join(chain(*[_QUOTED.findall(line.text) for line in lines])).split())
        )
        roles = self._roles(lines)
        counts = self._counts(terms)
        in_lines = np.array([self._in_lines[term] for term in terms]) / len(self._lines)
        in_leads = np.array([self._in_leads[term] for term in terms]) / len(self._leads)
        is_content = np.array(terms) > 0
        for_any_word = [
            is_content,
            ~is_content,
            in_lines * is_content,
            in_lines * ~is_content,
            in_leads,
            in_leads > 0,
            (counts > 0).mean(axis=0),
            counts.mean(axis=0),
            [places.get(term, LAST_PLACE) / LAST_PLACE for term in terms],
            [term in quoted for term in terms],
            [word.lower in ("a", "an", "the") for word in words],
            [word.lower[:1].isdigit() for word in words],
        ]
        kinds = np.array([word.kind for word in words]) == np.array(_KINDS)[:, None]
        named = np.array([roles.get(term, -1) for term in terms]) == np.arange(len(_ROLES))[:, None]
        return terms, np.vstack([np.array(for_any_word, float), kinds, named]).T

    def _counts(self, terms: list[int]) -> NDArray[np.float64]:
        """By report and term: how often an opening word returns, relative to the commonest."""
        rows = []
        for report in self.reports:
            counts = report.analysis.profile.counts
            opening = dict(zip(opening_terms(report, OPENING_TERMS), counts, strict=False))
            rows.append(
                [max(counts[:OPENING_TERMS], default=1), *[opening.get(term, 0) for term in terms]]
            )
        logs = np.log1p(rows)
        relative: NDArray[np.float64] = logs[:, 1:] / logs[:, :1]
        return relative

    def _roles(self, lines: Sequence[Line]) -> dict[int, int]:
        roles = {}
        for line in lines:
            for name in line.report.analysis.names[:FIRST_NAMES]:
                terms = self.terms.of(name.text.split())
                roles.update(dict.fromkeys(terms, _ROLES.index(name.type)))
                if name.type == "person":
                    roles.update(dict.fromkeys(terms[:-1], _ROLES.index("given name")))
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
