"""The page of one's alerts, channels and feed, to which their forms return."""

from dataclasses import dataclass

from fastapi import APIRouter, Request, Response

from tidings.model.accounts import Credential
from tidings.model.alerts import Alert
from tidings.model.channels import SERVICES, Channel
from tidings.store.alerts.channels import channels_of
from tidings.store.alerts.rules import adopt_watches, alerts_of
from tidings.store.credentials import credentials_of
from tidings.store.database import Database
from tidings.store.health import worker_is_running
from tidings.web.access import Db, Member, SignedIn
from tidings.web.rendering import render

router = APIRouter(prefix="/alerts")


@dataclass
class AlertsPage:
    alerts: list[Alert]
    channels: list[Channel]
    schemes: list[str]
    feed: Credential | None
    worker_runs: bool
    new_feed: str
    error: str


@router.get("")
def alerts_page(request: Request, viewer: Member, db: Db) -> Response:
    return show_alerts(request, viewer, db)


def show_alerts(
    request: Request, viewer: SignedIn, db: Database, new_feed: str = "", error: str = ""
) -> Response:
    adopt_watches(db)
    own = viewer.account.id
    with db.read() as connection:
        page = AlertsPage(
            alerts=alerts_of(connection, own),
            channels=channels_of(connection, own),
            schemes=sorted(SERVICES),
            feed=next(iter(credentials_of(connection, own, "feed")), None),
            worker_runs=worker_is_running(connection),
            new_feed=new_feed,
            error=error,
        )
    status = 400 if error else 200
    return render(
        request, "alerts/alerts.html", page, block="channel_list", status=status, fleeting=True
    )
