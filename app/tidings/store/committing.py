"""Committing one batch of disclosure."""

import time

from msgspec import json
from sqlalchemy import Connection, bindparam, select

from tidings.model.change import Change, Regrouping
from tidings.store import counters
from tidings.store.bulk import among, insert_rows, prefer_indexes, replace_rows
from tidings.store.card_writing import write_cards
from tidings.store.codec import pack
from tidings.store.generation import LIVE, Generation
from tidings.store.mentions import add_mentions
from tidings.store.pending import dequeue
from tidings.store.recounting import recount_days
from tidings.store.redirects import add_redirects
from tidings.store.search.index import add_to_index
from tidings.store.search.mirror import take_revision
from tidings.store.seats import write_seats
from tidings.store.tables.base import Group
from tidings.store.tables.derived import analyses, dossiers, evidence, stale, verdicts
from tidings.store.tables.identity import arrivals
from tidings.store.withdrawal import forget


def commit_change(connection: Connection, generation: Generation, change: Change) -> bool:
    """Write all of it, or nothing if a person has meanwhile changed something that it touches."""
    prefer_indexes(connection)
    groups: dict[Group, Regrouping] = {"dossier": change.dossiers, "storyline": change.storylines}
    table = generation[stale]
    corrected = select(table.c.kind, table.c.id).where(table.c.correction > change.correction)
    for group, group_id in connection.execute(corrected).all():
        if group_id in groups[group].cards or group_id in groups[group].touched:
            return False
    if not dequeue(connection, generation, change.queued):
        return False

    _write_stories(connection, generation, change)
    _write_dossiers(connection, generation, change)
    for group, changed in groups.items():
        write_cards(connection, generation, group, changed.cards)
        fresh = (table.c.kind == group) & among(connection, table.c.id, changed.cards)
        connection.execute(table.delete().where(fresh))
    if generation == LIVE:
        for group, changed in groups.items():
            add_redirects(connection, group, changed.merged)
        add_redirects(connection, "dissolved", change.dissolved)
        seats = (*change.seats.values(), *change.replaced)
        moved = {*change.members, *change.relinked, *(seat.dossier_id for seat in seats)}
        take_revision(connection, moved)
    return True


def _write_stories(connection: Connection, generation: Generation, change: Change) -> None:
    if change.replaced:
        forget(connection, generation, [seat.story_id for seat in change.replaced])
    write_seats(connection, generation, change.seats.values())
    replace_rows(connection, generation[evidence], sorted(change.evidence.items()))
    replace_rows(connection, generation[verdicts], sorted(change.verdicts.items()))

    analysed = sorted(change.analysed.items())
    packed = ((story_id, pack(analysis)) for story_id, (analysis, _) in analysed)
    insert_rows(connection, generation[analyses], packed)
    entries = [(story_id, analysis.language, entry) for story_id, (analysis, entry) in analysed]
    add_to_index(connection, generation, entries)
    found = ((change.seats[story_id], analysis.names) for story_id, (analysis, _) in analysed)
    add_mentions(connection, generation, found)

    regrouped = [s for s in change.seats.values() if s.dossier_id in change.members]
    recount_days(connection, generation, (seat.day for seat in (*regrouped, *change.replaced)))
    if generation == LIVE:
        note_arrivals(connection, list(change.analysed))


def note_arrivals(connection: Connection, story_ids: list[int]) -> None:
    numbers, now = counters.take(connection, "arrival", len(story_ids)), time.time()
    rows = ((story_id, number, now) for story_id, number in zip(story_ids, numbers, strict=True))
    insert_rows(connection, arrivals, rows, "ON CONFLICT DO NOTHING")


def _write_dossiers(connection: Connection, generation: Generation, change: Change) -> None:
    table = generation[dossiers]
    gone = [dossier_id for dossier_id, seats in change.members.items() if not seats]
    connection.execute(table.delete().where(among(connection, table.c.id, gone)))
    if change.relinked:
        connection.execute(
            table.update().where(table.c.id == bindparam("dossier")),
            [{"dossier": each, "storyline_id": to} for each, to in change.relinked.items()],
        )
    related = {each.id: json.encode(change.related.get(each.id, [])) for each in change.outlines}
    rows = (
        (d.id, d.storyline, d.first, d.last, d.size, related[d.id].decode(), d.outline)
        for d in change.outlines
    )
    replace_rows(connection, table, rows)
