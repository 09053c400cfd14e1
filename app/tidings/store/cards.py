"""What a list shows of a dossier or storyline."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, cast, get_args

import numpy as np
from sqlalchemy import Connection, Row, select

from tidings.model.analysis import NameType
from tidings.model.labels import Citation
from tidings.model.period import DayCounts
from tidings.model.story import Medium
from tidings.store.audience import Audience, visible
from tidings.store.bursts import bursty_features
from tidings.store.codec import unpack_labels
from tidings.store.lookups import KeyedQuery, Lookup
from tidings.store.mentions import name_id
from tidings.store.search.arrays import Ints, looked_up, text_of
from tidings.store.search.hits import UNDATED, stories_of_dossiers
from tidings.store.search.mirrored import STORYLINES
from tidings.store.tables.base import Group
from tidings.store.tables.derived import CARD_TABLES, dossiers


@dataclass(frozen=True)
class NameCount:
    id: int
    text: str
    type: NameType
    count: int


@dataclass(frozen=True)
class Quote:
    """Characters `start` to `end` of one version of a story's text, or of its title."""

    text: str
    story: int
    version: int
    start: int
    end: int
    in_title: bool

    @classmethod
    def of(cls, cited: Citation) -> "Quote":
        return cls(cited.text, cited.story, cited.version, cited.start, cited.end, cited.in_title)


@dataclass
class Card:
    """A dossier or storyline. `reports` counts its stories without the copies."""

    kind: Group
    id: int
    headline: str
    first: date | None
    last: date | None
    size: int
    reports: int
    sources: int
    storyline: int | None = None
    headline_source: Quote | None = None  # None if an analyst wrote the headline
    summary: list[Quote] = field(default_factory=list)
    names: list[NameCount] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)
    topics: list[list[str]] = field(default_factory=list)
    bursty_features: list[str] = field(default_factory=list)
    media: list[Medium] = field(default_factory=list)
    coverage: DayCounts = field(default_factory=dict)

    @property
    def path(self) -> str:
        return f"/{self.kind}s/{self.id}"


def load_cards(
    connection: Connection, audience: Audience, kind: Group, ids: Sequence[int]
) -> list[Card]:
    """In the order of `ids`, without those that are gone or hidden from this audience."""
    cards = {card.id: card for card in load_brief_cards(connection, audience, kind, ids)}
    if cards:
        _add_coverage(connection, audience, kind, cards)
    if cards and kind == "dossier":
        for each, features in bursty_features(connection, audience, cards).items():
            cards[each].bursty_features = features
    return list(cards.values())


def load_brief_cards(
    connection: Connection, audience: Audience, kind: Group, ids: Sequence[int]
) -> list[Card]:
    """Without `coverage`, `media` and `bursty_features`, which take a look at every story."""
    cards = {row.id: _card(kind, row) for row in _card_rows(connection, ids, kind, audience)}
    return [cards[each] for each in ids if each in cards]


def load_mixed_cards(
    connection: Connection, audience: Audience, keys: Collection[tuple[Group, int]]
) -> list[Card]:
    ids: dict[Group, list[int]] = defaultdict(list)
    for kind, each in keys:
        ids[kind].append(each)
    cards = {
        (kind, card.id): card
        for kind in ids
        for card in load_cards(connection, audience, kind, ids[kind])
    }
    return [cards[key] for key in keys if key in cards]


@Lookup
def _card_rows(kind: Group, audience: Audience) -> KeyedQuery:
    table = CARD_TABLES[kind]
    wanted = select(table).where(visible(table, audience))
    if kind == "dossier":
        above = select(dossiers.c.storyline_id).where(dossiers.c.id == table.c.id)
        wanted = wanted.add_columns(above.scalar_subquery().label("storyline"))
    return table.c.id, wanted


def _card(kind: Group, row: Row[*tuple[Any, ...]]) -> Card:
    first, last = (day and date.fromordinal(day) for day in (row.first_day, row.last_day))
    card = Card(kind, row.id, row.headline, first, last, row.size, row.reports, row.sources)
    card.storyline = row.storyline if kind == "dossier" else None
    if row.labels:
        labels = unpack_labels(row.labels)
        if labels.headline.text == row.headline:
            card.headline_source = Quote.of(labels.headline)
        card.summary = [Quote.of(sentence) for sentence in labels.summary]
        card.names = [NameCount(name_id(n.text), n.text, n.type, n.count) for n in labels.names]
        card.keywords, card.topics = labels.keywords, labels.topics
    return card


def _add_coverage(
    connection: Connection, audience: Audience, kind: Group, cards: dict[int, Card]
) -> None:
    if kind == "dossier":
        hits = stories_of_dossiers(connection, audience, cards)
        owners = hits.dossiers
    else:
        members, storylines = STORYLINES.rows_where(connection, "storyline_id", cards)
        hits = stories_of_dossiers(connection, audience, members.tolist())
        owners = looked_up(hits.dossiers, members, storylines)
    for each, medium, _ in _pairs(owners, hits.media):
        cards[each].media.append(cast(Medium, text_of(medium)))
    for card in cards.values():
        card.media.sort(key=get_args(Medium).index)
    for each, day, count in _pairs(owners, hits.days):
        if day != UNDATED:
            cards[each].coverage[date.fromordinal(day)] = count


def _pairs(owners: Ints, values: Ints) -> Iterator[tuple[int, int, int]]:
    """Each owner and value that occur together, ascending, and how often they do."""
    span = values.max(initial=0) + 1
    pairs, counts = np.unique(owners * span + values, return_counts=True)
    return zip((pairs // span).tolist(), (pairs % span).tolist(), counts.tolist(), strict=True)
