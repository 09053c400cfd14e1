"""tidings serve, tidings worker, tidings demo"""

import os
import signal
from typing import Annotated

import typer

Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=0, max=65535)]
Worker = Annotated[bool, typer.Option(help="Run a worker process beside the server.")]
Public = Annotated[bool, typer.Option("--public", help="Let anyone read without signing in.")]


def serve(
    host: Host = "127.0.0.1", port: Port = 8000, public: Public = False, worker: Worker = True
) -> None:
    """Run the web server, with a worker process beside it."""
    from contextlib import nullcontext

    from tidings.logs import start_logging
    from tidings.settings import load_settings
    from tidings.web import server
    from tidings.worker.process import worker_process

    settings = load_settings()
    settings.public |= public
    start_logging(settings.log_level)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the worker is stopped too
    with worker_process() if worker else nullcontext():
        server.serve(settings, host, port)


def worker(
    check: Annotated[
        bool, typer.Option("--check", help="Only ask whether one is running.")
    ] = False,
) -> None:
    """Run the worker alone. A second one stands by, and takes over if the first stops."""
    from tidings.logs import start_logging
    from tidings.store.health import worker_is_running
    from tidings.worker.context import open_context

    with open_context() as context:
        if check:
            with context.database.read() as connection:
                raise typer.Exit(0 if worker_is_running(connection) else 1)
        from tidings.worker.service import run_worker

        start_logging(context.settings.log_level)
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: context.stopping.set())
        run_worker(context)


def demo(
    host: Host = "127.0.0.1", port: Port = 8000, public: Public = True, worker: Worker = True
) -> None:
    """Download 3,824 real articles, disclose them in a folder of their own, and serve them."""
    from tidings.cli.progress import report, run_jobs
    from tidings.demo import fetch_demo_inputs
    from tidings.model.story import ReadOptions
    from tidings.settings import load_settings
    from tidings.worker.context import open_context
    from tidings.worker.foreground import queue_reading

    settings = load_settings()
    os.environ.update(TIDINGS_HOME=str(settings.home / "demo"), TIDINGS_DATABASE_URL="")
    os.environ.setdefault("TIDINGS_LOG_LEVEL", "warning")
    typer.echo("Fetching the sample corpus and spaCy's English model, unless they are here already")
    paths = [str(path) for path in fetch_demo_inputs(settings.cache)]
    with open_context() as context:
        report(context, run_jobs(context, queue_reading(context, paths, ReadOptions())))
    serve(host, port, public, worker)
