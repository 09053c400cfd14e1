"""The application: its state, routes, error pages and middleware."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import Depends, FastAPI
from starlette.middleware.gzip import GZipMiddleware
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from tidings.settings import Settings
from tidings.store.credentials import new_secret
from tidings.store.schema import open_database
from tidings.web.errors import handle_errors
from tidings.web.gate import Gate
from tidings.web.guards import guard
from tidings.web.routing import Routes
from tidings.web.templating import environment

_COMPRESSION = 4  # nearly as small as level 9, in a fraction of the time


def create_app(settings: Settings) -> FastAPI:
    app = begin_app(settings)
    app.state.routes.complete()
    return app


def begin_app(settings: Settings) -> FastAPI:
    """It answers every request, but makes most of its routes only when they are needed."""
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
    app.state.routes = Routes(app)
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
