"""One's own notices."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from tidings.model.alerts import Notice
from tidings.model.channels import Channel
from tidings.model.paging import Page
from tidings.store.alerts.channels import channels_of
from tidings.store.alerts.notices import count_unread, mark_read, open_notice, page_of_notices
from tidings.web.access import Db, Member
from tidings.web.addresses import FormId, Id, PageNumber
from tidings.web.rendering import redirect, render

router = APIRouter(prefix="/notices")

_PAGE_SIZE = 50


@dataclass
class NoticesPage:
    notices: Page[Notice]
    unread: int
    only_unread: bool
    failing: list[Channel]


@router.get("")
def notices_page(
    request: Request, viewer: Member, db: Db, page: PageNumber = 1, unread: bool = False
) -> Response:
    own = viewer.account.id
    with db.read() as connection:
        notices = page_of_notices(connection, own, page, _PAGE_SIZE, only_unread=unread)
        failing = [channel for channel in channels_of(connection, own) if channel.error]
        shown = NoticesPage(notices, count_unread(connection, own), unread, failing)
    return render(request, "alerts/notices.html", shown)


@router.post("/read")
def read_all(
    request: Request, viewer: Member, db: Db, through: Annotated[FormId, Form()]
) -> Response:
    with db.write() as connection:
        mark_read(connection, viewer.account.id, through)
    return redirect(request, "/notices")


@router.get("/{notice_id}")
def follow_notice(request: Request, viewer: Member, db: Db, notice_id: Id) -> Response:
    with db.write() as connection:
        return redirect(request, open_notice(connection, viewer.account.id, notice_id).path)
