"""Addresses that many pages link to."""

from functools import lru_cache

from tidings.model.period import Period
from tidings.query.writing import filter_text, narrowed, quoted
from tidings.store.cards import Quote
from tidings.web.addresses import own_path, url
from tidings.web.current import rendering_for

_FILTERED_IN_PLACE = ("/", "/search", "/topics", "/bursts")
_ANY_CLAUSE = 'tag:"any clause"'


def changed(path: str | None = None, /, **changes: object) -> str:
    """This page's address with some parameters set, or dropped if None, and back on page 1."""
    request = rendering_for.get()
    asked = request.query_params
    kept = {name: asked.getlist(name) for name in asked if any(asked.getlist(name))}
    return url(request, path or own_path(request), **(kept | {"page": None} | changes))


def clause(field: str | None, value: str | int) -> str:
    """A filter of the query language or, without a field, a phrase."""
    return filter_text(field, value) if field else quoted(str(value))


def filter_url(
    field: str | None, value: str | int, path: str | None = None, period: Period | None = None
) -> str:
    """Narrows the list in view, or the one at `path`. From a page without a filter it searches."""
    request, wanted = rendering_for.get(), clause(field, value)
    if own_path(request) not in _FILTERED_IN_PLACE:
        return url(request, "/search", q=wanted)
    query = request.query_params.get("q", "")
    if wanted not in query:
        query = _narrowing(query).replace(_ANY_CLAUSE, wanted)
    days = {"from": period.first, "to": period.last} if period else {}
    return changed(path, q=query, **days)


def quote_url(quote: Quote) -> str:
    place = {"at": f"{quote.start}-{quote.end}", "in": "title" if quote.in_title else None}
    story = url(rendering_for.get(), f"/stories/{quote.story}", version=quote.version, **place)
    return f"{story}#at"


@lru_cache(maxsize=256)
def _narrowing(query: str) -> str:
    """Parsing the query again for each of a page's links would take longer than the page."""
    return narrowed(query, _ANY_CLAUSE)
