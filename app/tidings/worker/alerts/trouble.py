"""Telling admins that an input or the worker has stopped, once for each time that it does."""

from datetime import datetime, timedelta

from msgspec import json

from tidings.model.alerts import News
from tidings.model.live import LiveInput
from tidings.store.accounts import list_accounts
from tidings.store.alerts.channels import trouble_channels
from tidings.store.alerts.notices import Addressed, tell
from tidings.store.database import Connection
from tidings.store.feeds import list_live_inputs
from tidings.store.health import last_heartbeat
from tidings.store.installation import get_value, set_value, time_zone
from tidings.worker.context import Context

OUTAGE = timedelta(minutes=10)  # a restart or an upgrade is over sooner
_NAMED = 5


def report_stopped_inputs(context: Context, now: datetime) -> None:
    with context.database.read() as snapshot:
        told = json.decode(get_value(snapshot, "stopped_inputs") or b"[]", type=set[int])
        # After a pause of the worker every input is stale, but has not failed.
        stopped = {
            each.input.id: each
            for each in list_live_inputs(snapshot)
            if each.failures and each.health(now) == "stale"
        }
    if stopped.keys() != told:
        with context.database.write() as connection:
            if new := [each for input_id, each in stopped.items() if input_id not in told]:
                _tell_admins(context, connection, _about_inputs(new), now)
            set_value(connection, "stopped_inputs", json.encode(sorted(stopped)))


def report_outage(context: Context, connection: Connection, now: datetime) -> None:
    """Before each heartbeat. Only a worker gives notices, so this one comes afterwards."""
    last = last_heartbeat(connection)
    if last is not None and now - last > OUTAGE:
        zone = time_zone(connection)
        since, until = (f"{each.astimezone(zone):%Y-%m-%d %H:%M}" for each in (last, now))
        detail = f"No news was added from {since} to {until} ({zone}). It is running again."
        news = News("trouble", "The worker had stopped", detail, "/admin", "Tidings")
        _tell_admins(context, connection, news, now)


def _about_inputs(stopped: list[LiveInput]) -> News:
    if len(stopped) == 1:
        (only,) = stopped
        headline = f"The input “{only.input.name}” has stopped"
        detail = "It has not been read for hours. Its page says why."
        return News("trouble", headline, detail, f"/admin/feeds/{only.input.id}", "Tidings")
    names = ", ".join(each.input.name for each in stopped[:_NAMED])
    detail = f"Not read for hours: {names}{', …' if len(stopped) > _NAMED else ''}"
    headline = f"{len(stopped):,} inputs have stopped"
    return News("trouble", headline, detail, "/admin/feeds?health=stale", "Tidings")


def _tell_admins(context: Context, connection: Connection, news: News, now: datetime) -> None:
    admins = [each for each in list_accounts(connection) if each.role == "admin"]
    told = [
        Addressed(news, admin.id, trouble_channels(connection, admin.id))
        for admin in admins
        if not admin.disabled
    ]
    tell(connection, told, now, context.settings.base_url)
