"""Writing what pages show of dossiers and storylines."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, Table, func, select

from tidings.model.change import Labelled
from tidings.model.labels import Labels
from tidings.store.bulk import among, insert_rows
from tidings.store.codec import pack, unpack_labels
from tidings.store.generation import Generation
from tidings.store.tables.base import Group
from tidings.store.tables.corrections import renames
from tidings.store.tables.derived import (
    CARD_TABLES,
    TOPIC_SEPARATOR,
    dossier_topics,
    stale,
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


def unstale_sizes(
    connection: Connection, generation: Generation, group: Group, ids: Collection[int]
) -> dict[tuple[int, bool], int]:
    """Keyed like `stored_labels`, without the groups that a person has changed."""
    table, marks = card_table(generation, group), generation[stale]
    query = select(table.c.id, table.c.for_visitors, table.c.size).where(
        among(connection, table.c.id, ids),
        table.c.id.not_in(select(marks.c.id).where(marks.c.kind == group)),
    )
    return {(group_id, public): size for group_id, public, size in connection.execute(query)}


def write_cards(
    connection: Connection,
    generation: Generation,
    group: Group,
    ids: Collection[int],
    cards: Sequence[Labelled],
) -> None:
    """Replace every card of these ids. An id without a card is gone."""
    table = card_table(generation, group)
    connection.execute(table.delete().where(among(connection, table.c.id, ids)))
    chosen: dict[int, str] = {}
    if group == "dossier":
        renamed = select(renames).where(among(connection, renames.c.dossier_id, ids))
        chosen = dict(connection.execute(renamed).all())
        topics = generation[dossier_topics]
        connection.execute(topics.delete().where(among(connection, topics.c.dossier_id, ids)))
        insert_rows(connection, topics, (row for card in cards for row in _topic_rows(card)))
    rows = [_card_row(connection, card, chosen.get(card.id)) for card in cards]
    insert_rows(connection, table, rows)


def _card_row(connection: Connection, card: Labelled, chosen: str | None) -> tuple[Any, ...]:
    view, labels = card.view, card.labels
    dated = [seat for seat in view.seats if seat.day is not None]
    days = [seat.day for seat in dated if seat.day is not None]
    # An analyst may have taken the words from a private story.
    headline = (view.for_members and chosen) or (labels and labels.headline.text)
    return (
        card.id,
        view.for_members,
        view.for_visitors,
        min(days, default=None),
        max(days, default=None),
        (dated or view.seats)[0].published,
        (dated or view.seats)[-1].published,
        len(view.seats),
        len(view.reports()),
        len({seat.source_id for seat in view.seats}),
        headline or _opening(connection, view.seats[0].story_id),
        "\n".join(["", *(labels.keywords if labels else ()), ""]).casefold(),
        labels and pack(labels),
    )


def _topic_rows(card: Labelled) -> Iterator[tuple[Any, ...]]:
    paths = card.labels.topics if card.labels else ()
    above = {
        TOPIC_SEPARATOR.join(path[: depth + 1]) for path in paths for depth in range(len(path))
    }
    return (
        (card.id, topic, card.view.for_members, card.view.for_visitors) for topic in sorted(above)
    )


def _opening(connection: Connection, story_id: int) -> str:
    """Stands in for a headline until the worker has chosen one."""
    start = func.substr(versions.c.text, 1, _STAND_IN_LENGTH)
    query = select(versions.c.title, start).where(is_current_version, stories.c.id == story_id)
    title, text = connection.execute(query).one()
    return " ".join((title or text).split())
