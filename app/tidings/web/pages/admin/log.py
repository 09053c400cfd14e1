"""Who did what."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from tidings.model.accounts import Account, LogEntry
from tidings.store.accounts import get_account
from tidings.store.action_log import log_entries
from tidings.web.access import Admin, Db
from tidings.web.addresses import LARGEST_ID, PageNumber
from tidings.web.pages.admin.paging import Paged, paged
from tidings.web.rendering import render

router = APIRouter()
_PER_PAGE = 100


@dataclass
class LogPage:
    entries: Paged[LogEntry]
    account: Account | None


@router.get("/admin/log")
def log_page(
    request: Request,
    _: Admin,
    db: Db,
    page: PageNumber = 1,
    account: Annotated[int | None, Query(ge=1, le=LARGEST_ID)] = None,
) -> Response:
    with db.read() as connection:
        entries = paged(partial(log_entries, connection, account_id=account), page, _PER_PAGE)
        actor = get_account(connection, account) if account else None
    return render(request, "admin/log.html", LogPage(entries, actor))
