"""Taking stories out of everything derived."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection, bindparam, select

from tidings.model.story import Reject
from tidings.store.bulk import among, insert_rows
from tidings.store.generation import NEXT, Generation, generations
from tidings.store.jobs import add_rejects
from tidings.store.mentions import remove_mentions
from tidings.store.pending import requeue
from tidings.store.recounting import recount, recount_days
from tidings.store.search.index import remove_from_index
from tidings.store.seats import seats_of_stories
from tidings.store.tables.corrections import story_pins
from tidings.store.tables.derived import analyses, evidence, pending, placements
from tidings.store.tables.jobs import jobs
from tidings.store.tables.received import stories


def forget(connection: Connection, generation: Generation, story_ids: Collection[int]) -> None:
    """Remove what was derived from placed stories one by one, but not their dossiers."""
    remove_mentions(connection, generation, story_ids)
    remove_from_index(connection, generation, list(story_ids))
    for table in (generation[analyses], generation[evidence], generation[placements]):
        connection.execute(table.delete().where(among(connection, table.c.story_id, story_ids)))


def withdraw(connection: Connection, story_ids: Collection[int]) -> None:
    """No page, label or count has these stories from now on. A running rebuild drops them too."""
    if not story_ids:
        return
    _hand_on_pins(connection, story_ids)
    for generation in generations(connection):
        queue, table = generation[pending], generation[placements]
        connection.execute(queue.delete().where(among(connection, queue.c.story_id, story_ids)))
        seats = seats_of_stories(connection, generation, story_ids)
        dossier_ids = {seat.dossier_id for seat in seats}
        forget(connection, generation, [seat.story_id for seat in seats])
        copies = among(connection, table.c.dossier_id, dossier_ids) & among(
            connection, table.c.copy_of, story_ids
        )
        connection.execute(table.update().where(copies).values(copy_of=None))
        recount_days(connection, generation, (seat.day for seat in seats))
        recount(connection, dossier_ids, drop_labels=True, generation=generation)


def _hand_on_pins(connection: Connection, story_ids: Collection[int]) -> None:
    """A correction holds by its dossier's pinned stories, so those that stay are pinned."""
    corrected = select(story_pins.c.dossier_id)
    corrected = corrected.where(among(connection, story_pins.c.story_id, story_ids))
    heirs = connection.execute(
        select(*placements.c["story_id", "dossier_id"]).where(
            placements.c.dossier_id.in_(corrected),
            placements.c.story_id.not_in(select(story_pins.c.story_id)),
        )
    ).all()
    insert_rows(connection, story_pins, ((*heir, False) for heir in heirs))
    if heirs and NEXT in generations(connection):
        again = among(connection, stories.c.id, [heir.story_id for heir in heirs])
        requeue(connection, again, generation=NEXT)


def exclude(connection: Connection, reasons: Mapping[int, str]) -> None:
    """Keep stories, each with its reason, but out of dossiers."""
    if reasons:
        withdraw(connection, reasons)
        change = stories.update().where(stories.c.id == bindparam("story"))
        connection.execute(change, [{"story": s, "excluded": why} for s, why in reasons.items()])


def readmit_set_aside(connection: Connection) -> None:
    """Their analysis may have failed for lack of memory, or by a fault that was mended since."""
    failed = stories.update().where(stories.c.excluded.startswith("its analysis failed"))
    ids = connection.scalars(failed.values(excluded=None).returning(stories.c.id)).all()
    requeue(connection, among(connection, stories.c.id, ids))


def set_aside(connection: Connection, reasons: Mapping[int, str]) -> None:
    """Exclude pending stories, and list each among the rejects of the job that brought it."""
    query = select(pending.c.job_id, *stories.c["id", "origin", "external_id"])
    query = query.join(stories, stories.c.id == pending.c.story_id).join(
        jobs, jobs.c.id == pending.c.job_id
    )
    rows = connection.execute(query.where(among(connection, stories.c.id, reasons))).all()
    for job_id, story_id, origin, external_id in rows:
        reject = Reject(origin, f"story {external_id or story_id}", reasons[story_id])
        add_rejects(connection, job_id, [reject])
    exclude(connection, reasons)
