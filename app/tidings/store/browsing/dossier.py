"""One dossier or storyline, and the dossiers around it."""

from dataclasses import dataclass
from datetime import date
from itertools import chain

from sqlalchemy import Connection, Text, bindparam, cast, select

from tidings.model.errors import NotFoundError
from tidings.store.audience import Audience, visible
from tidings.store.browsing.roll import (
    Entry,
    FirstReport,
    SourceCoverage,
    coverage_by_source,
    first_reports,
)
from tidings.store.bulk import among
from tidings.store.cards import Card, Quote, load_brief_cards, load_cards
from tidings.store.codec import unpack_labels
from tidings.store.lookups import KeyedQuery, Lookup
from tidings.store.redirects import dossier_of_dissolved, follow, follow_all
from tidings.store.search.arrays import fetch_columns
from tidings.store.tables.base import Group
from tidings.store.tables.derived import CARD_TABLES, dossier_cards, dossiers
from tidings.store.tables.received import sources, stories

_RELATED_SHOWN = 6
# Only the later of two dossiers knows that they are related, so those that follow are asked too.
_FOLLOWING_DAYS = 30


@dataclass(frozen=True)
class ChronologyDay:
    day: date
    sentences: list[Quote]


@dataclass(frozen=True)
class Dossier:
    """`storyline` and `related` have their labels and sizes, but no coverage."""

    card: Card
    chronology: list[ChronologyDay]
    quoted_sources: dict[int, str]  # by story, for the summary and the chronology
    first_reports: list[FirstReport]
    by_source: list[SourceCoverage]
    storyline: Card | None
    related: list[Card]


def find_card(connection: Connection, audience: Audience, kind: Group, wanted: int) -> Card:
    """Another one if `wanted` was merged, and a dossier if a storyline has only that left."""
    present = follow(connection, kind, wanted)
    cards = load_cards(connection, audience, kind, [present])
    if not cards and kind == "storyline":
        left = follow(connection, "dossier", dossier_of_dissolved(connection, present) or 0)
        cards = load_cards(connection, audience, "dossier", [left])
    if not cards:
        raise NotFoundError(f"There is no {kind} {wanted}.")
    return cards[0]


def describe_dossier(
    connection: Connection, audience: Audience, card: Card, roll: list[Entry]
) -> Dossier:
    above = load_brief_cards(connection, audience, "storyline", [card.storyline or 0])
    days = read_chronology(connection, audience, card)
    quoted = {each.story for each in chain(card.summary, *(day.sentences for day in days))}
    named = select(stories.c.id, sources.c.name).join_from(stories, sources)
    return Dossier(
        card,
        days,
        dict(connection.execute(named.where(among(connection, stories.c.id, quoted))).all()),
        first_reports(connection, roll),
        coverage_by_source(connection, roll),
        # To a visitor, a storyline whose other dossiers are private is no storyline.
        next((each for each in above if each.size > card.size), None),
        _related(connection, audience, card),
    )


def read_chronology(connection: Connection, audience: Audience, card: Card) -> list[ChronologyDay]:
    table = CARD_TABLES[card.kind]
    wanted = select(table.c.labels).where(table.c.id == card.id, visible(table, audience))
    packed = connection.scalar(wanted)
    return [
        ChronologyDay(date.fromordinal(entry.day), [Quote.of(each) for each in entry.sentences])
        for entry in (unpack_labels(packed).chronology if packed and card.first else ())
    ]


def _related(connection: Connection, audience: Audience, card: Card) -> list[Card]:
    asked = select(*dossiers.c["last_window_day", "related"]).where(dossiers.c.id == card.id)
    last, related = connection.execute(asked).one()
    cards = dossier_cards.c
    following = select(cards.id, cards.last_day).where(
        cards.last_day.between(last, last + _FOLLOWING_DAYS),
        cards.reports > 1,
        visible(dossier_cards, audience),
    )
    ends = dict(zip(*(each.tolist() for each in fetch_columns(connection, following)), strict=True))
    likely = _mentioning(connection, ends, digits=str(card.id))
    later = sorted((each for each, others in likely if card.id in others), key=ends.__getitem__)
    ids = dict.fromkeys([*follow_all(connection, "dossier", related).values(), *later])
    ids.pop(card.id, None)
    tried = list(ids)[: 2 * _RELATED_SHOWN]  # some will be gone or private
    return load_brief_cards(connection, audience, "dossier", tried)[:_RELATED_SHOWN]


@Lookup
def _mentioning() -> KeyedQuery:
    """The test of their text spares parsing the lists of all the others."""
    has_digits = cast(dossiers.c.related, Text).contains(bindparam("digits"))
    return dossiers.c.id, select(*dossiers.c["id", "related"]).where(has_digits)
