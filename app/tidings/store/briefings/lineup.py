"""The items of a draft, and the changes that analysts make to them."""

from collections.abc import Sequence

from sqlalchemy import Connection

from tidings.model.briefings import MOST_ITEMS, MOST_PASSAGES, Pick, Span
from tidings.model.errors import InputError
from tidings.store.briefings.citing import check_span
from tidings.store.briefings.records import Briefing, one_line, set_picks
from tidings.store.browsing.dossier import find_card
from tidings.store.browsing.story import find_story
from tidings.store.cards import Card
from tidings.store.subjects import Subject, present_subjects


class Lineup:
    """Picks by what they are today: those that were merged are one item, led by the first."""

    def __init__(self, connection: Connection, draft: Briefing) -> None:
        self._connection, self._draft = connection, draft
        written = [Subject(pick.kind, pick.id) for pick in draft.picks]
        present = present_subjects(connection, written)
        self.items: dict[Subject, list[Pick]] = {}
        for subject, pick in zip(written, draft.picks, strict=True):
            self.items.setdefault(present[subject], []).append(pick)

    def heading(self, subject: Subject) -> str:
        return next((pick.heading for pick in self.items[subject] if pick.heading), "")

    def summary(self, subject: Subject) -> list[Span] | None:
        return next((p.summary for p in self.items[subject] if p.summary is not None), None)

    def dropped(self, subject: Subject) -> set[Span]:
        return {span for pick in self.items[subject] for span in pick.dropped}

    def quotes(self, subject: Subject) -> list[Span]:
        return list(dict.fromkeys(span for pick in self.items[subject] for span in pick.quotes))

    def find(self, asked: Subject) -> Subject:
        subject = present_subjects(self._connection, [asked])[asked]
        if subject not in self.items:
            raise InputError(f"That {asked.kind} is no longer in this briefing.")
        return subject

    def add(self, card: Card) -> Subject:
        subject = Subject(card.kind, card.id)
        if subject not in self.items:
            if len(self.items) >= MOST_ITEMS:
                raise InputError(f"A briefing has at most {MOST_ITEMS} items.")
            self.items[subject] = [Pick(card.kind, card.id, card.headline)]
        return subject

    def remove(self, subject: Subject) -> None:
        del self.items[subject]

    def shift(self, subject: Subject, steps: int) -> None:
        order = list(self.items)
        place = order.index(subject)
        order.insert(max(place + steps, 0), order.pop(place))
        self.items = {each: self.items[each] for each in order}

    def set_heading(self, subject: Subject, heading: str) -> None:
        for pick in self.items[subject]:
            pick.heading = one_line(heading)

    def set_summary(self, subject: Subject, spans: Sequence[Span]) -> None:
        if len(spans) > MOST_PASSAGES:
            raise InputError(f"A summary has at most {MOST_PASSAGES} sentences.")
        for pick in self.items[subject]:
            pick.summary = list(dict.fromkeys(spans))
            pick.dropped = [each for each in pick.dropped if each not in spans]

    def drop(self, subject: Subject, span: Span) -> None:
        """The sentence stays out of the item, wherever it would come up."""
        for pick in self.items[subject]:
            pick.dropped = list(dict.fromkeys([*pick.dropped, span]))
            pick.summary = pick.summary and [each for each in pick.summary if each != span]

    def restore(self, subject: Subject) -> None:
        for pick in self.items[subject]:
            pick.summary, pick.dropped = None, []

    def clip(self, span: Span) -> None:
        """It goes under its story's dossier or storyline. The dossier is added if need be."""
        check_span(self._connection, span)
        dossier = find_story(self._connection, "members", span.story).dossier
        if dossier is None:
            raise InputError("This story is in no dossier, so a briefing has no place for it.")
        card = find_card(self._connection, "members", "dossier", dossier)
        subject = Subject("storyline", card.storyline or 0)
        if subject not in self.items or Subject("dossier", card.id) in self.items:
            subject = self.add(card)
        if span not in (quotes := self.quotes(subject)):
            if len(quotes) >= MOST_PASSAGES:
                raise InputError(f"An item has at most {MOST_PASSAGES} quotes.")
            self.items[subject][0].quotes.append(span)

    def unclip(self, subject: Subject, span: Span) -> None:
        for pick in self.items[subject]:
            pick.quotes = [each for each in pick.quotes if each != span]

    def save(self) -> None:
        picks = [pick for picks in self.items.values() for pick in picks]
        set_picks(self._connection, self._draft.id, picks)
