"""Writing which names occur in which stories."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import lru_cache

from sqlalchemy import Connection, Integer, bindparam, cast, func, select

from tidings.model.analysis import Name
from tidings.model.seat import Seat
from tidings.query.words import name_key
from tidings.store.bulk import among, insert_rows
from tidings.store.codec import hash64
from tidings.store.generation import Generation
from tidings.store.tables.derived import mentions, names

_LONGEST_KEY = 200  # PostgreSQL refuses long index entries, and no name is longer


@lru_cache(maxsize=1 << 16)
def _identity(text: str) -> tuple[int, str]:
    key = name_key(text)[:_LONGEST_KEY]
    # 53 bits, so that JavaScript reads the id exactly.
    return hash64(key) % (1 << 53), key


def name_id(text: str) -> int:
    """The same for every way of writing a name that differs only in case, accents or dots."""
    return _identity(text)[0]


def add_mentions(
    connection: Connection, generation: Generation, found: Iterable[tuple[Seat, list[Name]]]
) -> None:
    by_name: dict[int, dict[int, tuple[Seat, Name]]] = defaultdict(dict)
    for seat, story_names in found:
        for name in story_names:
            by_name[_identity(name.text)[0]][seat.story_id] = seat, name
    # In order of name, since that is the index in which the rows lie far apart.
    rows, counted = [], []
    for each in sorted(by_name):
        uses = by_name[each].values()
        rows += [(seat.story_id, each, seat.day, seat.private) for seat, _ in uses]
        forms = [(name.text, name.type) for _, name in uses]
        text, kind = forms[0] if len(forms) < 3 else Counter(forms).most_common(1)[0][0]
        public = len([seat for seat, _ in uses if not seat.private])
        counted.append((each, _identity(text)[1], text, kind, len(forms), public))
    insert_rows(connection, generation[mentions], rows)

    table = generation[names].name
    # A batch that adds a good share of a name's stories also decides its spelling and type.
    weighty = f"2 * excluded.stories > {table}.stories"
    update = f"""ON CONFLICT (id) DO UPDATE SET
        text = CASE WHEN {weighty} THEN excluded.text ELSE {table}.text END,
        type = CASE WHEN {weighty} THEN excluded.type ELSE {table}.type END,
        stories = {table}.stories + excluded.stories,
        public_stories = {table}.public_stories + excluded.public_stories"""
    insert_rows(connection, generation[names], counted, update)


def remove_mentions(
    connection: Connection, generation: Generation, story_ids: Collection[int]
) -> None:
    table, totals = generation[mentions], generation[names]
    touched = _count(connection, generation, story_ids, sign=-1)
    connection.execute(table.delete().where(among(connection, table.c.story_id, story_ids)))
    unused = among(connection, totals.c.id, touched) & (totals.c.stories == 0)
    connection.execute(totals.delete().where(unused))


def set_mentions_private(
    connection: Connection, generation: Generation, story_ids: Collection[int], private: bool
) -> None:
    table = generation[mentions]
    _count(connection, generation, story_ids, sign=-1)
    which = among(connection, table.c.story_id, story_ids)
    connection.execute(table.update().where(which).values(private=private))
    _count(connection, generation, story_ids, sign=1)


def _count(
    connection: Connection, generation: Generation, story_ids: Collection[int], sign: int
) -> list[int]:
    table, totals = generation[mentions], generation[names]
    counts = connection.execute(
        select(table.c.name_id, func.count(), func.sum(cast(~table.c.private, Integer)))
        .where(among(connection, table.c.story_id, story_ids))
        .group_by(table.c.name_id)
    ).all()
    if counts:
        change = totals.update().values(
            stories=totals.c.stories + bindparam("every"),
            public_stories=totals.c.public_stories + bindparam("public"),
        )
        connection.execute(
            change.where(totals.c.id == bindparam("name")),
            [{"name": row[0], "every": sign * row[1], "public": sign * row[2]} for row in counts],
        )
    return [row[0] for row in counts]
