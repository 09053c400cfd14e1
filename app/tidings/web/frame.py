"""What the frame around every page shows to an account, read in one transaction."""

import time
from dataclasses import dataclass, field

from fastapi import Request

from tidings.model.errors import StoreError
from tidings.store.alerts.notices import count_unread
from tidings.store.desks import Desk, desks_of
from tidings.store.health import HEARTBEAT_SECONDS, worker_is_running
from tidings.web.access import identify


@dataclass(frozen=True)
class Frame:
    desks: list[Desk] = field(default_factory=list)
    unread_notices: int = 0
    worker_stopped: bool = False  # only admins are told


def frame(request: Request) -> Frame:
    if not hasattr(request.state, "frame"):
        try:
            request.state.frame = _read(request)
        except StoreError:
            request.state.frame = Frame()  # the page that says so must still render
    found: Frame = request.state.frame
    return found


def _read(request: Request) -> Frame:
    viewer, state = identify(request), request.app.state
    if viewer.account is None:
        return Frame()
    worker_may_be_starting = time.monotonic() - state.started < HEARTBEAT_SECONDS
    with state.database.read() as connection:
        return Frame(
            desks_of(connection, viewer.account.id),
            count_unread(connection, viewer.account.id),
            viewer.is_admin and not worker_may_be_starting and not worker_is_running(connection),
        )
