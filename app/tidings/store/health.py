"""Whether the worker is alive and keeping up."""

import time
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection, func, select

from tidings.store.installation import get_value, set_value
from tidings.store.tables.derived import pending

HEARTBEAT_SECONDS = 10
_STOPPED_AFTER_SECONDS = 6 * HEARTBEAT_SECONDS


@dataclass(frozen=True)
class WorkerHealth:
    heartbeat: datetime | None
    running: bool
    pending: int
    lag: float  # seconds for which the longest-waiting story has waited


def beat(connection: Connection) -> None:
    set_value(connection, "heartbeat", str(time.time()).encode())


def last_heartbeat(connection: Connection) -> datetime | None:
    stored = get_value(connection, "heartbeat")
    return datetime.fromtimestamp(float(stored), UTC) if stored else None


def worker_is_running(connection: Connection) -> bool:
    heartbeat = last_heartbeat(connection)
    return heartbeat is not None and time.time() - heartbeat.timestamp() < _STOPPED_AFTER_SECONDS


def worker_health(connection: Connection) -> WorkerHealth:
    count, oldest = connection.execute(select(func.count(), func.min(pending.c.queued))).one()
    lag = time.time() - oldest.timestamp() if oldest else 0.0
    return WorkerHealth(last_heartbeat(connection), worker_is_running(connection), count, lag)
