"""The search page and the query reference."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from tidings.model.errors import InputError
from tidings.model.period import Period
from tidings.query import limits
from tidings.query.errors import QueryError
from tidings.query.parser import parse
from tidings.query.tree import all_of, between
from tidings.store.audience import Audience
from tidings.store.database import Connection
from tidings.store.desks import Desk
from tidings.store.search.facets import Facets, count_facets
from tidings.store.search.hits import find
from tidings.store.search.ranking import Sort
from tidings.store.search.results import DossierHit, Search, StoryHit
from tidings.store.search.timeline import MOST_COMPARED, Line, coverage, main_period
from tidings.web.access import Db, Reader
from tidings.web.addresses import PageNumber
from tidings.web.charts import Chart, Series, time_chart
from tidings.web.desk_bar import desk_bar
from tidings.web.parameters import From, Q, To
from tidings.web.rendering import render

router = APIRouter()

PAGE_SIZE = 20
_SHORTEST_CHART = 14  # days, so that hits on one day are a bar and not a wall

View = Literal["dossiers", "stories"]
Scale = Literal["count", "share"]


@dataclass
class Asked:
    q: str
    first: date | None
    last: date | None
    view: View
    sort: Sort
    scale: Scale
    compare: list[str]
    page: int

    @property
    def period(self) -> Period | None:
        return Period(self.first, self.last) if self.first and self.last else None


@dataclass
class Found:
    total: int
    dossier_count: int
    listed: int  # rows of the list, over all its pages
    dossiers: list[DossierHit]
    stories: list[StoryHit]
    facets: Facets
    lines: list[Line]
    chart: Chart | None
    drawn: int  # hits on the days of the chart
    dated: int
    whole_period: Period | None


@dataclass
class SearchPage:
    asked: Asked
    found: Found | None = None
    error: QueryError | None = None
    page_size: int = PAGE_SIZE
    most_compared: int = MOST_COMPARED


@dataclass
class HelpPage:
    limits: dict[str, int]


@router.get("/search")
def search(
    request: Request,
    viewer: Reader,
    db: Db,
    q: Q = "",
    first: From = None,
    last: To = None,
    view: View = "dossiers",
    sort: Sort = "relevance",
    scale: Scale = "count",
    compare: Annotated[list[str] | None, Query()] = None,
    page: PageNumber = 1,
) -> Response:
    others = list(dict.fromkeys(text.strip() for text in compare or () if text.strip()))
    if len(others) >= MOST_COMPARED:
        raise InputError(f"At most {MOST_COMPARED} queries fit on one chart.")
    if first and last and first > last:
        first, last = last, first
    asked = Asked(q.strip(), first, last, view, sort, scale, others, page)
    desk = desk_bar(request).current
    try:
        with db.read() as connection:
            context = SearchPage(asked, _answer(connection, asked, viewer.audience, desk))
    except QueryError as error:
        return render(request, "search/results.html", SearchPage(asked, error=error), status=400)
    return render(request, "search/results.html", context)


@router.get("/search/help")
def search_help(request: Request, _viewer: Reader) -> Response:
    figures = {name: value for name, value in vars(limits).items() if name.isupper()}
    return render(request, "search/help.html", HelpPage(figures))


def _answer(connection: Connection, asked: Asked, audience: Audience, desk: Desk | None) -> Found:
    """The query has the desk in it already; those compared with it, and the share, do not."""
    scope = all_of(between(asked.first, asked.last), *(desk.conditions if desk else ()))
    search = Search(connection, all_of(parse(asked.q), scope), audience)
    lines = [Line.of(asked.q, search.hits)]
    for text in asked.compare:
        lines.append(Line.of(text, find(connection, all_of(parse(text), scope), audience)))

    offset = (asked.page - 1) * PAGE_SIZE
    dossier_count = len(search.hits.per_dossier[0])
    if asked.view == "stories":
        dossiers, (listed, stories) = [], search.reports(asked.sort, offset, PAGE_SIZE)
    else:
        dossiers, listed, stories = (
            search.dossiers(asked.sort, offset, PAGE_SIZE),
            dossier_count,
            [],
        )

    days = lines[0].days
    period = _chart_period(asked, lines)
    out_of = coverage(connection, scope, audience) if asked.scale == "share" else None
    series = [
        Series(line.query or "All stories", line.days, "line" if asked.compare else "bars", out_of)
        for line in lines
    ]
    return Found(
        total=len(search.hits),
        dossier_count=dossier_count,
        listed=listed,
        dossiers=dossiers,
        stories=stories,
        facets=count_facets(connection, search.hits, audience),
        lines=lines,
        chart=time_chart(period, series) if period else None,
        drawn=sum(count for day, count in days.items() if period and day in period),
        dated=sum(days.values()),
        whole_period=Period(min(days), max(days)) if days else None,
    )


def _chart_period(asked: Asked, lines: list[Line]) -> Period | None:
    main = main_period(lines)
    if main is None:
        return None
    if not asked.first and not asked.last:
        return main.widened(_SHORTEST_CHART)
    return Period(asked.first or main.first, asked.last or main.last)
