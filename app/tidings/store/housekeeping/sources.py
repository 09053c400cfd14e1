"""Naming, describing and merging sources."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection, desc, func, select

from tidings.model.errors import InputError, NotFoundError
from tidings.model.story_identity import source_spelling
from tidings.store.bulk import among, replace_rows
from tidings.store.generation import generations
from tidings.store.pending import restart_pending
from tidings.store.recounting import recount
from tidings.store.search.mirror import take_revision
from tidings.store.tables.derived import placements
from tidings.store.tables.received import source_spellings, sources, stories

SourceKind = Literal["newspaper", "magazine", "wire", "web", "radio", "television"]


@dataclass(frozen=True)
class Source:
    id: int
    name: str
    kind: SourceKind | None
    country: str | None
    stories: int


def list_sources(connection: Connection, containing: str, limit: int, offset: int) -> list[Source]:
    """Those with the most stories first."""
    spelled = source_spellings.c.spelling.contains(source_spelling(containing), autoescape=True)
    count = select(func.count()).where(stories.c.source_id == sources.c.id).scalar_subquery()
    query = select(sources, count.label("stories")).order_by(desc("stories"), sources.c.name)
    if containing.strip():
        query = query.where(sources.c.id.in_(select(source_spellings.c.source_id).where(spelled)))
    return [Source(*row) for row in connection.execute(query.limit(limit).offset(offset))]


def describe_source(
    connection: Connection, source_id: int, name: str, kind: SourceKind | None, country: str
) -> None:
    """Inputs that write the old name still reach this source."""
    _names(connection, [source_id])
    name, spelling = " ".join(name.split()), source_spelling(name)
    if not name:
        raise InputError("A source needs a name.")
    owner = select(source_spellings.c.source_id).where(source_spellings.c.spelling == spelling)
    if connection.scalar(owner) not in (None, source_id):
        raise InputError(f"Another source goes by “{name}”. Tick both and merge them.")
    replace_rows(connection, source_spellings, [(spelling, source_id)])
    change = sources.update().values(name=name, kind=kind, country=country.strip() or None)
    connection.execute(change.where(sources.c.id == source_id))
    take_revision(connection, ())


def merge_sources(connection: Connection, source_ids: Collection[int]) -> tuple[str, list[str]]:
    """Into the one with the most stories. Returns its name, and those of the others."""
    if len(source_ids) < 2:
        raise InputError("Tick at least two sources to merge.")
    names = _names(connection, source_ids)
    of_these = among(connection, stories.c.source_id, source_ids)
    counted = (
        select(stories.c.source_id, func.count()).where(of_these).group_by(stories.c.source_id)
    )
    sizes = dict(connection.execute(counted).all())
    kept, *others = sorted(source_ids, key=lambda each: (-sizes.get(each, 0), each))

    moving = select(stories.c.id).where(among(connection, stories.c.source_id, others))
    story_ids = connection.scalars(moving).all()
    for table in (source_spellings, stories):
        moved = table.update().where(among(connection, table.c.source_id, others))
        connection.execute(moved.values(source_id=kept))
    for column in (sources.c.kind, sources.c.country):
        known = select(func.max(column)).where(among(connection, sources.c.id, others))
        unset = sources.update().where(sources.c.id == kept, column.is_(None))
        connection.execute(unset.values({column: connection.scalar(known)}))
    connection.execute(sources.delete().where(among(connection, sources.c.id, others)))
    for generation in generations(connection):
        table = generation[placements]
        moved = table.update().where(among(connection, table.c.story_id, story_ids))
        changed = connection.scalars(moved.values(source_id=kept).returning(table.c.dossier_id))
        recount(connection, set(changed), generation=generation)
        restart_pending(connection, generation, select(stories.c.id).where(of_these))
    take_revision(connection, ())
    return names[kept], [names[each] for each in others]


def _names(connection: Connection, source_ids: Collection[int]) -> dict[int, str]:
    query = select(*sources.c["id", "name"]).where(among(connection, sources.c.id, source_ids))
    names: dict[int, str] = dict(connection.execute(query).all())
    if len(names) < len(source_ids):
        raise NotFoundError("There is no such source. It may have been merged.")
    return names
