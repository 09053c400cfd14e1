"""The index on SQLite.

A story is stemmed in its own language, so a query is too: each row carries a mark of its language.
Otherwise `news`, whose German stem is `new`, would find every English story with `new`.
"""

from collections.abc import Collection, Sequence
from functools import cache

from sqlalchemy import Connection, Float, Integer, Select, bindparam, column, func, select, table
from sqlalchemy.sql.expression import TableClause

from tidings.query.patterns import Pair, Pattern, Phrase, by_pattern, every_phrase
from tidings.query.tree import Near, Words
from tidings.store.bulk import among
from tidings.store.lookups import KeyedQuery, Lookup
from tidings.store.search.arrays import Ints, distinct, integers

_TITLE_WEIGHT = 4.0
_BUFFER_BYTES = 64 << 20  # a whole batch becomes one segment, which saves most merging


def create(connection: Connection, name: str) -> None:
    if connection.dialect.has_table(connection, name):
        return
    connection.exec_driver_sql(
        f"CREATE VIRTUAL TABLE {name} USING fts5"
        "(language, title, text, tokenize = \"ascii tokenchars '_'\")"
    )
    connection.exec_driver_sql(
        f"INSERT INTO {name} ({name}, rank) VALUES ('hashsize', ?), ('automerge', 8)",
        (_BUFFER_BYTES,),
    )


def add(connection: Connection, name: str, rows: Sequence[tuple[int, str, str, str]]) -> None:
    insert = f"INSERT INTO {name} (rowid, language, title, text) VALUES (?, '_' || ?, ?, ?)"
    connection.exec_driver_sql(insert, list(rows))


def remove(connection: Connection, name: str, story_ids: Collection[int]) -> None:
    index = _table(name)
    connection.execute(index.delete().where(among(connection, index.c.rowid, story_ids)))


def indexed(name: str) -> Select[int]:
    return select(_table(name).c.rowid)


def having(name: str, leaves: Sequence[Words | Near]) -> Select[int]:
    index = _table(name)
    return select(index.c.rowid).where(index.c[name].match(_expression(leaves)))


def listed(connection: Connection, name: str, leaf: Words | Near, first: int, last: int) -> Ints:
    joined = f"SELECT group_concat(rowid) FROM {name}(?) WHERE rowid BETWEEN ? AND ?"
    found = connection.exec_driver_sql(joined, (_expression([leaf]), first, last))
    return distinct(integers(found.scalar()))


def scores(
    connection: Connection, name: str, words: Sequence[Words], ids: Collection[int]
) -> dict[int, float]:
    any_form = " OR ".join(sorted(set(map(_phrase, every_phrase(words)))))
    return dict(_scored(connection, ids, name, words=any_form))


@Lookup
def _scored(name: str) -> KeyedQuery:
    index = _table(name)
    score = -func.bm25(index.c[name], 0.0, _TITLE_WEIGHT, 1.0, type_=Float)
    matching = select(index.c.rowid, score).where(index.c[name].match(bindparam("words")))
    return index.c.rowid + 0, matching  # or else SQLite runs the whole match again for every id


@cache
def _table(name: str) -> TableClause:
    return table(name, column("rowid", Integer), column(name))


def _expression(leaves: Sequence[Words | Near]) -> str:
    marks = {
        " AND ".join(map(_pattern, patterns)): [f'"_{language}"' for language in languages]
        for patterns, languages in by_pattern(leaves).items()
    }
    # English is reached by ruling out the rest, which spares reading its very long list of marks.
    english, *others = marks
    ruled_out = "".join(f" NOT {mark}" for wanted in others for mark in marks[wanted])
    marked = (f"(({' OR '.join(marks[wanted])}) AND {wanted})" for wanted in others)
    return " OR ".join([f"(({english}){ruled_out})", *marked])


def _pattern(wanted: Pattern) -> str:
    alternatives = " OR ".join(
        f"NEAR({_phrase(each.left)} {_phrase(each.right)}, {each.distance})"
        if isinstance(each, Pair)
        else _phrase(each)
        for each in wanted.alternatives
    )
    return f"(title : ({alternatives}))" if wanted.title_only else f"({alternatives})"


def _phrase(phrase: Phrase) -> str:
    return f'"{" ".join(phrase.terms)}"{"*" if phrase.prefix else ""}'
