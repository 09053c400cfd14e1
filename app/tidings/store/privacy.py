"""Making stories private, or public again."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Connection, func, select

from tidings.store.bulk import among
from tidings.store.generation import Generation, generations
from tidings.store.inputs import update_input
from tidings.store.mentions import set_mentions_private
from tidings.store.pending import restart_pending
from tidings.store.recounting import recount, recount_days
from tidings.store.seats import seats_of_stories
from tidings.store.tables.bursts import burst_stories, bursts
from tidings.store.tables.derived import placements
from tidings.store.tables.received import input_stories, inputs, stories


def set_input_privacy(connection: Connection, input_id: int, private: bool) -> None:
    """Takes effect at once. A story that a private input also brought stays private."""
    update_input(connection, input_id, private=private)
    brought = select(input_stories.c.story_id)
    own = brought.where(input_stories.c.input_id == input_id)
    which: ColumnElement[bool] = stories.c.id.in_(own)
    if not private:
        secret = func.coalesce(inputs.c.private, input_stories.c.private)
        which &= stories.c.id.not_in(brought.join(inputs).where(secret))
    set_privacy(connection, which, private)


def set_privacy(connection: Connection, which: ColumnElement[bool], private: bool) -> None:
    change = stories.update().where(which, stories.c.private != private).values(private=private)
    ids = connection.scalars(change.returning(stories.c.id)).all()
    for generation in generations(connection) if ids else ():
        table = generation[placements]
        placed = among(connection, table.c.story_id, ids)
        connection.execute(table.update().where(placed).values(private=private))
        restart_pending(connection, generation, select(stories.c.id).where(which))
        set_mentions_private(connection, generation, ids, private)
        seats = seats_of_stories(connection, generation, ids)
        recount_days(connection, generation, (seat.day for seat in seats))
        dossier_ids = {seat.dossier_id for seat in seats}
        recount(connection, dossier_ids, drop_labels=private, generation=generation)
        if private:
            _hide_bursts(connection, generation, ids)


def _hide_bursts(connection: Connection, generation: Generation, ids: Collection[int]) -> None:
    """Visitors lose the bursts that these stories are part of, until the worker finds them anew."""
    table, links = generation[bursts], generation[burst_stories]
    having = select(links.c.burst_id).where(among(connection, links.c.story_id, ids))
    hidden = set(connection.scalars(having.where(links.c.for_visitors)))
    for each, column in ((table, table.c.id), (links, links.c.burst_id)):
        connection.execute(
            each.delete().where(each.c.for_visitors, among(connection, column, hidden))
        )
