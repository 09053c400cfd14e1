"""The part of the state that a correction changes. Undoing it is putting the earlier one back."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from msgspec import Struct, field
from sqlalchemy import Connection, Table, bindparam, select

from tidings.store.bulk import among, insert_rows, replace_rows
from tidings.store.generation import LIVE, NEXT, generations
from tidings.store.pending import requeue
from tidings.store.recounting import recount
from tidings.store.redirects import add_redirects
from tidings.store.seats import dossiers_by_storyline, storylines_of
from tidings.store.tables.corrections import renames, story_pins, storyline_pins
from tidings.store.tables.derived import dossiers, placements
from tidings.store.tables.identity import redirects
from tidings.store.tables.received import stories


class Arrangement(Struct):
    """Some dossiers, whole."""

    dossier_of: dict[int, int]  # by story
    pins: dict[int, bool]  # by story: whether an analyst moved it, or only left it there
    headlines: dict[int, str]
    storyline_of: dict[int, int | None]  # by dossier
    storyline_pins: set[int]  # dossiers
    redirected: dict[int, int] = field(default_factory=dict)  # old id -> one of these dossiers

    def members(self, dossier_id: int) -> list[int]:
        return [story for story, dossier in self.dossier_of.items() if dossier == dossier_id]


def read_arrangement(connection: Connection, dossier_ids: Collection[int]) -> Arrangement:
    def rows(table: Table, *columns: str, by: str = "dossier_id") -> Sequence[Any]:
        query = select(*table.c[columns]).where(among(connection, table.c[by], dossier_ids))
        if table is redirects:
            query = query.where(redirects.c.kind == "dossier")
        return connection.execute(query).all()

    dossier_of = dict(rows(placements, "story_id", "dossier_id"))
    return Arrangement(
        dossier_of,
        {s: moved for s, moved in rows(story_pins, "story_id", "moved") if s in dossier_of},
        dict(rows(renames, "dossier_id", "headline")),
        storylines_of(connection, LIVE, dossier_ids),
        {row.dossier_id for row in rows(storyline_pins, "dossier_id")},
        dict(rows(redirects, "old_id", "new_id", by="new_id")),
    )


def arrange(connection: Connection, present: Arrangement, wanted: Arrangement) -> None:
    """Both have the same stories. The change shows at once; the worker then refreshes labels."""
    living = set(wanted.dossier_of.values())
    touched = living | set(present.dossier_of.values())
    _move_stories(connection, present, wanted)

    _pin_stories(connection, wanted, touched)
    for table in (renames, storyline_pins):
        connection.execute(table.delete().where(among(connection, table.c.dossier_id, touched)))
    replace_rows(connection, renames, (p for p in wanted.headlines.items() if p[0] in living))
    lines = {dossier: wanted.storyline_of.get(dossier) for dossier in living}
    replace_rows(
        connection, storyline_pins, (p for p in lines.items() if p[0] in wanted.storyline_pins)
    )

    revived = (redirects.c.kind == "dossier") & among(connection, redirects.c.old_id, living)
    connection.execute(redirects.delete().where(revived))
    ceased = {
        old: wanted.dossier_of[s] for s, old in present.dossier_of.items() if old not in living
    }
    add_redirects(
        connection, "dossier", dict(wanted.redirected.items() - present.redirected.items())
    )
    add_redirects(connection, "dossier", ceased)

    recount(connection, touched)  # a new dossier gets its row here
    relink = dossiers.update().where(dossiers.c.id == bindparam("dossier"))
    connection.execute(relink, [{"dossier": d, "storyline_id": to} for d, to in lines.items()])
    if moved := [d for d, to in lines.items() if to != present.storyline_of.get(d)]:
        recount(connection, moved, {present.storyline_of.get(d) or 0 for d in moved} - {0})
    _redirect_storylines(connection, present, ceased)

    if NEXT in generations(connection):
        requeue(connection, among(connection, stories.c.id, wanted.dossier_of), generation=NEXT)


def _redirect_storylines(
    connection: Connection, present: Arrangement, ceased: Mapping[int, int]
) -> None:
    """The link to a storyline that has lost its last dossier leads to that dossier."""
    had = {line: dossier for dossier, line in present.storyline_of.items() if line}
    left = dossiers_by_storyline(connection, LIVE, had)
    ended = {line: ceased.get(last, last) for line, last in had.items() if line not in left}
    add_redirects(connection, "dissolved", ended)


def _pin_stories(connection: Connection, wanted: Arrangement, touched: Collection[int]) -> None:
    """Only what differs is written: a large dossier is often corrected several times in a row."""
    stored = select(story_pins).where(among(connection, story_pins.c.dossier_id, touched))
    had = set(map(tuple, connection.execute(stored).all()))
    pins = {(story, wanted.dossier_of[story], moved) for story, moved in wanted.pins.items()}
    changed = {story for story, _, _ in had ^ pins}
    connection.execute(story_pins.delete().where(among(connection, story_pins.c.story_id, changed)))
    insert_rows(connection, story_pins, sorted(pins - had))


def _move_stories(connection: Connection, present: Arrangement, wanted: Arrangement) -> None:
    incoming = defaultdict(list)
    for story, dossier in wanted.dossier_of.items():
        if dossier != present.dossier_of[story]:
            incoming[dossier].append(story)
    for dossier, story_ids in incoming.items():
        move = placements.update().where(among(connection, placements.c.story_id, story_ids))
        connection.execute(move.values(dossier_id=dossier))
