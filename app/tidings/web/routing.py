"""The routes of every module in `pages` and `api` that has a `router`.

Making them all takes a second, so a server begins with those that people open first.
"""

from collections.abc import Iterable
from importlib import import_module
from pkgutil import walk_packages
from threading import Lock

from fastapi import APIRouter, FastAPI
from starlette.concurrency import run_in_threadpool
from starlette.types import Receive, Scope, Send

from tidings.web import api, pages, static_files

_FIRST = [f"{pages.__name__}.{name}" for name in ("reading.overview", "accounts.sign_in", "health")]


class Routes:
    """A request that none of the first routes takes waits for the others."""

    def __init__(self, app: FastAPI) -> None:
        self._app, self._not_found = app, app.router.default
        self._lock = Lock()
        self._is_complete = False
        app.include_router(_joined([static_files.__name__, *_FIRST]))
        app.router.default = self._route_again

    def complete(self) -> None:
        with self._lock:
            if not self._is_complete:
                found = (
                    m for p in (pages, api) for m in walk_packages(p.__path__, f"{p.__name__}.")
                )
                self._app.include_router(_joined(m.name for m in found if m.name not in _FIRST))
                self._is_complete = True

    async def _route_again(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("routed_again"):
            return await self._not_found(scope, receive, send)
        scope["routed_again"] = True
        await run_in_threadpool(self.complete)
        return await self._app.router(scope, receive, send)


def _joined(modules: Iterable[str]) -> APIRouter:
    joined = APIRouter()
    for name in modules:
        if router := getattr(import_module(name), "router", None):
            joined.include_router(router, include_in_schema=name.startswith(api.__name__))
    return joined
