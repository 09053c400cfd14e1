"""The routes of every module in `pages` and `api` that has a `router`.

Making them all takes a second, so a server begins with those that people open first.
"""

from collections.abc import Iterable
from importlib import import_module
from pkgutil import walk_packages
from threading import Lock
from types import ModuleType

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
        app.include_router(_joined([static_files.__name__, *_FIRST]), include_in_schema=False)
        app.router.default = self._route_again

    def complete(self) -> None:
        with self._lock:
            if not self._is_complete:
                others = _joined(name for name in _modules(pages) if name not in _FIRST)
                self._app.include_router(_joined(_modules(api)))
                self._app.include_router(others, include_in_schema=False)
                self._is_complete = True

    async def _route_again(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("routed_again"):
            return await self._not_found(scope, receive, send)
        scope["routed_again"] = True
        await run_in_threadpool(self.complete)
        return await self._app.router(scope, receive, send)


def _modules(package: ModuleType) -> list[str]:
    return [found.name for found in walk_packages(package.__path__, f"{package.__name__}.")]


def _joined(modules: Iterable[str]) -> APIRouter:
    """One flat list is searched sooner than a router for each module would be."""
    joined = APIRouter()
    for name in modules:
        if router := getattr(import_module(name), "router", None):
            joined.routes += router.routes
    return joined
