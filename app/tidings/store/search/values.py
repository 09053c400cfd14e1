"""Which stored sources, names, topics and so on a filter means.

All compare by `name_key`, so case, accents and punctuation never matter. A value in quotes means
the one with that whole name if there is one; otherwise it means all that contain its words.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection, Select, exists, literal, select, true

from tidings.query.tree import Filter
from tidings.query.words import name_key
from tidings.store.audience import Audience, visible
from tidings.store.tables.derived import TOPIC_SEPARATOR, dossier_topics, names
from tidings.store.tables.received import source_spellings, sources, stories

T = TypeVar("T")
NAME_FIELDS = ("person", "org", "place", "name")

key_of = lru_cache(maxsize=100_000)(name_key)


def meant(wanted: Filter, candidates: Iterable[tuple[str, T]]) -> set[T]:
    """Of (text, value) pairs, the values whose text the filter means."""
    keyed = [(key_of(text) or text, value) for text, value in candidates]
    key = name_key(wanted.value) or wanted.value
    if wanted.whole and not wanted.prefix and (same := {v for k, v in keyed if k == key}):
        return same
    words = _spaced(wanted, key)
    return {value for each, value in keyed if words in f" {each} "}


def distinct_meant(
    connection: Connection, wanted: Filter, column: ColumnElement[Any], *where: ColumnElement[bool]
) -> set[str]:
    texts = connection.scalars(select(column).where(column.is_not(None), *where).distinct())
    return meant(wanted, ((text, text) for text in texts))


def known_source(audience: Audience) -> ColumnElement[bool]:
    return exists().where(stories.c.source_id == sources.c.id, visible(stories, audience))


def sources_meant(connection: Connection, wanted: Filter, audience: Audience) -> set[int]:
    def known(text: ColumnElement[Any]) -> Select[str, int]:
        return select(text, sources.c.id).where(text.is_not(None), known_source(audience))

    if wanted.field == "kind":
        return meant(wanted, connection.execute(known(sources.c.kind)))
    named = connection.execute(known(sources.c.name)).all()
    # Two sources can have one key, and a link to one of them means that one.
    if wanted.whole and (same := {id_ for name, id_ in named if name == wanted.value}):
        return same
    spelled = known(source_spellings.c.spelling).join_from(source_spellings, sources)
    return meant(wanted, [*named, *connection.execute(spelled)])


def name_count(audience: Audience) -> ColumnElement[int]:
    return names.c.stories if audience == "members" else names.c.public_stories


def names_meant(connection: Connection, wanted: Filter, audience: Audience) -> list[int]:
    key = name_key(wanted.value)
    typed = true() if wanted.field == "name" else names.c.type == wanted.field
    known = select(names.c.id).where(typed, name_count(audience) > 0)
    if wanted.whole and not wanted.prefix:
        same = list(connection.scalars(known.where(names.c.key == key)))
        if same:
            return same
    if not key:
        return []
    padded = literal(" ") + names.c.key + " "
    containing = known.where(names.c.key.contains(key), padded.contains(_spaced(wanted, key)))
    return list(connection.scalars(containing))


def topics_meant(connection: Connection, wanted: Filter, audience: Audience) -> set[str]:
    listed = select(dossier_topics.c.topic).where(visible(dossier_topics, audience)).distinct()
    paths = list(connection.scalars(listed))
    if wanted.whole and wanted.value in paths:
        return {wanted.value}
    labels = [(path.rpartition(TOPIC_SEPARATOR)[2], path) for path in paths]
    return meant(wanted, labels) or meant(wanted, ((path, path) for path in paths))


def _spaced(wanted: Filter, key: str) -> str:
    return f" {key}" if wanted.prefix else f" {key} "
