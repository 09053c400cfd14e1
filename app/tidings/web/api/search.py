"""Search, its chart and its completion, as JSON."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from msgspec import json

from tidings.model.period import DayCounts
from tidings.query.parser import parse
from tidings.query.tree import all_of, between
from tidings.store.search.completion import Completion, complete
from tidings.store.search.facets import Facets, count_facets
from tidings.store.search.hits import find
from tidings.store.search.ranking import Sort
from tidings.store.search.results import DossierHit, Search, StoryHit
from tidings.store.search.timeline import MOST_COMPARED, Line, coverage
from tidings.web.access import Db, ReadersAudience
from tidings.web.api.paging import Paging, pages_of
from tidings.web.parameters import From, Selected, To

router = APIRouter(prefix="/api", tags=["Search"])

_Paged = Annotated[Paging, pages_of(20)]


@dataclass
class StoryResults:
    """`total` counts the matching stories, and `dossiers` the dossiers that they are in."""

    total: int
    dossiers: int
    items: list[StoryHit]
    facets: Facets


@dataclass
class DossierResults:
    """`total` counts the dossiers with a matching story, and `stories` those stories."""

    total: int
    stories: int
    items: list[DossierHit]


@dataclass
class Timeline:
    """`all_stories` is the coverage of each day, by which a count divides to give a share."""

    lines: list[Line]
    all_stories: DayCounts


@router.get("/search", response_model=StoryResults)
def search_stories(
    audience: ReadersAudience, db: Db, selected: Selected, paging: _Paged, sort: Sort = "relevance"
) -> Response:
    """The matching stories, each with its best passage, and facets counted over all of them."""
    with db.read() as connection:
        search = Search(connection, selected.whole, audience)
        results = StoryResults(
            total=len(search.hits),
            dossiers=len(search.hits.per_dossier[0]),
            items=search.stories(sort, paging.offset, paging.size),
            facets=count_facets(connection, search.hits, audience),
        )
    # FastAPI would hand the results to another thread to check their types, which mypy has done.
    return Response(json.encode(results), media_type="application/json")


@router.get("/search/dossiers")
def search_dossiers(
    audience: ReadersAudience, db: Db, selected: Selected, paging: _Paged, sort: Sort = "relevance"
) -> DossierResults:
    """The same hits, grouped by dossier."""
    with db.read() as connection:
        search = Search(connection, selected.whole, audience)
        items = search.dossiers(sort, paging.offset, paging.size)
    return DossierResults(len(search.hits.per_dossier[0]), len(search.hits), items)


@router.get("/search/timeline")
def hits_per_day(
    audience: ReadersAudience,
    db: Db,
    q: Annotated[
        list[str] | None, Query(max_length=MOST_COMPARED, description="Repeat it to compare.")
    ] = None,
    first: From = None,
    last: To = None,
    within: Annotated[str, Query(description="A filter on all counts, such as a desk's.")] = "",
) -> Timeline:
    """Stories per day for up to five queries. Days without any are left out."""
    scope = all_of(between(first, last), parse(within))
    with db.read() as connection:
        lines = [
            Line.of(text, find(connection, all_of(parse(text), scope), audience))
            for text in q or [""]
        ]
        return Timeline(lines, coverage(connection, scope, audience))


@router.get("/complete")
def complete_a_name(
    audience: ReadersAudience,
    db: Db,
    text: Annotated[str, Query(max_length=200, description="What has been typed.")] = "",
    field: Literal["source", "person", "org", "place", "name"] | None = None,
) -> list[Completion]:
    """Sources and names with a word that begins as typed, each with the filter that finds it."""
    with db.read() as connection:
        return complete(connection, text, field, audience)
