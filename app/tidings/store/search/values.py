"""Which stored sources, names, topics and so on a filter means.

All compare by `name_key`, so case, accents and punctuation never matter. A value in quotes means
the one with that whole name if there is one; otherwise it means all that contain its words.
"""

from collections.abc import Callable, Collection, Hashable, Iterable
from functools import lru_cache
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from sqlalchemy import (
    ColumnElement,
    Connection,
    Engine,
    Select,
    exists,
    func,
    literal,
    select,
    true,
)

from tidings.model.story import UNKNOWN_SOURCE
from tidings.query.tree import Filter
from tidings.query.words import name_key
from tidings.store import counters
from tidings.store.audience import Audience, visible
from tidings.store.lookups import KeyedQuery, Lookup
from tidings.store.search.arrays import tally, text_of
from tidings.store.search.mirror import current_revision, preloads
from tidings.store.search.mirrored import LABELS, Label
from tidings.store.search.sieves import NAMES
from tidings.store.tables.derived import TOPIC_SEPARATOR, names
from tidings.store.tables.received import source_spellings, sources, stories

T = TypeVar("T")
Keyed = list[tuple[str, T]]  # a key between spaces, and what it stands for

NAME_FIELDS = ("person", "org", "place", "name")
_COMMON_SHARE = 0.02  # of all stories

_remembered: WeakKeyDictionary[Engine, dict[Hashable, tuple[Hashable, Any]]] = WeakKeyDictionary()


def keyed(pairs: Iterable[tuple[str, T]]) -> Keyed[T]:
    return [(_padded_key(text), value) for text, value in pairs]


def meant(wanted: Filter, candidates: Keyed[T]) -> set[T]:
    having, key = _containing(wanted, candidates), _padded_key(wanted.value)
    if wanted.whole and not wanted.prefix and (same := {v for k, v in having if k == key}):
        return same
    return {value for _, value in having}


def listed(connection: Connection, field: Label, audience: Audience) -> Keyed[str]:
    """Every value that the field has."""

    def read() -> Keyed[str]:
        codes, _ = tally(LABELS[field, audience].everything(connection)["label"])
        return keyed((text, text) for text in map(text_of, codes.tolist()))

    return _remember(connection, (field, audience), current_revision(connection), read)


def sources_meant(connection: Connection, wanted: Filter, audience: Audience) -> set[int]:
    if wanted.field == "kind":
        kinds = select(*sources.c["kind", "id"]).where(sources.c.kind.is_not(None))
        return meant(wanted, keyed(connection.execute(kinds)))
    having = _containing(wanted, _spellings(connection))
    if not wanted.whole:
        return {each for _, each in having}
    # A source that this audience knows nothing of must not take the place of those that it does.
    known = dict(_sources_seen(connection, {each for _, each in having}, audience))
    ids = meant(wanted, [(key, each) for key, each in having if each in known])
    # Two sources can have one key, and a link means one of them.
    return {each for each in ids if known[each] == wanted.value} or ids


def topics_meant(connection: Connection, wanted: Filter, audience: Audience) -> set[str]:
    paths = listed(connection, "topic", audience)
    if wanted.whole and any(path == wanted.value for _, path in paths):
        return {wanted.value}
    labels = keyed((path.rpartition(TOPIC_SEPARATOR)[2], path) for _, path in paths)
    return meant(wanted, labels) or meant(wanted, paths)


def name_count(audience: Audience) -> ColumnElement[int]:
    return names.c.stories if audience == "members" else names.c.public_stories


def names_meant(
    connection: Connection,
    wanted: Filter,
    audience: Audience,
    candidates: Select[int] | None = None,
) -> list[int]:
    """As `meant`, but in SQL, since there are too many names to keep.

    If the ids of `candidates` are all that matter, the other names are not searched for its words.
    """
    key = name_key(wanted.value)
    typed = true() if wanted.field == "name" else names.c.type == wanted.field
    known = select(names.c.id).where(typed, name_count(audience) > 0)
    if wanted.whole and not wanted.prefix:
        same = list(connection.scalars(known.where(names.c.key == key)))
        if same:
            return same
    if candidates is not None:
        known = known.where(names.c.id.in_(candidates))
    return (
        list(connection.scalars(known.where(has_words(connection, key, wanted.prefix))))
        if key
        else []
    )


def are_common(connection: Connection, name_ids: Collection[int]) -> bool:
    """Whether all mentions are passed over in memory sooner than these are read."""
    mentioned = sum(stories for (stories,) in _name_counts(connection, name_ids))
    return bool(mentioned > _COMMON_SHARE * counters.current(connection, "story"))


@Lookup
def _name_counts() -> KeyedQuery:
    return names.c.id, select(names.c.stories)


def has_words(connection: Connection, key: str, prefix: bool) -> ColumnElement[bool]:
    """The names with these words. The first test is the cheap one."""
    words = f" {key}" if prefix else f" {key} "
    likely = NAMES.passing(connection, words)
    return (names.c.key.contains(key) if likely is None else likely) & spaced_key().contains(words)


def spaced_key() -> ColumnElement[str]:
    return literal(" ") + names.c.key + " "


@lru_cache(maxsize=100_000)
def _padded_key(text: str) -> str:
    return f" {name_key(text) or text} "


def _containing(wanted: Filter, candidates: Keyed[T]) -> Keyed[T]:
    key = _padded_key(wanted.value)
    words = key[:-1] if wanted.prefix else key
    return [each for each in candidates if words in each[0]]


def _spellings(connection: Connection) -> Keyed[int]:
    """Spellings are only ever added, or given away by a source that ends. Few revisions do that."""
    table = source_spellings
    spellings = select(func.count()).select_from(table).scalar_subquery()
    totals = select(spellings, func.count(), func.sum(sources.c.id))
    version = _remember(
        connection, "totals", current_revision(connection), lambda: connection.execute(totals).one()
    )
    spelled = select(*table.c["spelling", "source_id"])
    nameless = select(*sources.c["name", "id"]).where(sources.c.name == UNKNOWN_SOURCE)
    both = spelled.union_all(nameless)
    return _remember(connection, "sources", version, lambda: keyed(connection.execute(both).all()))


preloads.append(_spellings)


@Lookup
def _sources_seen(audience: Audience) -> KeyedQuery:
    seen = exists().where(stories.c.source_id == sources.c.id, visible(stories, audience))
    return sources.c.id, select(*sources.c["id", "name"]).where(seen)


def _remember(connection: Connection, key: Hashable, version: Hashable, read: Callable[[], T]) -> T:
    known = _remembered.setdefault(connection.engine, {})
    entry: tuple[Hashable, T] | None = known.get(key)
    if entry is None or entry[0] != version:
        entry = known[key] = version, read()
    return entry[1]
