"""The index on PostgreSQL.

A tsvector forgets positions past 16,383, or past 255 for one term, and holds 1 MB at most. So a
story is a row for its title and a row for each overlapping part of its text.
"""

import operator
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache

from sqlalchemy import (
    Boolean,
    Connection,
    Float,
    Integer,
    Select,
    Text,
    case,
    cast,
    column,
    func,
    intersect,
    select,
    table,
    union_all,
)
from sqlalchemy.dialects.postgresql import TSQUERY, TSVECTOR
from sqlalchemy.sql.expression import TableClause

from tidings.query.limits import FARTHEST, LONGEST_PHRASE
from tidings.query.patterns import Pair, Pattern, Phrase, by_pattern, every_phrase
from tidings.query.tree import Near, Words
from tidings.store.bulk import among
from tidings.store.search.arrays import Ints, fetch_ids

_TITLE_WEIGHT = 2.0
_PART_TERMS = 3000  # of the longest kind, these still fit in 1 MB
_POSITIONS = [f":{at + 1}" for at in range(_PART_TERMS)]
_MOST_POSITIONS = 255
_OVERLAP = 2 * LONGEST_PHRASE + FARTHEST  # the longest match lies whole in one part
_BY_LOG_LENGTH = 1  # ts_rank's normalisation


def create(connection: Connection, name: str) -> None:
    # Unnamed indexes get names that are free, whatever an earlier rename has left behind.
    if not connection.dialect.has_table(connection, name):
        connection.exec_driver_sql(
            f"CREATE TABLE {name} (story_id integer NOT NULL, in_title boolean NOT NULL,"
            " language text NOT NULL, terms tsvector NOT NULL);"
            f"CREATE INDEX ON {name} (story_id);"
            f"CREATE INDEX ON {name} USING gin (terms)"
        )
    # Every search also asks which titles have its words. An older table lacks this index.
    partial = f"SELECT FROM pg_index WHERE indrelid = '{name}'::regclass AND indpred IS NOT NULL"
    if not connection.exec_driver_sql(f"SELECT EXISTS ({partial})").scalar():
        connection.exec_driver_sql(f"CREATE INDEX ON {name} USING gin (terms) WHERE in_title")


def add(connection: Connection, name: str, rows: Sequence[tuple[int, str, str, str]]) -> None:
    cursor = connection.connection.cursor()
    with cursor.copy(f"COPY {name} FROM STDIN") as copy:
        for story_id, language, title, text in rows:
            for in_title, terms in ((True, title), (False, text)):
                for part in _parts(terms.split()):
                    copy.write_row((story_id, in_title, language, part))


def remove(connection: Connection, name: str, story_ids: Collection[int]) -> None:
    index = _table(name)
    connection.execute(index.delete().where(among(connection, index.c.story_id, story_ids)))


def indexed(name: str) -> Select[int]:
    return select(_table(name).c.story_id)


def having(name: str, leaves: Sequence[Words | Near]) -> Select[int]:
    each = [_having_one(_table(name), leaf) for leaf in leaves]
    return each[0] if len(each) == 1 else select(intersect(*each).subquery().c.story_id)


def listed(connection: Connection, name: str, leaf: Words | Near, first: int, last: int) -> Ints:
    index = _table(name)
    # With less, PostgreSQL notes only the pages that match, and tests every row on them again.
    connection.exec_driver_sql("SET LOCAL work_mem = '128MB'")
    found = _having_one(index, leaf)
    return fetch_ids(connection, found.where(found.selected_columns[0].between(first, last)))


def scores(
    connection: Connection, name: str, words: Sequence[Words], ids: Collection[int]
) -> dict[int, float]:
    index = _table(name)
    any_form = set(map(_phrase, every_phrase(words)))
    wanted = cast(" | ".join(sorted(any_form)), TSQUERY)
    rank = func.ts_rank(index.c.terms, wanted, _BY_LOG_LENGTH, type_=Float)
    scored = (
        select(index.c.story_id, func.sum(rank * case((index.c.in_title, _TITLE_WEIGHT), else_=1)))
        .where(among(connection, index.c.story_id, ids))
        .group_by(index.c.story_id)
    )
    return {story_id: value for story_id, value in connection.execute(scored) if value}


@cache
def _table(name: str) -> TableClause:
    names = column("in_title", Boolean), column("language", Text), column("terms", TSVECTOR)
    return table(name, column("story_id", Integer), *names)


def _parts(terms: list[str]) -> Iterator[str]:
    """The terms as tsvector literals, in which PostgreSQL gathers each term's positions itself.

    Terms hold no spaces, colons, quotes or backslashes.
    """
    start = 0
    while True:
        part = _within_limits(terms[start : start + _PART_TERMS])
        yield " ".join(map(operator.add, part, _POSITIONS))
        if start + len(part) == len(terms):
            return
        start += len(part) - _OVERLAP


def _within_limits(terms: list[str]) -> list[str]:
    """Up to where a term has as many positions as it can."""
    if len(terms) < _MOST_POSITIONS:
        return terms
    full = [term for term, count in Counter(terms).items() if count >= _MOST_POSITIONS]
    ends = ([at for at, each in enumerate(terms, 1) if each == term] for term in full)
    return terms[: min((each[_MOST_POSITIONS - 1] for each in ends), default=None)]


def _having_one(index: TableClause, leaf: Words | Near) -> Select[int]:
    """A query for each pattern: under an OR, PostgreSQL would test again what its index found."""
    rows = select(index.c.story_id).where(*([index.c.in_title] if leaf.title_only else []))
    each = (
        rows.where(index.c.terms.bool_op("@@")(cast(_pattern(wanted), TSQUERY))).where(
            index.c.language.in_(codes)
        )
        for (wanted,), codes in by_pattern([leaf]).items()
    )
    return select(union_all(*each).subquery().c.story_id)


def _pattern(wanted: Pattern) -> str:
    return " | ".join(
        _pair(each) if isinstance(each, Pair) else _phrase(each) for each in wanted.alternatives
    )


def _pair(pair: Pair) -> str:
    """tsquery knows only exact distances, so each is listed. The plain AND fails most rows fast."""
    left, right = _phrase(pair.left), _phrase(pair.right)
    apart = " | ".join(
        f"{left} <{gap}> {right} | {right} <{gap}> {left}" for gap in range(pair.distance + 2)
    )
    return f"({left} & {right} & ({apart}))"


def _phrase(phrase: Phrase) -> str:
    terms = " <-> ".join(f"'{term}'" for term in phrase.terms)
    return f"({terms}{':*' if phrase.prefix else ''})"
