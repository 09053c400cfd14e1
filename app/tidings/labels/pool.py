"""The titles and lead sentences of dossiers, and the words that they share."""

from collections.abc import Sequence
from itertools import chain, compress

import numpy as np
from msgspec import Struct

from tidings.arrays import changes, places_within
from tidings.labels.arrays import Ints, best_of_each, listed, owners
from tidings.labels.bags import Bags
from tidings.labels.clauses import before_full_stop
from tidings.labels.prose import Sentence
from tidings.labels.terms import texts_of
from tidings.labels.titles import bare_title
from tidings.model.labels import Report

TRIGGERS = 3  # the paper has one, which is mostly the actor rather than the event
AGREED = 0.15  # of the titles and leads
LAST_PLACE = 12  # in a title; later words are all equally marginal


class Line(Struct, gc=False):
    """A report's title or, if it has none, its lead."""

    report: Report
    whole: str  # the title or text that it is a span of
    start: int
    end: int
    in_title: bool

    @property
    def text(self) -> str:
        return self.whole[self.start : self.end]

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end if self.in_title else before_full_stop(self.whole, self.end)


class Pool:
    """One dossier's titles and leads, as `rows`. The reports are of one language.

    A lead is a line too if its report has no title. Without any leads, the titles stand in.
    """

    def __init__(self, reports: Sequence[Report], leads: Sequence[Sentence]) -> None:
        self.reports = reports
        self.language = reports[0].analysis.language
        spans = (
            Line(each, each.title, *bare_title(each.title, each.source), True) for each in reports
        )
        titles = [title for title in spans if title.start < title.end]
        titled = {title.report.id for title in titles}
        self.rows = titles + [
            Line(lead.report, lead.report.text, lead.start, lead.end, False) for lead in leads
        ]
        self.is_line = [True] * len(titles) + [lead.report.id not in titled for lead in leads]
        self.is_lead = [not leads] * len(titles) + [True] * len(leads)

    @property
    def lines(self) -> list[Line]:
        return list(compress(self.rows, self.is_line))


class Pools:
    """Several dossiers' pools, counted together. Every list is in the order of the pools."""

    def __init__(self, pools: Sequence[Pool]) -> None:
        self.each = pools
        self._rows = [line for pool in pools for line in pool.rows]
        self._dossiers = owners([pool.rows for pool in pools])
        self._is_line = np.fromiter(chain.from_iterable(pool.is_line for pool in pools), bool)
        is_lead = np.fromiter(chain.from_iterable(pool.is_lead for pool in pools), bool)
        texts = [[line.text for line in pool.rows] for pool in pools]
        self._texts = texts_of(*self.with_languages(texts))
        self._places = places_within(self._texts.rows)
        self.bags = bags = Bags(self._texts, self._dossiers)
        # For each column: how many lines and leads have its term, and how many its dossier has.
        self.in_lines, self.in_leads = bags.by_column(self._is_line), bags.by_column(is_lead)
        self.line_counts = np.bincount(self._dossiers, self._is_line)[bags.dossiers]
        self.lead_counts = np.bincount(self._dossiers, is_lead)[bags.dossiers]

    def with_languages(self, texts: Sequence[Sequence[str]]) -> tuple[list[str], list[str]]:
        """Some texts for each pool, end to end, and the language of each."""
        languages = [pool.language for pool, its in zip(self.each, texts, strict=True) for _ in its]
        return list(chain.from_iterable(texts)), languages

    def triggers(self) -> list[list[int]]:
        """The terms that most titles and leads have; of equals, the first."""
        bags, support = self.bags, self.in_lines + self.in_leads
        entries = np.flatnonzero(self._is_line[bags.rows] & (bags.terms > 0)[bags.columns])
        entries = entries[changes(bags.columns[entries])]
        columns = bags.columns[entries[np.argsort(bags.firsts[entries])]]
        return self._terms_of(best_of_each(columns, support, bags.dossiers, TRIGGERS))

    def agreed(self, terms: Ints) -> tuple[list[list[int]], list[list[Line]]]:
        """Those of the terms that are the dossier's, not one report's angle, and their lines."""
        needed = np.maximum(2, AGREED * (self.line_counts + self.lead_counts))
        is_agreed = (self.in_lines > 0) & (self.in_lines + self.in_leads >= needed)
        is_agreed[is_agreed] = np.isin(self.bags.terms[is_agreed], terms)
        columns = np.flatnonzero(is_agreed)
        rows = np.flatnonzero(self._is_line & (self.bags.by_row(is_agreed) > 0))
        by_dossier = columns[np.argsort(self.bags.dossiers[columns])]
        return self._terms_of(by_dossier), self._lines_of(rows)

    def central_lines(self, count: int) -> list[list[Line]]:
        """The lines whose words the other lines and the leads share most."""
        bags = self.bags
        support = (self.in_lines + self.in_leads / 2) * (bags.terms > 0)
        is_early = self._places[bags.firsts] < LAST_PLACE
        shared = np.bincount(bags.rows, support[bags.columns] * is_early, bags.height)
        lengths = np.bincount(self._texts.rows, minlength=bags.height)
        centrality = shared / (np.minimum(lengths, LAST_PLACE) + LAST_PLACE)
        best = best_of_each(np.flatnonzero(self._is_line), centrality, self._dossiers, count)
        return self._lines_of(np.sort(best))

    def places_in_lines(self) -> Ints:
        """For each column, how far into the last line that opens with it its term stands."""
        terms, rows = self._texts
        early = np.flatnonzero(self._is_line[rows] & (self._places < LAST_PLACE))
        dossiers = self._dossiers[rows[early]]
        return self.bags.assigned(terms[early], dossiers, self._places[early], LAST_PLACE)

    def _terms_of(self, columns: Ints) -> list[list[int]]:
        return listed(self.bags.terms[columns], self.bags.dossiers[columns], len(self.each))

    def _lines_of(self, rows: Ints) -> list[list[Line]]:
        by_pool = listed(rows, self._dossiers[rows], len(self.each))
        return [[self._rows[row] for row in each] for each in by_pool]
