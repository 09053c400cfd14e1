"""The overview: a period's volume, its big dossiers as lanes, and the ranked list."""

from dataclasses import dataclass

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from tidings.query.tree import Filter, sought
from tidings.store import counters
from tidings.store.browsing.bursts import ShownBurst, bursting_now
from tidings.store.browsing.ranking import Grouping, Listing, Order, Ranked, Sizes
from tidings.store.browsing.scope import Scope
from tidings.store.feeds_health import Staleness, staleness
from tidings.store.mentions import name_id
from tidings.store.search.facets import Facets, FacetValue
from tidings.store.search.values import NAME_FIELDS
from tidings.store.tables.derived import TOPIC_SEPARATOR
from tidings.web.access import Db, Reader
from tidings.web.addresses import PageNumber
from tidings.web.charts import Cell, Chart, Series, lanes, time_chart
from tidings.web.desk_bar import home_address
from tidings.web.overviewing import AskedOutlook
from tidings.web.pages.reading.periods import PeriodControl, period_control
from tidings.web.parameters import Selection
from tidings.web.rendering import render

router = APIRouter()

_LANES = 12
_PER_PAGE = 25
_BURSTING = 5


@dataclass(frozen=True)
class Overview:
    selection: Selection
    scope: Scope
    control: PeriodControl | None
    chart: Chart | None
    lanes: list[tuple[Ranked, list[Cell]]]
    listing: Listing
    singles: int
    several: int
    bursting: list[ShownBurst]
    stale: Staleness | None
    facets: Facets
    topics: list[FacetValue]  # the top level, or what lies below a topic filter
    filtered_names: dict[int, str]  # those with a page to link to
    by: Grouping
    sort: Order
    sizes: Sizes
    arrival: int


@router.get("/")
def overview(
    request: Request, viewer: Reader, db: Db, asked: AskedOutlook, page: PageNumber = 1
) -> Response:
    if home := home_address(request):
        return RedirectResponse(home, 302)
    selection, sort, sizes = asked.selection, asked.sort, asked.sizes
    with db.read() as connection:
        scope, ranking = asked.rank(connection, viewer)
        if not (scope.calendar.counts or scope.undated or selection.query):
            return render(request, "reading/empty.html")
        several, singles = ranking.count("several"), ranking.count("single")
        if sizes == "several" and not several:
            sizes = "single"
        listing = ranking.listing(sort, sizes, page, _PER_PAGE)
        biggest = listing
        if (sort, sizes, page) != ("size", "several", 1):
            biggest = ranking.listing("size", "several" if several else "all", 1, _LANES)
        facets = scope.facets(connection)
        bursting = bursting_now(connection, scope, _BURSTING)
        stale = staleness(connection, viewer.audience)
        arrival = counters.current(connection, "arrival")

    chart, rows = None, []
    if scope.period:
        chart = time_chart(scope.period, [Series("Stories", scope.calendar.counts)])
        shown = biggest.items[:_LANES]
        cells = lanes(chart.axis, [each.card.coverage for each in shown])
        rows = list(zip(shown, cells, strict=True))
    context = Overview(
        selection=selection,
        scope=scope,
        control=period_control(scope.calendar, scope.period),
        chart=chart,
        lanes=rows,
        listing=listing,
        singles=singles,
        several=several,
        bursting=bursting,
        stale=stale,
        facets=facets,
        topics=next_topics(facets["topic"], len(scope.hits)),
        filtered_names=_filtered_names(selection, facets),
        by=asked.by,
        sort=sort,
        sizes=sizes,
        arrival=arrival,
    )
    return render(request, "reading/overview.html", context)


def next_topics(topics: list[FacetValue], stories: int) -> list[FacetValue]:
    """A topic that every story has narrows nothing, so its children stand in for it."""
    shared = {"", *(each.value for each in topics if each.count == stories)}
    return [
        each
        for each in topics
        if each.value not in shared and each.value.rpartition(TOPIC_SEPARATOR)[0] in shared
    ]


def _filtered_names(selection: Selection, facets: Facets) -> dict[int, str]:
    filters = [each for each in sought(selection.query) if isinstance(each, Filter)]
    asked = {name_id(each.value) for each in filters if each.field in NAME_FIELDS}
    found = (each.value for each in [*facets["person"], *facets["org"], *facets["place"]])
    return {name_id(text): text for text in found if name_id(text) in asked}
