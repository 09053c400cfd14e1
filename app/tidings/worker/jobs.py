"""Taking jobs off the queue. A job whose process was killed is simply taken again."""

import logging
from collections.abc import Callable

from tidings.model.errors import MissingError, StoreError, TidingsError
from tidings.model.jobs import Job, JobKind
from tidings.store.generation import LIVE
from tidings.store.jobs import jobs_in, start_job, update_job
from tidings.store.locks import try_lock
from tidings.store.pending import count_pending
from tidings.worker.context import Context

_log = logging.getLogger(__name__)

_LOCKS = 64  # jobs share this many lock names, or SQLite would keep a lock file for each


def run_next_job(context: Context, kind: JobKind, handle: Callable[[Context, Job], None]) -> bool:
    """Do the oldest job of this kind that nobody else is doing. False if there is none."""
    with context.database.read() as connection:
        candidates = jobs_in(connection, ("queued", "running"), kind)
    for job in candidates:
        with try_lock(context.database, f"{kind}-{job.id % _LOCKS}") as owned:
            if not owned:
                continue
            with context.database.write() as connection:
                started = start_job(connection, job.id)
            if started:
                _run(context, job, handle)
                return True
    return False


def _run(context: Context, job: Job, handle: Callable[[Context, Job], None]) -> None:
    _log.info("Job started", extra={"job": job.id, "kind": job.kind})
    try:
        handle(context, job)
    except StoreError:
        raise  # the job is still "running", and is resumed once the cause is gone
    except MissingError as error:
        outcome = {"state": "waiting", "message": str(error)}
    except TidingsError as error:
        outcome = {"state": "failed", "message": str(error)}
    except Exception as error:
        _log.exception("Job failed", extra={"job": job.id})
        outcome = {"state": "failed", "message": f"{type(error).__name__}: {error}"}
    else:
        return
    with context.database.write() as connection:
        update_job(connection, job.id, **outcome)


def report_placing(context: Context) -> None:
    """Update the jobs whose stories are being placed, and close those that are through."""
    with context.database.read() as connection:
        placing = jobs_in(connection, ["placing"])
        left = {job.id: count_pending(connection, LIVE, job.id) for job in placing}
    moved = [job for job in placing if job.total - left[job.id] != job.done or not left[job.id]]
    if moved:
        with context.database.write() as connection:
            for job in moved:
                state = "placing" if left[job.id] else "done"
                update_job(connection, job.id, state=state, done=job.total - left[job.id])


def retry_waiting(context: Context) -> None:
    """What these jobs wait for may have been installed since the last start."""
    with context.database.write() as connection:
        for job in jobs_in(connection, ["waiting"]):
            update_job(connection, job.id, state="queued")
