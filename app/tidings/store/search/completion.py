"""Names and sources that complete what someone is typing."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, select, true

from tidings.query.tree import Field, Filter
from tidings.query.words import name_key
from tidings.query.writing import filter_text
from tidings.store.audience import Audience
from tidings.store.search.arrays import codes_of, commonest, is_among, tally
from tidings.store.search.facets import source_names, top
from tidings.store.search.hits import find
from tidings.store.search.values import (
    NAME_FIELDS,
    has_words,
    name_count,
    sources_meant,
    spaced_key,
)
from tidings.store.tables.derived import COMMON_NAME, IS_COMMON_NAME, names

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
    query = select(names.c.type, names.c.text, count).where(of_type)
    query = query.order_by(count.desc(), names.c.key).limit(_SHOWN)
    begins = spaced_key().contains(f" {key}")
    rows = connection.execute(query.where(IS_COMMON_NAME, count >= COMMON_NAME, begins)).all()
    if len(rows) < _SHOWN:
        begins = has_words(connection, key, prefix=True) if key else true()
        rows = connection.execute(query.where(begins, count > 0)).all()
    return [(kind, text, stories) for kind, text, stories in rows]


def _sources(
    connection: Connection, typed: str, audience: Audience
) -> list[tuple[Field, str, int]]:
    ids, counts = tally(find(connection, None, audience).sources)
    if typed:
        meant = sources_meant(connection, Filter("source", typed, prefix=True), audience)
        begins = is_among(ids, codes_of(meant))
        ids, counts = ids[begins], counts[begins]
    most = commonest(ids, counts, _SHOWN)
    named = {name: most[each] for each, name in source_names(connection, most).items()}
    return [("source", name, stories) for name, stories in top(named)]
