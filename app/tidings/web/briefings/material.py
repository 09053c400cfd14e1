"""What the stories of a dossier or storyline offer a briefing, up to the end of its period."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import date
from functools import cached_property

import numpy as np

from tidings.model.briefings import Span
from tidings.model.labels import Citation
from tidings.model.period import Period
from tidings.store.briefings.gathering import stories_of_each
from tidings.store.briefings.lineup import Lineup
from tidings.store.browsing.dossier import read_chronology
from tidings.store.cards import Card, Quote, load_brief_cards
from tidings.store.database import Connection
from tidings.store.search.hits import Hits
from tidings.store.subjects import Subject
from tidings.store.triage.following import latest_reports

_SUMMARY_SENTENCES = 3  # where the briefing makes a summary of its own
_TIMELINE_ENTRIES = 8  # days of a dossier, or dossiers of a storyline: a third of a page
_LINES_PER_DAY = 2
_OFFERED_CHARACTERS = 900  # of each report: the opening, where sentences stand alone


def span_of(cited: Quote | Citation) -> Span:
    return Span(cited.story, cited.version, cited.start, cited.end, cited.in_title)


class Material:
    def __init__(self, connection: Connection, card: Card, hits: Hits, period: Period) -> None:
        self._connection, self.card = connection, card
        first, last = period.ordinals
        told = hits.where(hits.days <= last)
        self.hits = told if len(told) else hits  # it was picked, so it is shown all the same
        self.in_period = told.where(told.days >= first)
        self._ids = set(self.hits.ids.tolist())

    @classmethod
    def of(cls, connection: Connection, cards: Sequence[Card], period: Period) -> list["Material"]:
        found = zip(cards, stories_of_each(connection, cards), strict=True)
        return [cls(connection, card, hits, period) for card, hits in found]

    def summary(self, lineup: Lineup) -> list[Span]:
        """The analyst's, or else the dossier's. A storyline is told by its main dossiers."""
        subject = Subject(self.card.kind, self.card.id)
        if (chosen := lineup.summary(subject)) is not None:
            return chosen
        if self.card.kind == "dossier":
            spans = self._told(self.card.summary)
        else:
            main = _in_order(self._dossiers[:_SUMMARY_SENTENCES])
            spans = [span for card in main for span in self._told(card.summary)[:1]]
        spans = spans or self.news(self.hits.where(self.hits.ids < 0), self._latest)
        return [span for span in spans if span not in lineup.dropped(subject)]

    def news(self, known: Hits, new: Hits) -> list[Span]:
        from tidings.labels.novelty import what_is_new

        read = latest_reports(self._connection, known, with_text=False)
        unread = latest_reports(self._connection, new, with_text=True)
        return [span_of(each) for each in what_is_new(read, unread, _SUMMARY_SENTENCES)]

    def timeline(self, said: Collection[Span], dropped: Collection[Span]) -> dict[date, list[Span]]:
        """What each day added, apart from what the item has `said`. One day is no timeline."""
        days: dict[date, list[Span]] = defaultdict(list)
        if self.card.kind == "dossier":
            for entry in read_chronology(self._connection, "members", self.card):
                days[entry.day] = self._told(entry.sentences)
        else:
            for card in self._dossiers:
                if card.first:
                    cited = [card.headline_source] if card.headline_source else []
                    days[card.first] += self._told([*cited, *card.summary])[:1]
        days = {day: [s for s in spans if s not in dropped] for day, spans in sorted(days.items())}
        # A day keeps a sentence that was said if it has no other, or it would be missing.
        entries = [
            (day, [s for s in spans if s not in said] or spans) for day, spans in days.items()
        ]
        entries = [(day, spans[:_LINES_PER_DAY]) for day, spans in entries if spans]
        del entries[:-_TIMELINE_ENTRIES]
        adds = any(spans[0] not in said for _, spans in entries)
        return dict(entries) if adds and len(entries) > 1 else {}

    def offers(self) -> list[Span]:
        """Sentences that could stand in the summary, from the latest report back."""
        from tidings.labels.prose import statements

        return [
            span_of(sentence.cited())
            for report in reversed(latest_reports(self._connection, self.hits, with_text=True))
            for sentence in statements(report, _OFFERED_CHARACTERS)
        ]

    @property
    def _latest(self) -> Hits:
        return self.in_period if len(self.in_period) else self.hits

    @cached_property
    def _dossiers(self) -> list[Card]:
        """Those with most stories in the period, and then those with most before it."""
        ids, counts = self.hits.per_dossier
        recent = np.bincount(self.in_period.dossiers, minlength=ids.max(initial=0) + 1)[ids]
        main = ids[np.lexsort((-counts, -recent))[:_TIMELINE_ENTRIES]].tolist()
        return load_brief_cards(self._connection, "members", "dossier", main)

    def _told(self, quotes: Iterable[Quote]) -> list[Span]:
        return [span_of(quote) for quote in quotes if quote.story in self._ids]


def _in_order(cards: Iterable[Card]) -> list[Card]:
    return sorted(cards, key=lambda card: (card.first or date.max, card.id))
