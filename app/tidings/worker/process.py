"""A worker in a process of its own, which lives as long as the server that started it."""

import multiprocessing
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from tidings.runtime import follow_parent

_PAUSE_SECONDS = 2  # before each start; the first leaves the cores to the starting server
_WATCH_SECONDS = 1
_STOP_SECONDS = 5


@contextmanager
def worker_process() -> Iterator[None]:
    """It is started again if it dies."""
    stopping = threading.Event()
    spawn = multiprocessing.get_context("spawn")

    def supervise() -> None:
        while not stopping.wait(_PAUSE_SECONDS):
            process = spawn.Process(target=_work)
            process.start()
            while process.is_alive() and not stopping.wait(_WATCH_SECONDS):
                pass
            process.terminate()
            process.join(_STOP_SECONDS)
            process.kill()

    supervisor = threading.Thread(target=supervise, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()


def _work() -> None:
    follow_parent()
    from tidings.logs import start_logging
    from tidings.worker.context import open_context
    from tidings.worker.service import run_worker

    with open_context() as context:
        start_logging(context.settings.log_level)
        signal.signal(signal.SIGTERM, lambda *_: context.stopping.set())
        run_worker(context)
