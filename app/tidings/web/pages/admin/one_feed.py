"""One feed or watched folder: its health, what it could not store, and how it is polled."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from tidings.inputs.live.addresses import without_credentials
from tidings.inputs.live.lists import new_feed
from tidings.model.errors import InputError
from tidings.model.jobs import Job
from tidings.model.live import Health, LiveInput, Problem
from tidings.store import feeds
from tidings.store.action_log import log_action
from tidings.store.feeds_health import count_fetches, problems_of
from tidings.store.input_details import InputSummary, jobs_of_input, summarise
from tidings.web.access import Admin, Db
from tidings.web.addresses import Id, local_path
from tidings.web.parameters import FormText
from tidings.web.rendering import redirect, render

router = APIRouter(prefix="/admin/feeds")

_INTERVALS = {5: "5 minutes", 15: "15 minutes", 60: "hour", 360: "6 hours", 1440: "day"}
_JOBS_SHOWN = 10


@dataclass
class FeedPage:
    live: LiveInput
    health: Health
    address: str  # without its password
    summary: InputSummary
    fetches: int
    problems: list[Problem]
    jobs: list[Job]
    intervals: dict[int, str]


@router.get("/{input_id}")
def feed_page(request: Request, _: Admin, db: Db, input_id: Id) -> Response:
    with db.read() as connection:
        live = feeds.get_live_input(connection, input_id)
        page = FeedPage(
            live,
            live.health(datetime.now(UTC)),
            without_credentials(live.input.location),
            summarise(connection, live.input),
            count_fetches(connection, input_id),
            problems_of(connection, input_id),
            jobs_of_input(connection, input_id, _JOBS_SHOWN),
            _INTERVALS,
        )
    return render(request, "admin/feed.html", page, block="live")


@router.post("/{input_id}/settings")
def change(
    request: Request,
    viewer: Admin,
    db: Db,
    input_id: Id,
    address: FormText,
    minutes: Annotated[int, Form(ge=min(_INTERVALS), le=max(_INTERVALS))],
    follows_links: Annotated[bool, Form()] = False,
) -> Response:
    path = f"/admin/feeds/{input_id}"
    with db.write() as connection:
        known = feeds.get_live_input(connection, input_id).input
        if known.kind != "feed":
            raise InputError("A watched folder has no such settings.")
        if address.strip() != without_credentials(known.location):
            try:
                feed = new_feed(address)
            except InputError as error:
                raise InputError(f"The address cannot be used: {error}.") from None
            if not feeds.move_feed(connection, input_id, feed.url, feed.server):
                raise InputError("Another feed has that address.")
            feeds.update_live_input(connection, input_id, etag=None, modified=None, failures=0)
        feeds.update_live_input(connection, input_id, minutes=minutes, follows_links=follows_links)
        feeds.poll_now(connection, input_id)
        log_action(connection, viewer.account.id, "Changed settings of feed", known.name, path)
    return redirect(request, path, notice="Saved.")


@router.post("/{input_id}/pause")
def pause(
    request: Request,
    viewer: Admin,
    db: Db,
    input_id: Id,
    paused: Annotated[bool, Form()],
    next: FormText = "/admin/feeds",
) -> Response:
    done = "Paused" if paused else "Resumed"
    with db.write() as connection:
        name = feeds.get_live_input(connection, input_id).input.name
        feeds.update_live_input(connection, input_id, paused=paused)
        feeds.poll_now(connection, input_id)
        log_action(connection, viewer.account.id, f"{done} input", name, f"/admin/feeds/{input_id}")
    return redirect(request, local_path(next), notice=f"{done} {name}.")


@router.post("/{input_id}/poll")
def poll(
    request: Request, viewer: Admin, db: Db, input_id: Id, next: FormText = "/admin/feeds"
) -> Response:
    with db.write() as connection:
        live = feeds.get_live_input(connection, input_id)
        name = live.input.name
        if live.paused:
            raise InputError(f"“{name}” is paused. Resume it first.")
        feeds.poll_now(connection, input_id)
        log_action(connection, viewer.account.id, "Polled input", name, f"/admin/feeds/{input_id}")
    return redirect(request, local_path(next), notice=f"Polling {name}.")
