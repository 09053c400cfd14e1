"""One's own notices, alerts and channels."""

from typing import Annotated

from fastapi import APIRouter, Body

from tidings.model.alerts import Alert, Notice, Rule
from tidings.model.channels import Channel
from tidings.model.paging import Page
from tidings.store.alerts import rules
from tidings.store.alerts.channels import channels_of
from tidings.store.alerts.notices import mark_read, page_of_notices
from tidings.web.access import Db, Member
from tidings.web.addresses import FormId, Id, PageNumber
from tidings.web.parameters import PageSize

router = APIRouter(prefix="/api", tags=["Alerts"])


@router.get("/notices")
def notices(
    viewer: Member, db: Db, unread: bool = False, page: PageNumber = 1, size: PageSize = 50
) -> Page[Notice]:
    """Your notices, newest first."""
    with db.read() as connection:
        return page_of_notices(connection, viewer.account.id, page, size, only_unread=unread)


@router.post("/notices/read", status_code=204)
def read_notices(viewer: Member, db: Db, through: Annotated[FormId, Body(embed=True)]) -> None:
    """Mark your notices as read, up to and including the one whose id is `through`."""
    with db.write() as connection:
        mark_read(connection, viewer.account.id, through)


@router.get("/alerts")
def alerts(viewer: Member, db: Db, page: PageNumber = 1, size: PageSize = 50) -> Page[Alert]:
    """Your saved searches and watches, newest first."""
    rules.adopt_watches(db)
    with db.read() as connection:
        found = rules.alerts_of(connection, viewer.account.id)
    return Page(found[(page - 1) * size : page * size], len(found), page, size)


@router.post("/alerts", status_code=201)
def add_alert(viewer: Member, db: Db, rule: Rule) -> Alert:
    """Save a search. It gives notices for stories that arrive from now on."""
    with db.write() as connection:
        return rules.add_alert(connection, viewer.account.id, rule)


@router.get("/alerts/channels")
def channels(viewer: Member, db: Db) -> list[Channel]:
    """Your channels, without their addresses."""
    with db.read() as connection:
        return channels_of(connection, viewer.account.id)


@router.put("/alerts/{alert_id}")
def change_alert(viewer: Member, db: Db, alert_id: Id, rule: Rule) -> Alert:
    """Replace an alert's rule. A watch ignores `query`."""
    with db.write() as connection:
        return rules.change_alert(connection, viewer.account.id, alert_id, rule)


@router.delete("/alerts/{alert_id}", status_code=204)
def remove_alert(viewer: Member, db: Db, alert_id: Id) -> None:
    """Remove a saved search, or stop watching."""
    with db.write() as connection:
        rules.remove_alert(connection, viewer.account.id, alert_id)
