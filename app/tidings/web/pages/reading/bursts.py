"""What happened in a period: its bursts, and each burst by itself."""

from dataclasses import dataclass

from fastapi import APIRouter, Request, Response

from tidings.model.paging import Page
from tidings.model.period import DayCounts, Period
from tidings.store.browsing.bursts import (
    BurstFeature,
    ShownBurst,
    find_burst,
    page_of_burst_stories,
    page_of_bursts,
)
from tidings.store.browsing.story_rows import StoryRow
from tidings.web.access import Db, Reader
from tidings.web.addresses import PageNumber
from tidings.web.charts import Cell, Chart, Series, lanes, time_chart
from tidings.web.pages.reading.periods import PeriodControl, period_control
from tidings.web.parameters import BurstId, Selected, Selection
from tidings.web.rendering import render

router = APIRouter()

_BURSTS_PER_PAGE = 15
_STORIES_PER_PAGE = 25
_FEATURES_CHARTED = 4


@dataclass(frozen=True)
class BurstRow:
    burst: ShownBurst
    lane: list[Cell]
    chart: Chart  # of its strongest feature


@dataclass(frozen=True)
class BurstsPage:
    selection: Selection
    control: PeriodControl | None
    chart: Chart | None
    found: Page[ShownBurst]
    rows: list[BurstRow]


@dataclass(frozen=True)
class BurstPage:
    burst: ShownBurst
    charts: list[Chart]
    stories: Page[StoryRow]


@router.get("/bursts")
def bursts_page(
    request: Request, viewer: Reader, db: Db, selection: Selected, page: PageNumber = 1
) -> Response:
    with db.read() as connection:
        scope = selection.scope(connection, viewer)
        found = page_of_bursts(connection, scope, page, _BURSTS_PER_PAGE)

    chart, rows = None, []
    if scope.period:
        chart = time_chart(scope.period, [Series("Stories", scope.calendar.counts)])
        cells = lanes(chart.axis, [_observed_during(burst) for burst in found.items])
        charts = [_against_expected(burst.features[0]) for burst in found.items]
        rows = list(map(BurstRow, found.items, cells, charts))
    control = period_control(scope.calendar, scope.period)
    context = BurstsPage(selection, control, chart, found, rows)
    return render(request, "reading/bursts.html", context)


@router.get("/bursts/{burst_id}")
def burst_page(
    request: Request, viewer: Reader, db: Db, burst_id: BurstId, page: PageNumber = 1
) -> Response:
    with db.read() as connection:
        burst = find_burst(connection, viewer.audience, burst_id)
        stories = page_of_burst_stories(
            connection, viewer.audience, burst_id, page, _STORIES_PER_PAGE
        )
    charts = [_against_expected(each) for each in burst.features[:_FEATURES_CHARTED]]
    return render(request, "reading/burst.html", BurstPage(burst, charts, stories))


def _observed_during(burst: ShownBurst) -> DayCounts:
    during = Period(burst.start, burst.end)
    return {each.day: each.observed for each in burst.features[0].days if each.day in during}


def _against_expected(feature: BurstFeature) -> Chart:
    days = feature.days
    observed = Series("Observed", {each.day: each.observed for each in days})
    expected = Series("Expected", {each.day: each.expected for each in days}, "line")
    return time_chart(Period(days[0].day, days[-1].day), [observed, expected])
