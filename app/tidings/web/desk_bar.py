"""Which of the viewer's desks a page is at. The address says: its filter includes the desk's."""

from dataclasses import dataclass

from fastapi import Request

from tidings.query.errors import QueryError
from tidings.query.parser import parse
from tidings.query.tree import conjuncts
from tidings.store.desks import Desk
from tidings.web.addresses import own_path, url
from tidings.web.frame import frame

SCOPED_PAGES = ("/", "/search", "/topics", "/bursts", "/triage")


@dataclass(frozen=True)
class DeskBar:
    request: Request
    desks: list[Desk]
    current: Desk | None  # on a page without a filter, the home desk
    home: Desk | None

    def link(self, path: str) -> str:
        """A main page, at the current desk if desks scope it."""
        return self.at(self.current if path in SCOPED_PAGES else None, path)

    def at(self, desk: Desk | None, path: str) -> str:
        if desk is None and path == "/" and self.home:
            return url(self.request, "/?q=")  # since "/" alone leads to the home desk
        return url(self.request, path, q=desk and desk.query)


def desk_bar(request: Request) -> DeskBar:
    if not hasattr(request.state, "desk_bar"):
        desks = frame(request).desks
        home = next((desk for desk in desks if desk.home), None)
        current = _desk_in_address(request, desks) if own_path(request) in SCOPED_PAGES else home
        request.state.desk_bar = DeskBar(request, desks, current, home)
    bar: DeskBar = request.state.desk_bar
    return bar


def home_address(request: Request) -> str | None:
    """Where a request for "/" and nothing more should go instead."""
    if request.url.query or (home := desk_bar(request).home) is None:
        return None
    return url(request, "/triage" if home.home == "triage" else "/", q=home.query)


def _desk_in_address(request: Request, desks: list[Desk]) -> Desk | None:
    """Of several, the narrowest."""
    try:
        asked = set(conjuncts(parse(request.query_params.get("q", "")))) if desks else set()
    except QueryError:
        return None
    within = (desk for desk in desks if asked.issuperset(desk.conditions))
    return max(within, key=lambda desk: len(desk.conditions), default=None)
