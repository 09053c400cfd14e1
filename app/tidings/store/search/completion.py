"""Names and sources that complete what someone is typing."""

from dataclasses import dataclass

import numpy as np
from sqlalchemy import ColumnElement, Connection, select, true

from tidings.query.tree import Field, Filter
from tidings.query.words import name_key
from tidings.query.writing import filter_text
from tidings.store.audience import Audience
from tidings.store.bulk import among
from tidings.store.search.hits import find
from tidings.store.search.values import NAME_FIELDS, has_words, name_count, sources_meant
from tidings.store.tables.derived import names
from tidings.store.tables.received import sources

_SHOWN = 8
_SOURCES_AMONG_NAMES = 3


@dataclass(frozen=True)
class Completion:
    field: Field
    value: str
    stories: int
    filter: str


def complete(
    connection: Connection, typed: str, field: Field | None, audience: Audience
) -> list[Completion]:
    """Those with a word that begins as typed, the commonest first. No field: sources and names."""
    found: list[tuple[Field, str, int]] = []
    if field in (None, "source"):
        found += _sources(connection, typed, audience)[: _SHOWN if field else _SOURCES_AMONG_NAMES]
    if field in (None, *NAME_FIELDS):
        found += _names(connection, typed, field or "name", audience)
    return [Completion(*each, filter_text(*each[:2])) for each in found[:_SHOWN]]


def _names(
    connection: Connection, typed: str, field: Field, audience: Audience
) -> list[tuple[Field, str, int]]:
    key, count = name_key(typed), name_count(audience)
    of_type: ColumnElement[bool] = true() if field == "name" else names.c.type == field
    begins = has_words(key, prefix=True)
    query = select(names.c.type, names.c.text, count).where(begins, of_type, count > 0)
    rows = connection.execute(query.order_by(count.desc(), names.c.key).limit(_SHOWN))
    return [(kind, text, stories) for kind, text, stories in rows]


def _sources(
    connection: Connection, typed: str, audience: Audience
) -> list[tuple[Field, str, int]]:
    ids = sources_meant(connection, Filter("source", typed, prefix=True), audience)
    if not ids:
        return []
    counts = np.bincount(find(connection, None, audience).sources, minlength=max(ids) + 1)
    named = select(*sources.c["id", "name"]).where(among(connection, sources.c.id, ids))
    rows = sorted(connection.execute(named), key=lambda row: (-counts[row.id], row.name))
    return [("source", name, int(counts[each])) for each, name in rows if counts[each]]
