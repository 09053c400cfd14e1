"""Keeping the full-text index of each generation, on either database."""

from collections.abc import Collection, Sequence
from typing import Protocol

from sqlalchemy import Connection, Select

from tidings.model.analysis import IndexEntry
from tidings.query.patterns import indexed_language
from tidings.query.tree import Near, Words
from tidings.query.words import is_unspaced
from tidings.store.generation import LIVE, Generation
from tidings.store.search import fts5, tsvector
from tidings.store.search.arrays import Ints

IndexRow = tuple[int, str, IndexEntry]  # story id, the language in which it was stemmed, terms


class Engine(Protocol):
    """A database's own full-text search. Rows are (story id, language, title, text)."""

    def create(self, connection: Connection, name: str, /) -> None: ...

    def add(
        self, connection: Connection, name: str, rows: Sequence[tuple[int, str, str, str]], /
    ) -> None: ...

    def remove(self, connection: Connection, name: str, story_ids: Collection[int], /) -> None: ...

    def indexed(self, name: str, /) -> Select[int]: ...

    def having(self, name: str, leaves: Sequence[Words | Near], /) -> Select[int]:
        """The stories that match all of the leaves; one may be listed more than once."""

    def listed(
        self, connection: Connection, name: str, leaf: Words | Near, first: int, last: int, /
    ) -> Ints:
        """Those from `first` to `last` that match the leaf: each once, ascending."""

    def scores(
        self, connection: Connection, name: str, words: Sequence[Words], ids: Collection[int], /
    ) -> dict[int, float]:
        """How much these stories are about the words; one that has none of them is left out."""


def engine(connection: Connection) -> Engine:
    return fts5 if connection.dialect.name == "sqlite" else tsvector


def index_name(generation: Generation) -> str:
    return f"{generation.prefix}search_index"


def create_index(connection: Connection, generation: Generation) -> None:
    """Adds only what is missing."""
    engine(connection).create(connection, index_name(generation))


def drop_index(connection: Connection, generation: Generation) -> None:
    connection.exec_driver_sql(f"DROP TABLE IF EXISTS {index_name(generation)}")


def rename_index(connection: Connection, old: Generation, new: Generation) -> None:
    connection.exec_driver_sql(f"ALTER TABLE {index_name(old)} RENAME TO {index_name(new)}")


def add_to_index(connection: Connection, generation: Generation, rows: Sequence[IndexRow]) -> None:
    """Add stories that are not in the index: remove an edited story first."""
    prepared = sorted(
        (story_id, indexed_language(language), _completed(entry.title), _completed(entry.text))
        for story_id, language, entry in rows
    )
    if prepared:
        engine(connection).add(connection, index_name(generation), prepared)


def remove_from_index(
    connection: Connection, generation: Generation, story_ids: Collection[int]
) -> None:
    if story_ids:
        engine(connection).remove(connection, index_name(generation), story_ids)


def indexed_ids(connection: Connection) -> set[int]:
    return set(connection.scalars(engine(connection).indexed(index_name(LIVE))))


def _completed(terms: str) -> str:
    """A single character is found as the start of a pair, so those that start none are added."""
    if terms.isascii():
        return terms
    pairs = [term for term in set(terms.split()) if len(term) == 2 and is_unspaced(term)]
    return " ".join([terms, *sorted({pair[1] for pair in pairs} - {pair[0] for pair in pairs})])
