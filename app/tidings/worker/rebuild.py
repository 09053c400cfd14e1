"""The job that computes all derived data again, while readers keep the old."""

from tidings.clustering.identity import match_ids
from tidings.model.jobs import Job
from tidings.store import rebuilding
from tidings.store.database import Database
from tidings.store.generation import NEXT, generations
from tidings.store.jobs import update_job
from tidings.store.pending import count_pending
from tidings.store.redirects import add_redirects
from tidings.store.tables.base import Group
from tidings.worker.context import Context
from tidings.worker.disclosure import Disclosure
from tidings.worker.executor import Pool


def rebuild(pool: Pool, context: Context, job: Job) -> None:
    database = context.database
    with database.write() as connection:
        interrupted = job.state == "running" and job.total and NEXT in generations(connection)
        passed_on: set[rebuilding.Queued] = set()
        if not interrupted:
            rebuilding.begin_generation(connection)
            passed_on = rebuilding.live_queue(connection)
            job.total = count_pending(connection, NEXT)
            update_job(connection, job.id, done=0, total=job.total)

    disclosure = Disclosure(context.settings, pool, NEXT)
    while disclosure.step(database):
        with database.write() as connection:
            done = job.total - count_pending(connection, NEXT)
            if not update_job(connection, job.id, done=done):
                rebuilding.discard_generation(connection)
                return
        if context.stopping.is_set():
            return

    # Once beside other writers, which does most of it, and once more with them kept out.
    passed_on = _catch_up(database, disclosure, passed_on)
    with database.held() as alone:
        with alone.write() as connection:
            if not update_job(connection, job.id, done=job.total):
                rebuilding.discard_generation(connection)
                return
        _catch_up(alone, disclosure, passed_on)
        _restore_ids(alone, "dossier")
        _restore_ids(alone, "storyline")
        with alone.write() as connection:
            rebuilding.swap_generations(connection)
            update_job(connection, job.id, state="done")


def _catch_up(
    database: Database, disclosure: Disclosure, passed_on: set[rebuilding.Queued]
) -> set[rebuilding.Queued]:
    with database.write() as connection:
        passed_on = rebuilding.queue_latecomers(connection, passed_on)
    while disclosure.step(database):
        pass
    return passed_on


def _restore_ids(database: Database, group: Group) -> None:
    """Each new group takes the id of the old one that it overlaps most; the rest redirect."""
    with database.write() as connection:
        overlaps = rebuilding.overlaps(connection, group)
        pinned = rebuilding.pinned_ids(connection, group)
        free = {pair: count for pair, count in overlaps.items() if pinned.isdisjoint(pair)}
        ids = match_ids((new, old, count) for (new, old), count in free.items())
        living = pinned | set(ids.values())
        smallest_first = sorted(overlaps, key=overlaps.__getitem__)
        ceased = {old: ids.get(new, new) for new, old in smallest_first if old not in living}
        rebuilding.renumber(connection, group, ids)
        add_redirects(connection, group, ceased)
        if group == "storyline":
            add_redirects(connection, "dissolved", rebuilding.dissolved(connection, ceased))
