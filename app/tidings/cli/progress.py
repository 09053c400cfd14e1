"""Running jobs in the foreground, with a progress bar on a terminal."""

import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import typer

from tidings.cli.terminal import printable
from tidings.model.jobs import Job
from tidings.model.story import Reject
from tidings.store.jobs import job_rejects
from tidings.worker.context import Context
from tidings.worker.foreground import followed_jobs, see_through

_REDRAW_SECONDS = 0.25
_REJECTS_SHOWN = 200  # per job; the admin page has them all
_INTERRUPTED = 130


def run_jobs(context: Context, job_ids: Sequence[int]) -> list[Job]:
    try:
        with _progress_bar(context, job_ids):
            return see_through(context, job_ids)
    except KeyboardInterrupt:
        typer.echo("Interrupted. Nothing is lost: run the command again to go on.", err=True)
        raise typer.Exit(_INTERRUPTED) from None


def report(context: Context, jobs: Sequence[Job]) -> int:
    """Say what was stored and what was not. Returns the exit code."""
    with context.database.read() as connection:
        for job in jobs:
            report_rejects(job_rejects(connection, job.id, _REJECTS_SHOWN))
            if job.rejected > _REJECTS_SHOWN:
                _warn(f"… and {job.rejected - _REJECTS_SHOWN:,} more, listed on the admin page")
            if job.state != "done" and not job.rejected:
                _warn(f"{job.title}: {job.state}. {job.message}")
    added, updated, known, rejected = (
        sum(getattr(job, count) for job in jobs)
        for count in ("added", "updated", "known", "rejected")
    )
    typer.echo(f"{added:,} new, {updated:,} edited, {known:,} already known, {rejected:,} rejected")
    if not rejected and all(job.state == "done" for job in jobs):
        return 0
    return 1 if added or updated or known or any(j.state == "waiting" for j in jobs) else 2


def report_rejects(rejects: Sequence[Reject]) -> None:
    for reject in rejects:
        place = f"{reject.origin}, {reject.place}" if reject.place else reject.origin
        _warn(f"{place}: {reject.reason}")


def _warn(message: str) -> None:
    typer.echo(printable(message), err=True)


@contextmanager
def _progress_bar(context: Context, job_ids: Sequence[int]) -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    finished = threading.Event()
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("Reading", total=None)

        def redraw() -> None:
            while not finished.wait(_REDRAW_SECONDS):
                jobs = followed_jobs(context, job_ids)
                if total := sum(job.total for job in jobs):
                    done = sum(job.done for job in jobs)
                    progress.update(task, description="Disclosing", completed=done, total=total)
                else:
                    progress.update(task, completed=sum(job.added + job.known for job in jobs))

        threading.Thread(target=redraw, daemon=True).start()
        try:
            yield
        finally:
            finished.set()
