"""Saving a search as an alert, and changing or removing any alert."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response

from tidings.model.alerts import Alert, Rule
from tidings.model.channels import Channel
from tidings.model.errors import InputError
from tidings.store.alerts import rules
from tidings.store.alerts.channels import channels_of
from tidings.store.database import Database
from tidings.web.access import Db, Member, SignedIn
from tidings.web.addresses import FormId, Id
from tidings.web.pages.accounts.forms import Field
from tidings.web.parameters import Q
from tidings.web.rendering import redirect, render

router = APIRouter(prefix="/alerts")

_Ticked = Annotated[bool, Form()]


@dataclass
class AlertForm:
    alert: Alert | None  # None until it is saved
    rule: Rule
    channels: list[Channel]
    error: str


async def _rule(
    query: Field = "",
    name: Field = "",
    on_match: _Ticked = False,
    on_burst: _Ticked = False,
    min_sources: Annotated[int, Form()] = 1,
    digest_hour: Annotated[int | None, Form()] = None,
    channel_id: Annotated[FormId | None, Form()] = None,
    paused: _Ticked = False,
) -> Rule:
    return Rule(query, name, on_match, on_burst, min_sources, digest_hour, channel_id, paused)


Chosen = Annotated[Rule, Depends(_rule)]


@router.get("/new")
def new_alert(request: Request, viewer: Member, db: Db, q: Q = "") -> Response:
    return _form(request, viewer, db, None, Rule(query=q))


@router.post("/new")
def add_alert(request: Request, viewer: Member, db: Db, rule: Chosen) -> Response:
    try:
        with db.write() as connection:
            rules.add_alert(connection, viewer.account.id, rule)
    except InputError as error:
        return _form(request, viewer, db, None, rule, str(error))
    return redirect(request, "/alerts", notice="Saved. You will be told of news from now on.")


@router.get("/{alert_id}")
def edit_alert(request: Request, viewer: Member, db: Db, alert_id: Id) -> Response:
    with db.read() as connection:
        alert = rules.get_alert(connection, viewer.account.id, alert_id)
    return _form(request, viewer, db, alert, alert.rule)


@router.post("/{alert_id}")
def change_alert(request: Request, viewer: Member, db: Db, alert_id: Id, rule: Chosen) -> Response:
    with db.read() as connection:
        alert = rules.get_alert(connection, viewer.account.id, alert_id)
    try:
        with db.write() as connection:
            rules.change_alert(connection, viewer.account.id, alert_id, rule)
    except InputError as error:
        return _form(request, viewer, db, alert, rule, str(error))
    return redirect(request, "/alerts", notice="Saved.")


@router.post("/{alert_id}/remove")
def remove_alert(request: Request, viewer: Member, db: Db, alert_id: Id) -> Response:
    with db.write() as connection:
        rules.remove_alert(connection, viewer.account.id, alert_id)
    return redirect(request, "/alerts", notice="Removed. The notices that it gave are kept.")


def _form(
    request: Request,
    viewer: SignedIn,
    db: Database,
    alert: Alert | None,
    rule: Rule,
    error: str = "",
) -> Response:
    with db.read() as connection:
        form = AlertForm(alert, rule, channels_of(connection, viewer.account.id), error)
    return render(request, "alerts/alert.html", form, status=400 if error else 200)
