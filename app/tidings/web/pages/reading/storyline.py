"""A storyline: its dossiers on a time axis."""

from dataclasses import dataclass

from fastapi import APIRouter, Request, Response

from tidings.model.period import Period
from tidings.store.browsing.ranking import Listing, Order
from tidings.store.cards import Card
from tidings.store.triage.following import Covered, who_covered
from tidings.web.access import Db, Reader
from tidings.web.addresses import Id, PageNumber
from tidings.web.charts import Cell, Chart, Series, lanes, time_chart
from tidings.web.following import Following, following_for
from tidings.web.opening import open_storyline
from tidings.web.pages.reading.dossier import SHORTEST_AXIS, surroundings
from tidings.web.parameters import Selected, Selection
from tidings.web.rendering import render

router = APIRouter()

_LANES = 14
_DOSSIERS_PER_PAGE = 25


@dataclass(frozen=True)
class StorylinePage:
    card: Card
    chart: Chart | None
    lanes: list[tuple[Card, list[Cell]]]
    surroundings: Period | None
    listing: Listing
    sort: Order
    selection: Selection
    covered: Covered
    following: Following | None


@router.get("/storylines/{storyline_id}")
def storyline_page(
    request: Request,
    viewer: Reader,
    db: Db,
    storyline_id: Id,
    selection: Selected,
    sort: Order = "oldest",
    page: PageNumber = 1,
) -> Response:
    with db.read() as connection:
        card, ranking = open_storyline(
            request, connection, viewer.audience, storyline_id, selection.whole
        )
        listing = ranking.listing(sort, "all", page, _DOSSIERS_PER_PAGE)
        biggest = [each.card for each in ranking.listing("size", "all", 1, _LANES).items]
        covered = who_covered(connection, ranking.hits)
        following = following_for(connection, viewer, "storyline", card.id)

    dated = sorted((each for each in biggest if each.coverage), key=lambda c: min(c.coverage))
    chart, rows = None, []
    if dated:
        days = [day for each in dated for day in each.coverage]
        period = Period(min(days), max(days)).widened(SHORTEST_AXIS)
        if selection.first and selection.last:
            period = Period(selection.first, selection.last)
        chart = time_chart(period, [Series("Stories", card.coverage)])
        rows = list(zip(dated, lanes(chart.axis, [each.coverage for each in dated]), strict=True))
    context = StorylinePage(
        card, chart, rows, surroundings(card), listing, sort, selection, covered, following
    )
    return render(request, "reading/storyline.html", context)
