"""Reading and writing where stories sit."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from msgspec.structs import astuple
from sqlalchemy import ColumnElement, Connection, Double, select, type_coerce

from tidings.model.seat import Seat
from tidings.store.bulk import among, replace_rows
from tidings.store.generation import Generation
from tidings.store.tables.derived import dossiers, placements


def seats_where(
    connection: Connection, generation: Generation, which: ColumnElement[bool]
) -> list[Seat]:
    table = generation[placements]
    columns = (type_coerce(c, Double) if c is table.c.published else c for c in table.c)
    return [Seat(*row) for row in connection.execute(select(*columns).where(which)).all()]


def seats_of_stories(
    connection: Connection, generation: Generation, story_ids: Collection[int]
) -> list[Seat]:
    which = among(connection, generation[placements].c.story_id, story_ids)
    return seats_where(connection, generation, which)


def seats_by_dossier(
    connection: Connection, generation: Generation, dossier_ids: Collection[int]
) -> dict[int, list[Seat]]:
    grouped: dict[int, list[Seat]] = {dossier_id: [] for dossier_id in dossier_ids}
    which = among(connection, generation[placements].c.dossier_id, dossier_ids)
    for seat in seats_where(connection, generation, which):
        grouped[seat.dossier_id].append(seat)
    return grouped


def dossiers_by_storyline(
    connection: Connection, generation: Generation, storyline_ids: Collection[int]
) -> dict[int, list[int]]:
    table = generation[dossiers]
    query = select(table.c.storyline_id, table.c.id).order_by(table.c.id)
    grouped = defaultdict(list)
    for storyline_id, dossier_id in connection.execute(
        query.where(among(connection, table.c.storyline_id, storyline_ids))
    ):
        grouped[storyline_id].append(dossier_id)
    return grouped


def storylines_of(
    connection: Connection, generation: Generation, dossier_ids: Collection[int]
) -> dict[int, int | None]:
    table = generation[dossiers]
    query = select(table.c.id, table.c.storyline_id)
    return dict(connection.execute(query.where(among(connection, table.c.id, dossier_ids))).all())


def write_seats(connection: Connection, generation: Generation, seats: Iterable[Seat]) -> None:
    replace_rows(connection, generation[placements], sorted(map(astuple, seats)))
