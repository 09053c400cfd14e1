"""Writing all derived data anew beside the old, and swapping the two."""

from collections.abc import Collection, Iterator, Mapping
from datetime import datetime

from sqlalchemy import Column, Connection, Integer, MetaData, Table, bindparam, func, select, true

from tidings.store import counters
from tidings.store.bulk import among, insert_rows
from tidings.store.committing import note_arrivals
from tidings.store.generation import LIVE, NEXT
from tidings.store.pending import requeue
from tidings.store.search.index import create_index, drop_index, rename_index
from tidings.store.tables import whole_schema
from tidings.store.tables.base import Group
from tidings.store.tables.corrections import renames
from tidings.store.tables.derived import dossier_cards, dossiers, pending, placements
from tidings.store.tables.identity import arrivals, redirects
from tidings.store.tables.received import stories
from tidings.store.withdrawal import readmit_set_aside

Queued = tuple[int, datetime]  # a story, and when it was queued


def derived_tables() -> list[Table]:
    return [table for table in whole_schema().tables.values() if table.info.get("derived")]


def begin_generation(connection: Connection) -> None:
    """Empty derived tables, with every story pending."""
    discard_generation(connection)
    readmit_set_aside(connection)
    number = counters.take(connection, "generation")[0]
    for table in derived_tables():
        copy = table.to_metadata(MetaData(), name=NEXT[table].name)
        # Indexes keep their names through the swap, so each generation needs its own.
        for index in copy.indexes:
            columns = "_".join(column.name for column in list(index.columns)[:2])
            index.name = f"ix_{table.name}_{columns}_{number}"  # type: ignore[assignment]
        copy.create(connection)
    create_index(connection, NEXT)
    requeue(connection, true(), generation=NEXT)


def discard_generation(connection: Connection) -> None:
    for table in derived_tables():
        NEXT[table].drop(connection, checkfirst=True)
    drop_index(connection, NEXT)


def live_queue(connection: Connection) -> set[Queued]:
    """It only grows during a rebuild, and a story that changes is queued anew."""
    return set(map(tuple, connection.execute(select(*pending.c["story_id", "queued"]))))


def queue_latecomers(connection: Connection, passed_on: set[Queued]) -> set[Queued]:
    """Queue what was received since `passed_on` was read. Corrections queue themselves."""
    queued = live_queue(connection)
    late = [story_id for story_id, _ in queued - passed_on]
    requeue(connection, among(connection, stories.c.id, late), generation=NEXT)
    return queued


def overlaps(connection: Connection, group: Group) -> dict[tuple[int, int], int]:
    """The number of stories that each new group has from each old one."""
    new, old = NEXT[placements], placements
    joined = new.join(old, new.c.story_id == old.c.story_id)
    pair = new.c.dossier_id, old.c.dossier_id
    if group == "storyline":
        joined = joined.join(NEXT[dossiers], NEXT[dossiers].c.id == new.c.dossier_id)
        joined = joined.join(dossiers, dossiers.c.id == old.c.dossier_id)
        pair = NEXT[dossiers].c.storyline_id, dossiers.c.storyline_id
    query = select(*pair, func.count()).select_from(joined).group_by(*pair)
    rows = connection.execute(query.where(*(column.is_not(None) for column in pair)))
    return {(new_id, old_id): count for new_id, old_id, count in rows}


def pinned_ids(connection: Connection, group: Group) -> set[int]:
    """Groups that have had their lasting id in the next generation from the start."""
    name = "id" if group == "dossier" else "storyline_id"
    both = select(NEXT[dossiers].c[name]).intersect(select(dossiers.c[name]))
    return set(connection.scalars(both)) - {None}


def dissolved(connection: Connection, redirected: Collection[int]) -> dict[int, int]:
    """A dossier of each old storyline that the next generation does not continue."""
    continued = select(NEXT[dossiers].c.storyline_id).where(NEXT[dossiers].c.storyline_id > 0)
    ended = select(dossiers.c.storyline_id, func.min(dossiers.c.id)).where(
        dossiers.c.storyline_id.is_not(None), dossiers.c.storyline_id.not_in(continued)
    )
    rows = connection.execute(ended.group_by(dossiers.c.storyline_id))
    return {line: dossier_id for line, dossier_id in rows if line not in redirected}


def renumber(connection: Connection, group: Group, ids: Mapping[int, int]) -> None:
    mapping = Table(
        "renumbering",
        MetaData(),
        Column("passing", Integer, primary_key=True, autoincrement=False),
        Column("lasting", Integer, nullable=False),
        prefixes=["TEMPORARY"],
    )
    mapping.create(connection)
    insert_rows(connection, mapping, sorted(ids.items()))
    for table, column in _columns_of(group):
        change = table.update().where(column == mapping.c.passing)
        connection.execute(change.values({column: mapping.c.lasting}))
    mapping.drop(connection)
    if group == "dossier":
        table = NEXT[dossiers]
        related = [
            {"dossier": dossier_id, "related": [ids.get(other, other) for other in others]}
            for dossier_id, others in connection.execute(select(table.c.id, table.c.related)).all()
            if others
        ]
        if related:
            connection.execute(table.update().where(table.c.id == bindparam("dossier")), related)


def swap_generations(connection: Connection) -> None:
    cards = NEXT[dossier_cards]
    renamed = cards.update().where(cards.c.id == renames.c.dossier_id, cards.c.for_members)
    connection.execute(renamed.values(headline=renames.c.headline))
    # Readers lock `placements` first, so it goes first here too.
    for table in sorted(derived_tables(), key=lambda table: table is not placements):
        table.drop(connection)
        connection.exec_driver_sql(f'ALTER TABLE "{NEXT[table].name}" RENAME TO "{table.name}"')
    drop_index(connection, LIVE)
    rename_index(connection, NEXT, LIVE)
    # A correction undone meanwhile may have left its id to a group of this generation.
    for group, ids in (("dossier", dossiers.c.id), ("storyline", dossiers.c.storyline_id)):
        revived = redirects.c.kind == group, redirects.c.old_id.in_(select(ids))
        connection.execute(redirects.delete().where(*revived))
    unseen = select(placements.c.story_id).except_(select(arrivals.c.story_id))
    note_arrivals(connection, sorted(connection.scalars(unseen)))
    counters.take(connection, "revision")


def _columns_of(group: Group) -> Iterator[tuple[Table, Column[int]]]:
    for table in derived_tables():
        for column in table.c:
            if column.info.get("group") == group:
                yield NEXT[table], NEXT[table].c[column.name]
