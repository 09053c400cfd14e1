"""The overview, dossiers and storylines."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Request

from tidings.model.paging import Page
from tidings.model.period import DayCounts, Period
from tidings.store.browsing.dossier import Dossier, describe_dossier, find_card
from tidings.store.browsing.ranking import Order, Ranked, Ranking
from tidings.store.browsing.roll import StoryOrder, page_of_stories, read_roll
from tidings.store.browsing.story_rows import StoryRow
from tidings.store.cards import Card
from tidings.store.search.facets import Facets
from tidings.web.access import Db, Reader
from tidings.web.addresses import Id
from tidings.web.api.paging import Paged, Paging, pages_of
from tidings.web.opening import open_card, open_storyline
from tidings.web.overviewing import AskedOutlook
from tidings.web.parameters import Selected

router = APIRouter(prefix="/api", tags=["Dossiers"])


@dataclass(frozen=True)
class Overview:
    """`period` is null for undated stories."""

    period: Period | None
    stories: int
    coverage: DayCounts
    ranked: Page[Ranked]
    facets: Facets


@dataclass(frozen=True)
class Storyline:
    card: Card
    dossiers: Page[Ranked]


@router.get("/overview")
def overview(viewer: Reader, db: Db, asked: AskedOutlook, paging: Paged) -> Overview:
    """The front page. Without `from` and `to` it is about the latest period that has news."""
    with db.read() as connection:
        scope, ranking = asked.rank(connection, viewer)
        ranked = ranking.listing(asked.sort, asked.sizes, *paging)
        facets = scope.facets(connection)
    return Overview(scope.period, len(scope.hits), scope.hits.per_day(), ranked, facets)


@router.get("/dossiers")
def dossiers(
    viewer: Reader, db: Db, selection: Selected, paging: Paged, sort: Order = "size"
) -> Page[Ranked]:
    """Every dossier that has a story within the filter and the days."""
    with db.read() as connection:
        ranking = Ranking.of(connection, viewer.audience, selection.whole)
        return ranking.listing(sort, "all", *paging)


@router.get("/dossiers/{dossier_id}")
def dossier(request: Request, viewer: Reader, db: Db, dossier_id: Id) -> Dossier:
    """Labels, chronology, coverage by source and related dossiers. A merged dossier redirects."""
    with db.read() as connection:
        card = open_card(request, connection, viewer.audience, "dossier", dossier_id)
        roll = read_roll(connection, viewer.audience, card.id)
        return describe_dossier(connection, viewer.audience, card, roll)


@router.get("/dossiers/{dossier_id}/stories")
def dossier_stories(
    viewer: Reader,
    db: Db,
    dossier_id: Id,
    selection: Selected,
    paging: Annotated[Paging, pages_of(40)],
    order: StoryOrder = "oldest",
) -> Page[StoryRow]:
    """Copies are folded under their original, and `total` counts them once."""
    with db.read() as connection:
        card = find_card(connection, viewer.audience, "dossier", dossier_id)
        roll = read_roll(connection, viewer.audience, card.id, selection.whole)
        return page_of_stories(connection, viewer.audience, roll, order, *paging)


@router.get("/storylines/{storyline_id}")
def storyline(
    request: Request,
    viewer: Reader,
    db: Db,
    storyline_id: Id,
    selection: Selected,
    paging: Paged,
    sort: Order = "oldest",
) -> Storyline:
    """A storyline and its dossiers. A merged storyline redirects."""
    with db.read() as connection:
        card, ranking = open_storyline(
            request, connection, viewer.audience, storyline_id, selection.whole
        )
        return Storyline(card, ranking.listing(sort, "all", *paging))
