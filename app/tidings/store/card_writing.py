"""Writing what pages show of dossiers and storylines."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from sqlalchemy import Connection, Table, func, select

from tidings.model.card import Card
from tidings.model.labels import Labels
from tidings.store.bulk import among, insert_rows
from tidings.store.codec import pack, unpack_labels, unpack_tally
from tidings.store.generation import Generation
from tidings.store.tables.base import Group
from tidings.store.tables.corrections import renames
from tidings.store.tables.derived import (
    CARD_TABLES,
    TOPIC_SEPARATOR,
    dossier_topics,
    storyline_tallies,
)
from tidings.store.tables.received import is_current_version, stories, versions

_STAND_IN_LENGTH = 100


def card_table(generation: Generation, group: Group) -> Table:
    return generation[CARD_TABLES[group]]


def stored_labels(
    connection: Connection, generation: Generation, group: Group, ids: Collection[int]
) -> dict[tuple[int, bool], Labels]:
    """By id and by whether visitors may see them."""
    table = card_table(generation, group)
    query = select(*table.c["id", "for_visitors", "labels"]).where(table.c.labels.is_not(None))
    rows = connection.execute(query.where(among(connection, table.c.id, ids)))
    return {(group_id, public): unpack_labels(packed) for group_id, public, packed in rows}


def tallied_storylines(
    connection: Connection, generation: Generation, ids: Collection[int]
) -> dict[int, list[Card]]:
    """The cards of those that the worker wrote last, with the members' card first."""
    table = generation[storyline_tallies]
    query = select(table).where(among(connection, table.c.id, ids))
    labels = stored_labels(connection, generation, "storyline", ids)
    cards = defaultdict(list)
    for line, members, visitors, packed in connection.execute(query.order_by(table.c.for_visitors)):
        tally, sample = unpack_tally(packed)
        cards[line].append(Card(members, visitors, tally, [], labels.get((line, visitors)), sample))
    return cards


def write_cards(
    connection: Connection, generation: Generation, group: Group, cards: Mapping[int, list[Card]]
) -> None:
    """Replace every card of these ids. An id without a card is gone."""

    def replace(table: Table, rows: Iterable[tuple[Any, ...]]) -> None:
        connection.execute(table.delete().where(among(connection, table.c[0], cards)))
        insert_rows(connection, table, rows)

    listed = [(group_id, card) for group_id in sorted(cards) for card in cards[group_id]]
    chosen: dict[int, str] = {}
    if group == "dossier":
        renamed = select(renames).where(among(connection, renames.c.dossier_id, cards))
        chosen = dict(connection.execute(renamed).all())
        replace(generation[dossier_topics], (row for each in listed for row in _topic_rows(*each)))
    else:
        tallies = (
            (line, card.for_members, card.for_visitors, pack((card.tally, card.labelled_from)))
            for line, card in listed
            if all(each.labelled_from for each in cards[line])
        )
        replace(generation[storyline_tallies], tallies)
    unlabelled = [card.reports[0].story_id for _, card in listed if not card.labels]
    openings = _openings(connection, unlabelled)
    rows = [_card_row(each, card, chosen.get(each), openings) for each, card in listed]
    replace(card_table(generation, group), rows)


def _card_row(
    group_id: int, card: Card, chosen: str | None, openings: Mapping[int, str]
) -> tuple[Any, ...]:
    tally, span, labels = card.tally, card.tally.span, card.labels
    # An analyst may have taken the words from a private story.
    own = chosen if card.for_members else None
    return (
        group_id,
        card.for_members,
        card.for_visitors,
        span.first_day,
        span.last_day,
        span.first,
        span.last,
        tally.size,
        tally.reports,
        len(tally.sources),
        own or (labels.headline.text if labels else openings[card.reports[0].story_id]),
        "\n".join(["", *(labels.keywords if labels else ()), ""]).casefold(),
        labels and pack(labels),
    )


def _topic_rows(dossier_id: int, card: Card) -> list[tuple[Any, ...]]:
    paths = card.labels.topics if card.labels else ()
    above = {
        TOPIC_SEPARATOR.join(path[: depth + 1]) for path in paths for depth in range(len(path))
    }
    return [(dossier_id, topic, card.for_members, card.for_visitors) for topic in sorted(above)]


def _openings(connection: Connection, story_ids: Collection[int]) -> dict[int, str]:
    """They stand in for headlines until the worker has chosen those."""
    start = func.substr(versions.c.text, 1, _STAND_IN_LENGTH)
    query = select(stories.c.id, versions.c.title, start).where(is_current_version)
    rows = connection.execute(query.where(among(connection, stories.c.id, story_ids)))
    return {story_id: " ".join((title or text).split()) for story_id, title, text in rows}
