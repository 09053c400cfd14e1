"""The lane that fetches. One worker owns it, and starts a thread for each request that is due."""

import logging
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from queue import Empty, SimpleQueue

from tidings.inputs.live.guard import Guard
from tidings.inputs.live.robots import Robots
from tidings.model.errors import NotFoundError, TidingsError
from tidings.model.live import FetchKind
from tidings.store.database import Connection
from tidings.store.feeds import next_due
from tidings.store.feeds_queue import next_fetch
from tidings.store.locks import try_lock
from tidings.worker.context import Context
from tidings.worker.polling_feed import poll_feed
from tidings.worker.polling_links import follow_link, store_overdue_teasers

_log = logging.getLogger(__name__)

# Requests at once: in all, and to one server. Slow downloads take no turn from a feed.
_AT_ONCE = {"feed": (24, 2), "article": (12, 1), "episode": (2, 1)}
_IDLE_SECONDS = 1.0
_ERROR_SECONDS = 5.0


@dataclass(frozen=True)
class _Request:
    kind: str
    id: int
    server: str


def poll_feeds(context: Context) -> bool:
    with try_lock(context.database, "polling") as owned:
        if owned:
            poller = Poller(context)
            while not context.stopping.is_set():
                poller.step()
    return False


class Poller:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._guard = Guard(context.settings.allowed_networks)
        self._robots = Robots(self._guard)
        self._running: set[_Request] = set()  # only the polling thread touches this
        self._ended: SimpleQueue[_Request] = SimpleQueue()

    def step(self, wait: float = _IDLE_SECONDS) -> bool:
        """Start what is due, and wait for something to end. False if nothing was going on."""
        store_overdue_teasers(self._context)
        with self._context.database.read() as connection:
            now = datetime.now(UTC)
            while self._start_poll(connection, now):
                pass
            for kind in ("article", "episode"):
                while self._start_fetch(connection, kind, now):
                    pass
        was_busy = bool(self._running)
        with suppress(Empty):
            self._running.remove(self._ended.get(timeout=wait))
            while True:
                self._running.remove(self._ended.get_nowait())
        return was_busy

    def _start_poll(self, connection: Connection, now: datetime) -> bool:
        if not self._has_room("feed"):
            return False
        ids = [request.id for request in self._running if request.kind == "feed"]
        live = next_due(connection, "feed", now, ids, self._busy_servers("feed"))
        if live:
            work = partial(poll_feed, self._context, self._guard, live)
            self._start(_Request("feed", live.input.id, live.server), work)
        return live is not None

    def _start_fetch(self, connection: Connection, kind: FetchKind, now: datetime) -> bool:
        if not self._has_room(kind):
            return False
        due = next_fetch(connection, kind, now, self._busy_servers(kind))
        if due:
            work = partial(follow_link, self._context, self._guard, self._robots, due)
            self._start(_Request(kind, due.id, due.server), work)
        return due is not None

    def _has_room(self, kind: str) -> bool:
        return sum(request.kind == kind for request in self._running) < _AT_ONCE[kind][0]

    def _busy_servers(self, kind: str) -> list[str]:
        load = Counter(request.server for request in self._running if request.kind == kind)
        return [server for server, count in load.items() if count >= _AT_ONCE[kind][1]]

    def _start(self, request: _Request, work: Callable[[], None]) -> None:
        # A pool's threads would keep a stopping worker waiting for their downloads.
        threading.Thread(target=self._run, args=(request, work), daemon=True).start()
        self._running.add(request)

    def _run(self, request: _Request, work: Callable[[], None]) -> None:
        try:
            work()
        except NotFoundError:
            pass  # the input was removed meanwhile
        except Exception as error:
            if not self._context.stopping.is_set():
                unexpected = not isinstance(error, TidingsError)
                _log.error("%s", error, extra={"server": request.server}, exc_info=unexpected)
            self._context.stopping.wait(_ERROR_SECONDS)  # it is still due
        finally:
            self._ended.put(request)
