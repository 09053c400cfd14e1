"""The list of briefings, one briefing as its readers get it, and its files."""

from dataclasses import dataclass
from types import ModuleType
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from tidings.model.briefings import LONGEST_TITLE, Edition, Format
from tidings.model.paging import Page
from tidings.model.period import Period
from tidings.store.briefings.records import Briefing, get_briefing, page_of_briefings, sent_part
from tidings.web.access import Db, Member
from tidings.web.addresses import Id, PageNumber
from tidings.web.briefings import wording
from tidings.web.briefings.composing import edition_of
from tidings.web.briefings.files import file_response, write_file
from tidings.web.briefings.periods import latest_week
from tidings.web.parameters import today
from tidings.web.rendering import render

router = APIRouter()

_PER_PAGE = 30


@dataclass(frozen=True)
class ListPage:
    briefings: Page[Briefing]
    period: Period
    longest_title: int = LONGEST_TITLE


@dataclass(frozen=True)
class BriefingPage:
    briefing: Briefing
    edition: Edition
    wording: ModuleType = wording


@router.get("/briefings")
def list_page(request: Request, viewer: Member, db: Db, page: PageNumber = 1) -> Response:
    with db.read() as connection:
        listed = page_of_briefings(connection, page, _PER_PAGE)
        context = ListPage(listed, latest_week(connection, today(viewer)))
    return render(request, "briefings/list.html", context)


@router.get("/briefings/{briefing_id}")
def briefing_page(request: Request, _viewer: Member, db: Db, briefing_id: Id) -> Response:
    with db.read() as connection:
        briefing = get_briefing(connection, briefing_id)
        context = BriefingPage(briefing, edition_of(request, connection, briefing))
    return render(request, "briefings/briefing.html", context)


@router.get("/briefings/{briefing_id}/export")
def export(
    request: Request,
    _viewer: Member,
    db: Db,
    briefing_id: Id,
    form: Annotated[Format, Query(alias="format")] = "html",
    inline: bool = False,
) -> Response:
    with db.read() as connection:
        briefing = get_briefing(connection, briefing_id)
        if briefing.sent:
            content = sent_part(connection, briefing.id, form)
        else:
            content = write_file(edition_of(request, connection, briefing), form)
    return file_response(briefing, form, content, inline=inline)
