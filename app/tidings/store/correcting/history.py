"""The record of corrections, and undoing them."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

import msgspec
from sqlalchemy import Connection, or_, select

from tidings.model.errors import InputError, NotFoundError
from tidings.store.action_log import log_action
from tidings.store.bulk import among
from tidings.store.correcting.arrangement import Arrangement, arrange, read_arrangement
from tidings.store.redirects import follow_all
from tidings.store.tables.accounts import accounts
from tidings.store.tables.corrections import corrected_dossiers, corrections
from tidings.store.tables.derived import dossier_cards
from tidings.store.tables.identity import redirects

Kind = Literal["merge", "split", "take out", "move", "rename", "join storyline", "leave storyline"]

_WORDING: dict[Kind, str] = {
    "merge": "Merged “{own}” into “{other}”",
    "split": "Split {stories} off “{own}”",
    "take out": "Took {stories} out of “{own}”",
    "move": "Moved {stories} from “{own}” to “{other}”",
    "rename": "Renamed “{own}” to {headline}",
    "join storyline": "Put “{own}” in one storyline with “{other}”",
    "leave storyline": "Took “{own}” out of its storyline",
}
_SHOWN = 100


@dataclass(frozen=True)
class Correction:
    id: int
    description: str
    analyst: str | None
    at: datetime
    undone: bool


def record(
    connection: Connection,
    account_id: int | None,
    kind: Kind,
    dossier_id: int,
    other_id: int | None,
    before: Arrangement,
    after: Arrangement,
) -> None:
    titled = select(*dossier_cards.c["id", "headline"]).where(dossier_cards.c.for_members)
    own_or_other = dossier_cards.c.id.in_([dossier_id, other_id or 0])
    headlines: dict[int, str] = dict(connection.execute(titled.where(own_or_other)).all())
    moved = sum(after.dossier_of[story] != old for story, old in before.dossier_of.items())
    headline = after.headlines.get(dossier_id)
    description = _WORDING[kind].format(
        own=headlines[dossier_id],
        other=headlines.get(other_id or 0),
        stories="1 story" if moved == 1 else f"{moved:,} stories",
        headline=f"“{headline}”" if headline else "its extracted headline",
    )
    insert = corrections.insert().values(
        description=description,
        dossier_id=dossier_id,
        account_id=account_id,
        at=datetime.now(UTC),
        before=msgspec.to_builtins(before, str_keys=True),
        undone=False,
    )
    correction_id = connection.execute(insert.returning(corrections.c.id)).scalar_one()
    touched = {*before.dossier_of.values(), *after.dossier_of.values()}
    rows = [{"correction_id": correction_id, "dossier_id": each} for each in touched]
    connection.execute(corrected_dossiers.insert(), rows)
    log_action(connection, account_id, "Corrected", description, f"/dossiers/{dossier_id}")


def history(connection: Connection, dossier_id: int) -> list[Correction]:
    """Newest first, with the corrections of the dossiers that were merged into this one."""
    absorbed = select(redirects.c.old_id).where(
        redirects.c.kind == "dossier", redirects.c.new_id == dossier_id
    )
    touched = corrected_dossiers.c.dossier_id
    own = select(corrected_dossiers.c.correction_id).where(
        or_(touched == dossier_id, touched.in_(absorbed))
    )
    query = (
        select(
            corrections.c.id,
            corrections.c.description,
            accounts.c.name,
            corrections.c.at,
            corrections.c.undone,
        )
        .outerjoin(accounts, accounts.c.id == corrections.c.account_id)
        .where(corrections.c.id.in_(own))
        .order_by(corrections.c.id.desc())
    )
    return [Correction(*row) for row in connection.execute(query.limit(_SHOWN))]


def undo(connection: Connection, account_id: int | None, correction_id: int) -> int:
    """Returns the dossier that had been corrected."""
    row = connection.execute(select(corrections).where(corrections.c.id == correction_id)).first()
    if row is None:
        raise NotFoundError("There is no such correction.")
    if row.undone:
        raise InputError("That correction was undone already.")
    listed = select(corrected_dossiers.c.dossier_id)
    touched = connection.scalars(listed.where(corrected_dossiers.c.correction_id == row.id)).all()
    later = (
        select(corrections.c.description)
        .join(corrected_dossiers)
        .where(
            corrections.c.id > row.id,
            ~corrections.c.undone,
            among(connection, corrected_dossiers.c.dossier_id, touched),
        )
    )
    if blocking := connection.scalar(later.order_by(corrections.c.id.desc()).limit(1)):
        raise InputError(f"A later correction builds on that one. First undo: {blocking}.")

    before = msgspec.convert(row.before, Arrangement, str_keys=True)
    present = read_arrangement(connection, set(follow_all(connection, "dossier", touched).values()))
    if not present.dossier_of:
        raise InputError("The stories of that correction have been deleted.")
    arrange(connection, present, _restored(connection, before, present, row.dossier_id))
    connection.execute(corrections.update().where(corrections.c.id == row.id).values(undone=True))
    log_action(connection, account_id, "Undid", row.description, f"/dossiers/{row.dossier_id}")
    return int(row.dossier_id)


def _restored(
    connection: Connection, before: Arrangement, present: Arrangement, origin: int
) -> Arrangement:
    """Stories that came since stay where they are, unless the correction made that dossier."""
    earlier = set(before.dossier_of.values())
    dossier_of = {
        story: before.dossier_of.get(story, dossier if dossier in earlier else origin)
        for story, dossier in present.dossier_of.items()
    }
    lines = follow_all(connection, "storyline", [s for s in before.storyline_of.values() if s])
    corrected = {before.dossier_of[story] for story in before.pins}
    return Arrangement(
        dossier_of,
        {s: before.pins.get(s, False) for s, dossier in dossier_of.items() if dossier in corrected},
        before.headlines,
        {dossier: line and lines[line] for dossier, line in before.storyline_of.items()},
        before.storyline_pins,
        before.redirected,
    )
