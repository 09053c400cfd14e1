"""Addresses that many pages link to."""

from urllib.parse import quote_plus

from fastapi import Request

from tidings.model.period import Period
from tidings.query.writing import filter_text, narrowed, quoted
from tidings.store.cards import Quote
from tidings.web.addresses import own_path, url, with_query
from tidings.web.current import rendering_for
from tidings.web.desk_bar import SCOPED_PAGES, desk_bar

_PASSING = ("page", "after", "marked")  # they mean nothing in another list
_ANY_CLAUSE = 'tag:"any clause"'
_ENCODED_ANY_CLAUSE = quote_plus(_ANY_CLAUSE)


def changed(path: str | None = None, /, **changes: object) -> str:
    """This page's address with some parameters set, or dropped if None, and back on page 1."""
    request = rendering_for.get()
    kept = _asked(request) | dict.fromkeys(_PASSING) | changes
    address = with_query(path or own_path(request), **kept)
    return desk_bar(request).at(None, "/") if address == "/" else url(request, address)


def here(**changes: object) -> str:
    """This very page, without the sub-path, for a form to come back to."""
    request = rendering_for.get()
    return with_query(own_path(request), **(_asked(request) | changes))


def clause(field: str | None, value: str | int) -> str:
    """A filter of the query language or, without a field, a phrase."""
    return filter_text(field, value) if field else quoted(str(value))


def filter_url(
    field: str | None, value: str | int, path: str | None = None, period: Period | None = None
) -> str:
    """Narrows the list in view, or the one at `path`. From a page without a filter it searches."""
    request, wanted = rendering_for.get(), clause(field, value)
    # A page has hundreds of these links, so the query is parsed once and the clause filled in.
    patterns = request.scope.setdefault("filter_urls", {})
    is_new = wanted not in request.query_params.get("q", "")
    if (key := (path, period, is_new)) not in patterns:
        patterns[key] = _filter_pattern(request, *key)
    pattern: str = patterns[key]
    return pattern.replace(_ENCODED_ANY_CLAUSE, quote_plus(wanted))


def quote_url(quote: Quote) -> str:
    place = {"at": f"{quote.start}-{quote.end}", "in": "title" if quote.in_title else None}
    story = url(rendering_for.get(), f"/stories/{quote.story}", version=quote.version, **place)
    return f"{story}#at"


def _asked(request: Request) -> dict[str, object]:
    if not hasattr(request.state, "asked"):
        lists = {name: request.query_params.getlist(name) for name in request.query_params}
        request.state.asked = {name: values for name, values in lists.items() if any(values)}
    asked: dict[str, object] = request.state.asked
    return asked


def _filter_pattern(request: Request, path: str | None, period: Period | None, is_new: bool) -> str:
    if own_path(request) not in SCOPED_PAGES:
        return url(request, "/search", q=_ANY_CLAUSE)
    query = request.query_params.get("q", "")
    days = {"from": period.first, "to": period.last} if period else {}
    return changed(path, q=narrowed(query, _ANY_CLAUSE) if is_new else query, **days)
