"""Seeing jobs through from the command line, alone or beside a running worker."""

import time
from collections.abc import Sequence
from pathlib import Path

from tidings.inputs.reading import check_options
from tidings.model.jobs import Job
from tidings.model.story import ReadOptions
from tidings.store.inputs import add_input, get_input, update_input
from tidings.store.jobs import jobs_in, jobs_since, queue_job
from tidings.store.privacy import set_input_privacy
from tidings.worker.context import Context
from tidings.worker.coordinator import try_coordinating
from tidings.worker.jobs import retry_waiting, run_next_job
from tidings.worker.reading import read_input
from tidings.worker.service import transcribe_next

_WAIT_SECONDS = 0.1


def queue_reading(
    context: Context, places: Sequence[str], options: ReadOptions, private: bool | None = None
) -> list[int]:
    """A job for each path. Settings given once are kept for later readings."""
    check_options(options)
    job_ids = []
    with context.database.write() as connection:
        for place in places:
            path = Path(place).absolute()
            location, name = (
                text.encode(errors="replace").decode() for text in (str(path), path.name)
            )
            input_id = add_input(connection, "path", name, location, options, private)
            known = get_input(connection, input_id)
            corrected = options not in (ReadOptions(), known.options)
            if corrected:
                update_input(connection, input_id, options=options)
            if private is not None and private != known.private:
                set_input_privacy(connection, input_id, private)
            details = {"corrected": True} if corrected else {}
            job_ids.append(queue_job(connection, "read", f"Read {name}", input_id, details))
    return job_ids


def queue_rebuild(context: Context) -> int:
    """An interrupted rebuild is finished rather than begun again."""
    with context.database.write() as connection:
        interrupted = jobs_in(connection, ("running",), "rebuild")
        return interrupted[0].id if interrupted else queue_job(connection, "rebuild", "Rebuild")


def followed_jobs(context: Context, job_ids: Sequence[int]) -> list[Job]:
    """These jobs, and the transcriptions of their inputs."""
    with context.database.read() as connection:
        return jobs_since(connection, job_ids)


def see_through(context: Context, job_ids: Sequence[int]) -> list[Job]:
    """Do whatever no other process is doing, until these jobs have ended."""
    retry_waiting(context)
    while True:
        while run_next_job(context, "read", read_input) or transcribe_next(context):
            pass
        with try_coordinating(context) as coordinator:
            while coordinator and coordinator.step():
                pass
        jobs = followed_jobs(context, job_ids)
        if all(job.state not in ("queued", "running", "placing") for job in jobs):
            return jobs
        time.sleep(_WAIT_SECONDS)
