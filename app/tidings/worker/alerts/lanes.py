"""Of several workers one gives notices and one sends them. The others stand by."""

from collections.abc import Callable
from datetime import UTC, datetime

from tidings.store.locks import try_lock
from tidings.worker.alerts.delivering import deliver_next
from tidings.worker.alerts.noticing import give_notices
from tidings.worker.alerts.trouble import report_stopped_inputs
from tidings.worker.context import Context

_NOTICING_SECONDS = 5.0  # what one poll of the feeds brings then mostly shares a message
_DELIVERING_SECONDS = 1.0


def notice(context: Context) -> bool:
    return _while_owning(context, "noticing", _notice, _NOTICING_SECONDS)


def deliver(context: Context) -> bool:
    return _while_owning(context, "delivering", deliver_next, _DELIVERING_SECONDS)


def _notice(context: Context, now: datetime) -> bool:
    report_stopped_inputs(context, now)
    return give_notices(context, now)


def _while_owning(
    context: Context, name: str, step: Callable[[Context, datetime], bool], rest: float
) -> bool:
    with try_lock(context.database, name) as lock:
        while lock is not None and not context.stopping.is_set():
            lock.confirm()
            if not step(context, datetime.now(UTC)):
                context.stopping.wait(rest)
    return False
