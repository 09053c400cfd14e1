"""A parsed query. `None` stands for the empty query, which every story matches."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Literal

Field = Literal[
    "source",
    "author",
    "section",
    "tag",
    "person",
    "org",
    "place",
    "name",
    "keyword",
    "topic",
    "medium",
    "kind",
    "lang",
    "url",
]


@dataclass(frozen=True)
class Words:
    """One folded word, or several in a row."""

    words: tuple[str, ...]
    prefix: bool = False
    title_only: bool = False


@dataclass(frozen=True)
class Near:
    """At most `distance` words apart, in either order."""

    left: Words
    right: Words
    distance: int
    title_only: bool = False


@dataclass(frozen=True)
class Filter:
    field: Field
    value: str
    whole: bool = False  # written in quotes: the whole name rather than some of its words
    prefix: bool = False


@dataclass(frozen=True)
class Within:
    group: Literal["dossier", "storyline"]
    id: int


@dataclass(frozen=True)
class Days:
    """Published on these days, both included. An undated story never is."""

    first: date | None = None
    last: date | None = None

    @property
    def ordinals(self) -> tuple[int, int]:
        return (self.first or date.min).toordinal(), (self.last or date.max).toordinal()


@dataclass(frozen=True)
class And:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Or:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Not:
    part: "Node"


Node = Words | Near | Filter | Within | Days | And | Or | Not
Query = Node | None
NOTHING = Or(())


def all_of(*queries: Query) -> Query:
    parts = tuple(dict.fromkeys(part for query in queries for part in conjuncts(query)))
    return And(parts) if len(parts) > 1 else next(iter(parts), None)


def any_of(*queries: Query) -> Query:
    """Empty queries are left out."""
    parts = tuple(dict.fromkeys(query for query in queries if query))
    return Or(parts) if len(parts) > 1 else next(iter(parts), None)


def between(first: date | None, last: date | None) -> Query:
    return Days(first, last) if first or last else None


def conjuncts(query: Query) -> tuple[Node, ...]:
    """The conditions that must all hold."""
    if query is None:
        return ()
    return query.parts if isinstance(query, And) else (query,)


def split_text(query: Query) -> tuple[list[Words | Near], list[Node]]:
    """Of the conditions that must all hold, those that the index answers, and the others."""
    parts = conjuncts(query)
    text = [part for part in parts if isinstance(part, Words | Near)]
    return text, [part for part in parts if not isinstance(part, Words | Near)]


def sought(query: Query) -> Iterator[Words | Near | Filter]:
    """What the query looks for, as opposed to what it rules out."""
    match query:
        case Words() | Near() | Filter():
            yield query
        case And(parts) | Or(parts):
            for part in parts:
                yield from sought(part)
