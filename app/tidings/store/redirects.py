"""Links to dossiers and storylines that were merged into others."""

from collections.abc import Collection, Mapping
from typing import Literal

from sqlalchemy import Connection, bindparam, select

from tidings.store.bulk import among, replace_rows
from tidings.store.tables.base import Group
from tidings.store.tables.identity import redirects


def follow_all(connection: Connection, kind: Group, ids: Collection[int]) -> dict[int, int]:
    """Each id's present one: itself, unless it was merged."""
    moved = select(redirects.c.old_id, redirects.c.new_id).where(
        redirects.c.kind == kind, among(connection, redirects.c.old_id, ids)
    )
    return {each: each for each in ids} | dict(connection.execute(moved).all())


def follow(connection: Connection, kind: Group, old_id: int) -> int:
    return follow_all(connection, kind, [old_id])[old_id]


def dossier_of_dissolved(connection: Connection, storyline_id: int) -> int | None:
    """Where the link to a storyline leads once it has fewer than two dossiers."""
    left = select(redirects.c.new_id).where(redirects.c.old_id == storyline_id)
    dossier_id: int | None = connection.scalar(left.where(redirects.c.kind == "dissolved"))
    return dossier_id


def add_redirects(
    connection: Connection, kind: Group | Literal["dissolved"], merged: Mapping[int, int]
) -> None:
    if not merged:
        return
    repoint = (
        redirects.update()
        .where(redirects.c.kind == kind, redirects.c.new_id == bindparam("old"))
        .values(new_id=bindparam("new"))
    )
    if kind != "dissolved":
        connection.execute(repoint, [{"old": old, "new": new} for old, new in merged.items()])
    replace_rows(connection, redirects, [(kind, old, new) for old, new in merged.items()])
