"""tidings ingest, tidings rebuild"""

from typing import Annotated

import typer

from tidings.cli.options import Columns, DayFirst, read_options
from tidings.model.errors import TidingsError


def ingest(
    places: Annotated[list[str], typer.Argument(metavar="PATH_OR_URL...")],
    source: Annotated[str | None, typer.Option(help="For stories that name no source.")] = None,
    date: Annotated[str | None, typer.Option(help="For stories that have no date.")] = None,
    columns: Columns = None,
    day_first: DayFirst = None,
    private: Annotated[
        bool | None,
        typer.Option(help="Keep the stories from visitors. Mail and licensed exports are private."),
    ] = None,
) -> None:
    """Read files, folders or addresses, and put their stories into dossiers.

    Exits with 0 if all was read, 1 if something was rejected, and 2 if nothing could be done.
    """
    from tidings.cli.progress import report, run_jobs
    from tidings.worker.context import open_context
    from tidings.worker.foreground import queue_reading

    options = read_options(columns, day_first, source, date)
    with open_context() as context:
        jobs = run_jobs(context, queue_reading(context, places, options, private))
        raise typer.Exit(report(context, jobs))


def rebuild() -> None:
    """Compute dossiers, labels, bursts and the index again. Links and corrections last."""
    from tidings.cli.progress import run_jobs
    from tidings.worker.context import open_context
    from tidings.worker.foreground import queue_rebuild

    with open_context() as context:
        [job] = run_jobs(context, [queue_rebuild(context)])
    if job.state != "done":
        raise TidingsError(f"The rebuild is {job.state}. {job.message}")
    typer.echo(f"Rebuilt from {job.total:,} stories")
