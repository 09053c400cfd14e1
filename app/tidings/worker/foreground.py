"""Seeing jobs through from the command line, alone or beside a running worker."""

import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tidings.inputs.live.addresses import is_web_address, web_address, without_credentials
from tidings.inputs.reading import check_options
from tidings.model.errors import InputError
from tidings.model.jobs import InputKind, Job
from tidings.model.story import ReadOptions
from tidings.store.database import Connection
from tidings.store.inputs import add_input, find_input, get_input, update_input
from tidings.store.jobs import jobs_in, jobs_since, queue_job
from tidings.store.privacy import set_input_privacy
from tidings.worker.context import Context
from tidings.worker.coordinator import try_coordinating
from tidings.worker.jobs import retry_waiting, run_next_job
from tidings.worker.reading import read_input
from tidings.worker.service import transcribe_next

_WAIT_SECONDS = 0.1
_MANY = 300  # stories, among which some name is sure to be doubtful


def queue_reading(
    context: Context, places: Sequence[str], options: ReadOptions, private: bool | None = None
) -> list[int]:
    """A job for each path or address. Settings given once are kept for later readings."""
    check_options(options)
    job_ids = []
    with context.database.write() as connection:
        for place in places:
            kind, *texts = _input_at(connection, place)
            location, name = (text.encode(errors="replace").decode() for text in texts)
            input_id = add_input(connection, kind, name, location, options, private)
            known = get_input(connection, input_id)
            corrected = options not in (ReadOptions(), known.options)
            if corrected:
                update_input(connection, input_id, options=options)
            if private is not None and private != known.private:
                set_input_privacy(connection, input_id, private)
            details = {"corrected": True} if corrected else {}
            job_ids.append(queue_job(connection, "read", f"Read {name}", input_id, details))
    return job_ids


def _input_at(connection: Connection, place: str) -> tuple[InputKind, str, str]:
    """Its kind, location and name. An address is read once, unless it is a feed's already."""
    if not is_web_address(place):
        path = Path(place).absolute()
        return "path", str(path), path.name
    with suppress(InputError):  # reading rejects it, and goes on with the others
        place = web_address(place)
    name = without_credentials(place).partition("://")[2].partition("?")[0].rstrip("/")
    return "feed" if find_input(connection, "feed", place) else "page", place, name


def queue_rebuild(context: Context) -> int:
    """An interrupted rebuild is finished rather than begun again."""
    with context.database.write() as connection:
        interrupted = jobs_in(connection, ["running"], "rebuild")
        return interrupted[0].id if interrupted else queue_job(connection, "rebuild", "Rebuild")


def followed_jobs(context: Context, job_ids: Sequence[int]) -> list[Job]:
    """These jobs, and the transcriptions of their inputs."""
    with context.database.read() as connection:
        return jobs_since(connection, job_ids)


def see_through(context: Context, job_ids: Sequence[int]) -> list[Job]:
    """Do whatever no other process is doing, until these jobs have ended."""
    retry_waiting(context)
    while True:
        with try_coordinating(context) as coordinator:
            if coordinator:
                coordinator.warm_up()
            while run_next_job(context, "read", read_input):
                pass
            if coordinator and sum(job.total for job in followed_jobs(context, job_ids)) > _MANY:
                coordinator.warm_up_fully()
            while coordinator and coordinator.step():
                pass
        if transcribe_next(context):
            continue
        jobs = followed_jobs(context, job_ids)
        if all(job.state not in ("queued", "running", "placing") for job in jobs):
            return jobs
        time.sleep(_WAIT_SECONDS)
