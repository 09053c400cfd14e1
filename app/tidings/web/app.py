"""The application, put together from every module of `pages` and `api` that has a `router`."""

import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from importlib import import_module
from pkgutil import walk_packages
from types import ModuleType

from fastapi import APIRouter, Depends, FastAPI
from starlette.middleware.gzip import GZipMiddleware
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from tidings.settings import Settings
from tidings.store.credentials import new_secret
from tidings.store.schema import open_database
from tidings.web import api, pages, static_files
from tidings.web.errors import handle_errors
from tidings.web.gate import Gate
from tidings.web.guards import guard
from tidings.web.templating import environment

_COMPRESSION = 4  # nearly as small as level 9, in a fraction of the time


def create_app(settings: Settings) -> FastAPI:
    app = FastAPI(
        title="Tidings",
        openapi_url=None,  # the API serves its own description, behind the same sign-in
        dependencies=[Depends(guard)],
        lifespan=_lifespan,
        redirect_slashes=False,  # its absolute addresses would be wrong behind a proxy
    )
    app.state.settings = settings
    app.state.database = open_database(settings)
    app.state.templates = environment()
    app.state.setup_secret = new_secret()
    app.state.started = time.monotonic()
    app.state.shows_crashes = True  # as a page; tests would rather have the exception

    app.include_router(static_files.router, include_in_schema=False)
    for router in _routers(pages):
        app.include_router(router, include_in_schema=False)
    for router in _routers(api):
        app.include_router(router)
    handle_errors(app)

    # A request meets the last of these first.
    app.add_middleware(Gate, settings=settings)
    app.add_middleware(GZipMiddleware, compresslevel=_COMPRESSION)
    app.add_middleware(ProxyHeadersMiddleware, trusted_hosts=settings.trusted_proxies)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    yield
    app.state.database.close()


def _routers(package: ModuleType) -> Iterator[APIRouter]:
    for found in walk_packages(package.__path__, f"{package.__name__}."):
        if router := getattr(import_module(found.name), "router", None):
            yield router
