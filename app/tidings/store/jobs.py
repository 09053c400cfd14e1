"""The queue of jobs and their history."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from typing import Any

import msgspec
from sqlalchemy import Connection, func, select

from tidings.model.errors import NotFoundError
from tidings.model.jobs import UNFINISHED, Job, JobKind, JobState
from tidings.model.story import Reject
from tidings.store.tables.jobs import jobs, rejects


def queue_job(
    connection: Connection,
    kind: JobKind,
    title: str,
    input_id: int | None = None,
    details: dict[str, Any] | None = None,
) -> int:
    """The id of the job, which is added unless the same one has yet to start."""
    details = details or {}
    for job in jobs_in(connection, ("queued", "waiting"), kind):
        if (job.input_id, job.details) == (input_id, details):
            return job.id
    insert = jobs.insert().values(
        kind=kind,
        state="queued",
        title=title,
        input_id=input_id,
        details=details,
        created=datetime.now(UTC),
    )
    return int(connection.execute(insert.returning(jobs.c.id)).scalar_one())


def get_job(connection: Connection, job_id: int) -> Job:
    row = connection.execute(select(jobs).where(jobs.c.id == job_id)).first()
    if row is None:
        raise NotFoundError("There is no such job.")
    return msgspec.convert(row, Job, from_attributes=True)


def jobs_in(
    connection: Connection, states: Collection[JobState], kind: JobKind | None = None
) -> list[Job]:
    query = select(jobs).where(jobs.c.state.in_(states)).order_by(jobs.c.id)
    rows = connection.execute(query.where(jobs.c.kind == kind) if kind else query).all()
    return msgspec.convert(rows, list[Job], from_attributes=True)


def jobs_since(connection: Connection, job_ids: Collection[int]) -> list[Job]:
    """These jobs, and the transcriptions of their inputs that are unfinished or ended since."""
    own = jobs.alias()
    ours = select(own).where(own.c.id.in_(job_ids)).subquery()
    begun = select(func.min(ours.c.created)).scalar_subquery()
    caused = (jobs.c.kind == "transcribe") & jobs.c.input_id.in_(select(ours.c.input_id))
    recent = jobs.c.finished.is_(None) | (jobs.c.finished >= begun)
    query = select(jobs).where(jobs.c.id.in_(job_ids) | (caused & recent)).order_by(jobs.c.id)
    return msgspec.convert(connection.execute(query).all(), list[Job], from_attributes=True)


def job_history(connection: Connection, limit: int, offset: int = 0) -> list[Job]:
    rows = connection.execute(select(jobs).order_by(jobs.c.id.desc()).limit(limit).offset(offset))
    return msgspec.convert(rows.all(), list[Job], from_attributes=True)


def update_job(connection: Connection, job_id: int, **values: Any) -> bool:
    """Change an unfinished job. False means that it was cancelled or has ended."""
    if values.get("state", "running") not in UNFINISHED:
        values["finished"] = datetime.now(UTC)
    change = jobs.update().where(jobs.c.id == job_id, jobs.c.state.in_(UNFINISHED)).values(values)
    return connection.execute(change).rowcount > 0


def cancel_job(connection: Connection, job_id: int) -> None:
    """Stories that the job has already stored stay, and are still placed."""
    update_job(connection, job_id, state="cancelled")


def retry_job(connection: Connection, job_id: int) -> int:
    job = get_job(connection, job_id)
    if job.state in UNFINISHED:
        if job.state == "waiting":
            update_job(connection, job_id, state="queued", message="")
        return job_id
    return queue_job(connection, job.kind, job.title, job.input_id, job.details)


def start_job(connection: Connection, job_id: int) -> bool:
    """Begin, or begin again after an interruption, with the counts at zero."""
    counts = dict.fromkeys(("added", "updated", "known", "rejected"), 0)
    unclaimed = jobs.update().where(jobs.c.id == job_id, jobs.c.state.in_(("queued", "running")))
    started = (
        connection.execute(unclaimed.values(state="running", message="", **counts)).rowcount > 0
    )
    if started:
        connection.execute(rejects.delete().where(rejects.c.job_id == job_id))
    return started


def count_stories(
    connection: Connection, job_id: int, added: int, updated: int, known: int
) -> None:
    counted = jobs.update().values(
        added=jobs.c.added + added, updated=jobs.c.updated + updated, known=jobs.c.known + known
    )
    connection.execute(counted.where(jobs.c.id == job_id))


def add_rejects(connection: Connection, job_id: int, rejected: Sequence[Reject]) -> None:
    if rejected:
        rows = [
            {"job_id": job_id, "origin": each.origin, "place": each.place, "reason": each.reason}
            for each in rejected
        ]
        connection.execute(rejects.insert(), rows)
        counted = jobs.update().values(rejected=jobs.c.rejected + len(rejected))
        connection.execute(counted.where(jobs.c.id == job_id))


def job_rejects(
    connection: Connection, job_id: int, limit: int | None = None, offset: int = 0
) -> list[Reject]:
    query = select(rejects.c.origin, rejects.c.place, rejects.c.reason).order_by(rejects.c.id)
    page = query.where(rejects.c.job_id == job_id).limit(limit).offset(offset)
    return [Reject(*row) for row in connection.execute(page)]
