"""The team's briefings."""

from fastapi import APIRouter, Request

from tidings.model.briefings import Edition
from tidings.model.paging import Page
from tidings.store.briefings.records import Briefing, get_briefing, page_of_briefings
from tidings.web.access import Db, Member
from tidings.web.addresses import Id, PageNumber
from tidings.web.briefings.composing import edition_of
from tidings.web.parameters import PageSize

router = APIRouter(prefix="/api", tags=["Briefings"])


@router.get("/briefings")
def list_briefings(
    _viewer: Member, db: Db, page: PageNumber = 1, size: PageSize = 30
) -> Page[Briefing]:
    """Drafts first, then those that were sent, each from the latest."""
    with db.read() as connection:
        return page_of_briefings(connection, page, size)


@router.get("/briefings/{briefing_id}")
def read_briefing(request: Request, _viewer: Member, db: Db, briefing_id: Id) -> Edition:
    """A draft as it stands now, or exactly what was sent.

    A token also fetches its files: `/briefings/{id}/export?format=html`, `md` or `docx`.
    """
    with db.read() as connection:
        return edition_of(request, connection, get_briefing(connection, briefing_id))
