"""Which stored sources, names, topics and so on a filter means.

All compare by `name_key`, so case, accents and punctuation never matter. A value in quotes means
the one with that whole name if there is one; otherwise it means all that contain its words.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Literal, TypeVar

from sqlalchemy import ColumnElement, Connection, exists, literal, select, true

from tidings.query.tree import Filter
from tidings.query.words import name_key
from tidings.store.audience import Audience, visible
from tidings.store.search.arrays import tally, text_of
from tidings.store.search.mirrored import LABELS, Label
from tidings.store.search.remembering import remembered
from tidings.store.tables.derived import TOPIC_SEPARATOR, names
from tidings.store.tables.received import source_spellings, sources, stories

T = TypeVar("T")
Keyed = list[tuple[str, T]]  # a key between spaces, and what it stands for
Listed = Label | Literal["source"]

NAME_FIELDS = ("person", "org", "place", "name")


def keyed(pairs: Iterable[tuple[str, T]]) -> Keyed[T]:
    return [(_padded_key(text), value) for text, value in pairs]


def meant(wanted: Filter, candidates: Keyed[T]) -> set[T]:
    key = _padded_key(wanted.value)
    if wanted.whole and not wanted.prefix and (same := {v for k, v in candidates if k == key}):
        return same
    words = key[:-1] if wanted.prefix else key
    return {value for each, value in candidates if words in each}


def listed(connection: Connection, field: Listed, audience: Audience) -> Keyed[Any]:
    """Every value that the field has, read once for each revision."""
    key = "listed", field, audience
    return remembered(connection, key, lambda: keyed(_read(connection, field, audience)))


def sources_meant(connection: Connection, wanted: Filter, audience: Audience) -> set[int]:
    if wanted.field == "kind":
        kinds = select(*sources.c["kind", "id"]).where(sources.c.kind.is_not(None))
        return meant(wanted, keyed(connection.execute(kinds)))
    ids: set[int] = meant(wanted, listed(connection, "source", audience))
    if wanted.whole and len(ids) > 1:  # two sources can have one key, and a link means one of them
        as_written = select(sources.c.id).where(sources.c.name == wanted.value)
        return ids.intersection(connection.scalars(as_written)) or ids
    return ids


def topics_meant(connection: Connection, wanted: Filter, audience: Audience) -> set[str]:
    paths = listed(connection, "topic", audience)
    if wanted.whole and any(path == wanted.value for _, path in paths):
        return {wanted.value}
    labels = keyed((path.rpartition(TOPIC_SEPARATOR)[2], path) for _, path in paths)
    return meant(wanted, labels) or meant(wanted, paths)


def name_count(audience: Audience) -> ColumnElement[int]:
    return names.c.stories if audience == "members" else names.c.public_stories


def names_meant(connection: Connection, wanted: Filter, audience: Audience) -> list[int]:
    """As `meant`, but in SQL, since there are too many names to keep."""
    key = name_key(wanted.value)
    typed = true() if wanted.field == "name" else names.c.type == wanted.field
    known = select(names.c.id).where(typed, name_count(audience) > 0)
    if wanted.whole and not wanted.prefix:
        same = list(connection.scalars(known.where(names.c.key == key)))
        if same:
            return same
    return list(connection.scalars(known.where(has_words(key, wanted.prefix)))) if key else []


def has_words(key: str, prefix: bool) -> ColumnElement[bool]:
    """The names with these words. The first test is the cheap one."""
    padded = literal(" ") + names.c.key + " "
    return names.c.key.contains(key) & padded.contains(f" {key}" if prefix else f" {key} ")


@lru_cache(maxsize=100_000)
def _padded_key(text: str) -> str:
    return f" {name_key(text) or text} "


def _read(connection: Connection, field: Listed, audience: Audience) -> Iterable[tuple[str, Any]]:
    if field != "source":
        codes, _ = tally(LABELS[field, audience].everything(connection)["label"])
        return ((text, text) for text in map(text_of, codes.tolist()))
    seen = exists().where(stories.c.source_id == sources.c.id, visible(stories, audience))
    named = connection.execute(select(*sources.c["id", "name"]).where(seen)).all()
    spelled = connection.execute(select(*source_spellings.c["spelling", "source_id"])).all()
    known = {each for each, _ in named}
    others = ((text, each) for text, each in spelled if each in known)
    return {*((name.casefold(), each) for each, name in named), *others}
