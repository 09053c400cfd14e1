"""The long-running worker: the coordinator, and a thread for each lane of other work."""

import logging
import multiprocessing
import threading
import time
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from functools import partial

from tidings.model.errors import TidingsError
from tidings.store.health import HEARTBEAT_SECONDS, beat
from tidings.worker.alerts.lanes import deliver, notice
from tidings.worker.alerts.trouble import report_outage
from tidings.worker.context import Context
from tidings.worker.coordinator import try_coordinating
from tidings.worker.executor import open_pool
from tidings.worker.folders import watch_folders
from tidings.worker.housekeeping import keep_house
from tidings.worker.jobs import retry_waiting, run_next_job
from tidings.worker.reading import read_input, transcribe_recording

_log = logging.getLogger(__name__)

Lane = Callable[[Context], bool]  # does one piece of work; False if there was none
_IDLE_SECONDS = 0.2
_STANDBY_SECONDS = 1.0
_ERROR_SECONDS = 5.0


def _heartbeat(context: Context) -> bool:
    with context.database.write() as connection:
        report_outage(context, connection, datetime.now(UTC))
        beat(connection)
    return False


def _read(context: Context) -> bool:
    return run_next_job(context, "read", read_input)


def transcribe_next(context: Context) -> bool:
    # A pool for each recording gives the speech model's memory back afterwards.
    with closing(open_pool(context.settings, processes=1)) as pool:
        return run_next_job(context, "transcribe", partial(transcribe_recording, pool))


def _poll(context: Context) -> bool:
    from tidings.worker.polling import poll_feeds  # so that reading files loads no HTTP client

    return poll_feeds(context)


def _coordinate(context: Context) -> bool:
    with try_coordinating(context) as coordinator:
        if coordinator is not None:
            _log.info("This worker owns clustering")
            coordinator.warm_up()
            coordinator.warm_up_fully()
            while not context.stopping.is_set():
                if not coordinator.step():
                    context.stopping.wait(_IDLE_SECONDS)
    return False


# Each lane, with the seconds for which it rests when it has nothing to do.
LANES: dict[str, tuple[Lane, float]] = {
    "heartbeat": (_heartbeat, HEARTBEAT_SECONDS),
    "reading": (_read, _IDLE_SECONDS),
    "transcription": (transcribe_next, _STANDBY_SECONDS),
    "polling": (_poll, _STANDBY_SECONDS),
    "folders": (watch_folders, _STANDBY_SECONDS),
    "housekeeping": (keep_house, _STANDBY_SECONDS),
    "noticing": (notice, _STANDBY_SECONDS),
    "delivering": (deliver, _STANDBY_SECONDS),
    "clustering": (_coordinate, _STANDBY_SECONDS),
}


def run_worker(context: Context) -> None:
    """Until `context.stopping` is set. Work in hand may be cut off: all of it is safe to repeat."""
    retry_waiting(context)
    for name, (lane, rest) in LANES.items():
        threading.Thread(target=_loop, args=(context, lane, rest), name=name, daemon=True).start()
    # A signal that reaches another thread is handled only when this one wakes.
    while not context.stopping.is_set():
        time.sleep(_IDLE_SECONDS)
    for child in multiprocessing.active_children():
        child.terminate()


def _loop(context: Context, lane: Lane, rest: float) -> None:
    name = threading.current_thread().name
    while not context.stopping.is_set():
        try:
            pause = 0 if lane(context) else rest
        except Exception as error:
            if not context.stopping.is_set():
                expected = isinstance(error, TidingsError)
                _log.error("%s Trying again.", error, extra={"lane": name}, exc_info=not expected)
            pause = _ERROR_SECONDS
        context.stopping.wait(pause)
