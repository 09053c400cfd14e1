"""Where stories come from."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import msgspec
from sqlalchemy import Connection, Select, exists, select

from tidings.model.errors import NotFoundError
from tidings.model.jobs import Input, InputKind
from tidings.model.story import ReadOptions
from tidings.store.tables.received import input_stories, inputs


def find_input(connection: Connection, kind: InputKind, location: str) -> int | None:
    same = select(inputs.c.id).where(inputs.c.kind == kind, inputs.c.location == location)
    return connection.scalars(same).first()


def add_input(
    connection: Connection,
    kind: InputKind,
    name: str,
    location: str,
    options: ReadOptions | None = None,
    private: bool | None = None,
) -> int:
    """The id of the input at this location, which is added if it is new."""
    if (known := find_input(connection, kind, location)) is not None:
        return known
    insert = inputs.insert().values(
        kind=kind,
        name=name,
        location=location,
        options=msgspec.to_builtins(options or ReadOptions()),
        private=private,
        created=datetime.now(UTC),
    )
    return int(connection.execute(insert.returning(inputs.c.id)).scalar_one())


def update_input(connection: Connection, input_id: int, **values: Any) -> None:
    if "options" in values:
        values["options"] = msgspec.to_builtins(values["options"])
    connection.execute(inputs.update().where(inputs.c.id == input_id).values(values))


def get_input(connection: Connection, input_id: int) -> Input:
    row = connection.execute(select(inputs).where(inputs.c.id == input_id)).first()
    if row is None:
        raise NotFoundError("There is no such input.")
    return msgspec.convert(row, Input, from_attributes=True)


def list_inputs(connection: Connection) -> list[Input]:
    rows = connection.execute(select(inputs).order_by(inputs.c.id.desc())).all()
    return msgspec.convert(rows, list[Input], from_attributes=True)


def only_from(input_id: int) -> Select[int]:
    """The stories that no other input has brought."""
    others = input_stories.alias()
    elsewhere = exists().where(
        others.c.story_id == input_stories.c.story_id, others.c.input_id != input_id
    )
    return select(input_stories.c.story_id).where(input_stories.c.input_id == input_id, ~elsewhere)


def stories_only_from(
    connection: Connection, input_id: int, limit: int | None = None, after: int = 0
) -> Sequence[int]:
    later = only_from(input_id).where(input_stories.c.story_id > after)
    return connection.scalars(later.order_by(input_stories.c.story_id).limit(limit)).all()
