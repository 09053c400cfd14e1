"""A dossier: its labels, its coverage and its stories."""

from dataclasses import dataclass

from fastapi import APIRouter, Request, Response

from tidings.model.paging import Page
from tidings.model.period import Period
from tidings.store.browsing.dossier import Dossier, describe_dossier
from tidings.store.browsing.roll import StoryOrder, page_of_stories, read_roll
from tidings.store.browsing.story_rows import StoryRow
from tidings.store.cards import Card
from tidings.web.access import Db, Reader
from tidings.web.addresses import Id, PageNumber
from tidings.web.charts import Cell, Chart, Series, lanes, time_chart
from tidings.web.following import Following, following_for
from tidings.web.opening import open_card
from tidings.web.parameters import Selected, Selection
from tidings.web.rendering import render

router = APIRouter()

_STORIES_PER_PAGE = 40
_SOURCE_LANES = 10
SHORTEST_AXIS = 7  # days
_SURROUNDINGS = 28  # days that a name or keyword filters


@dataclass(frozen=True)
class DossierPage:
    dossier: Dossier
    chart: Chart | None  # None if every story is undated
    source_lanes: list[list[Cell]]
    surroundings: Period | None
    stories: Page[StoryRow]
    order: StoryOrder
    selection: Selection
    following: Following | None


@router.get("/dossiers/{dossier_id}")
def dossier_page(
    request: Request,
    viewer: Reader,
    db: Db,
    dossier_id: Id,
    selection: Selected,
    order: StoryOrder = "oldest",
    page: PageNumber = 1,
) -> Response:
    audience = viewer.audience
    with db.read() as connection:
        card = open_card(request, connection, audience, "dossier", dossier_id)
        roll = read_roll(connection, audience, card.id)
        dossier = describe_dossier(connection, audience, card, roll)
        if selection.whole:
            roll = read_roll(connection, audience, card.id, selection.whole)
        stories = page_of_stories(connection, audience, roll, order, page, _STORIES_PER_PAGE)
        following = following_for(connection, viewer, "dossier", card.id)

    chart = _coverage_chart(card)
    by_source = [each.coverage for each in dossier.by_source[:_SOURCE_LANES]]
    context = DossierPage(
        dossier,
        chart,
        lanes(chart.axis, by_source) if chart else [],
        surroundings(card),
        stories,
        order,
        selection,
        following,
    )
    return render(request, "reading/dossier.html", context)


def _coverage_chart(card: Card) -> Chart | None:
    if card.first is None or card.last is None:
        return None
    period = Period(card.first, card.last).widened(SHORTEST_AXIS)
    return time_chart(period, [Series("Stories", card.coverage)])


def surroundings(card: Card) -> Period | None:
    if card.first is None or card.last is None:
        return None
    return Period(card.first, card.last).widened(_SURROUNDINGS)
