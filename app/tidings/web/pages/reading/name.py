"""A name: its mentions over time, its dossiers, and the names that appear with it."""

from dataclasses import dataclass

from fastapi import APIRouter, Request, Response

from tidings.store.browsing.calendar import Calendar, stories_per_day
from tidings.store.browsing.names import NameProfile, profile_name
from tidings.store.browsing.ranking import Order
from tidings.web.access import Db, Reader
from tidings.web.addresses import PageNumber
from tidings.web.charts import Chart, Series, time_chart
from tidings.web.following import Following, following_for
from tidings.web.parameters import NameId, Selected, Selection, today
from tidings.web.rendering import render

router = APIRouter()

_PER_PAGE = 25
_SHORTEST_AXIS = 14  # days


@dataclass(frozen=True)
class NamePage:
    profile: NameProfile
    chart: Chart | None
    sort: Order
    selection: Selection
    following: Following | None


@router.get("/names/{name_id}")
def name_page(
    request: Request,
    viewer: Reader,
    db: Db,
    name_id: NameId,
    selection: Selected,
    sort: Order = "size",
    page: PageNumber = 1,
) -> Response:
    with db.read() as connection:
        query = selection.whole
        profile = profile_name(connection, viewer.audience, name_id, query, sort, page, _PER_PAGE)
        calendar = Calendar(stories_per_day(connection, viewer.audience), today(viewer))
        following = following_for(connection, viewer, "name", name_id)

    # The axis is that of all the news, so that it also shows when the name was absent.
    period = calendar.span and calendar.span.widened(_SHORTEST_AXIS)
    if any(selection.days):
        period = calendar.period(*selection.days)
    chart = time_chart(period, [Series("Stories", profile.coverage)]) if period else None
    context = NamePage(profile, chart, sort, selection, following)
    return render(request, "reading/name.html", context)
