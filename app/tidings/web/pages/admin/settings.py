"""The time zone, and a look at the settings that come from the environment."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated
from zoneinfo import available_timezones

from fastapi import APIRouter, Form, Request, Response

from tidings.settings import Settings
from tidings.store.action_log import log_action
from tidings.store.rezone import set_time_zone
from tidings.web.access import Admin, Config, Db
from tidings.web.addresses import local_path
from tidings.web.parameters import FormText
from tidings.web.rendering import redirect, render

router = APIRouter(prefix="/admin/settings")


@dataclass
class SettingsPage:
    zones: list[str]
    settings: Settings


@cache
def zone_names() -> list[str]:
    """Without the old aliases, and the Etc zones whose signs are the wrong way round."""
    regions = "Africa America Antarctica Arctic Asia Atlantic Australia Europe Indian Pacific"
    named = (zone for zone in available_timezones() if zone.split("/")[0] in regions.split())
    return ["UTC", *sorted(named)]


@router.get("")
def settings_page(request: Request, _: Admin, settings: Config) -> Response:
    page = SettingsPage(zone_names(), settings)
    return render(request, "admin/settings.html", page)


@router.post("/time-zone")
def change_time_zone(
    request: Request,
    viewer: Admin,
    db: Db,
    zone: Annotated[str, Form(max_length=100)],
    next: FormText = "/admin/settings",
) -> Response:
    with db.write() as connection:
        set_time_zone(connection, zone)
        log_action(connection, viewer.account.id, "Set the time zone", zone)
    return redirect(request, local_path(next), notice=f"The time zone is now {zone}.")
