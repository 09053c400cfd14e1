"""Showing a change made by a person at once, and telling the worker to relabel what it touched."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from sqlalchemy import Connection, func, select

from tidings.model.card import cards_of
from tidings.model.seat import Seat
from tidings.store import counters
from tidings.store.bulk import among, insert_rows, replace_rows
from tidings.store.card_writing import card_table, stored_labels, write_cards
from tidings.store.generation import LIVE, Generation
from tidings.store.search.mirror import take_revision
from tidings.store.seats import dossiers_by_storyline, seats_by_dossier, storylines_of
from tidings.store.tables.base import Group
from tidings.store.tables.derived import day_counts, dossiers, placements, stale, stale_days


def recount(
    connection: Connection,
    dossier_ids: Collection[int],
    storyline_ids: Collection[int] = (),
    *,
    drop_labels: bool = False,
    generation: Generation = LIVE,
) -> None:
    """Bring these groups, and the dossiers' storylines, in line with their stories.

    Call it after changing placements, `dossiers.storyline_id` or a rename. Labels stay until the
    worker replaces them, unless `drop_labels` says that they may quote what must not be shown.
    """
    if not dossier_ids and not storyline_ids:
        return
    if drop_labels:  # since a correction, the stories may be quoted where they no longer are
        dossier_ids = {*dossier_ids, *_labelled_but_stale(connection, generation, "dossier")}
        storyline_ids = {*storyline_ids, *_labelled_but_stale(connection, generation, "storyline")}
    seats = seats_by_dossier(connection, generation, dossier_ids)
    above = storylines_of(connection, generation, dossier_ids).values()
    storylines = {each for each in (*above, *storyline_ids) if each is not None}
    _write_dossiers(connection, generation, seats)
    _write_group(connection, generation, "dossier", seats, drop_labels)

    members = dossiers_by_storyline(connection, generation, storylines)
    others = set().union(*members.values()) - seats.keys()
    below = seats | seats_by_dossier(connection, generation, others)
    joined = {each: [seat for d in members[each] for seat in below[d]] for each in storylines}
    _write_group(connection, generation, "storyline", joined, drop_labels)

    _mark_days(connection, generation, (s.day for group in seats.values() for s in group))
    if generation == LIVE:
        take_revision(connection, dossier_ids)


def mark_stale(
    connection: Connection, generation: Generation, group: Group, ids: Iterable[int]
) -> None:
    correction = counters.take(connection, "correction")[0]
    replace_rows(connection, generation[stale], ((group, each, correction) for each in ids))


def recount_days(
    connection: Connection, generation: Generation, days: Iterable[int | None]
) -> None:
    """Count these days' stories again, and leave their bursts to the worker."""
    dated = _mark_days(connection, generation, days)
    counts, seats = generation[day_counts], generation[placements]
    connection.execute(counts.delete().where(among(connection, counts.c.day, dated)))
    counted = select(seats.c.day, seats.c.private, func.count()).group_by(
        seats.c.day, seats.c.private
    )
    counted = counted.where(among(connection, seats.c.day, dated))
    connection.execute(counts.insert().from_select(counts.c.keys(), counted))


def _mark_days(
    connection: Connection, generation: Generation, days: Iterable[int | None]
) -> set[int]:
    dated = {day for day in days if day is not None}
    correction = counters.take(connection, "correction")[0]
    replace_rows(connection, generation[stale_days], ((day, correction) for day in dated))
    return dated


def _labelled_but_stale(
    connection: Connection, generation: Generation, group: Group
) -> Sequence[int]:
    cards, marks = card_table(generation, group), generation[stale]
    marked = cards.c.id.in_(select(marks.c.id).where(marks.c.kind == group))
    return connection.scalars(select(cards.c.id).where(marked, cards.c.labels.is_not(None))).all()


def _write_dossiers(
    connection: Connection, generation: Generation, seats: Mapping[int, list[Seat]]
) -> None:
    table = generation[dossiers]
    empty = [dossier_id for dossier_id, group in seats.items() if not group]
    connection.execute(table.delete().where(among(connection, table.c.id, empty)))
    days = {each: [seat.window_day for seat in group] for each, group in seats.items() if group}
    rows = ((each, None, min(ds), max(ds), len(ds), "[]", b"") for each, ds in days.items())
    updates = ", ".join(
        f"{c} = excluded.{c}" for c in ("first_window_day", "last_window_day", "size")
    )
    insert_rows(connection, table, rows, f"ON CONFLICT (id) DO UPDATE SET {updates}")


def _write_group(
    connection: Connection,
    generation: Generation,
    group: Group,
    seats: Mapping[int, list[Seat]],
    drop_labels: bool,
) -> None:
    kept = {} if drop_labels else stored_labels(connection, generation, group, seats)
    cards = {group_id: cards_of(members) for group_id, members in seats.items()}
    for group_id, of_group in cards.items():
        public = kept.get((group_id, True))
        for card in of_group:
            card.labels = public if card.for_visitors else kept.get((group_id, False), public)
    write_cards(connection, generation, group, cards)
    mark_stale(connection, generation, group, seats)
