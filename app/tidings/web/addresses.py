"""The addresses of pages, wherever the installation is mounted."""

from typing import Annotated
from urllib.parse import urlencode, urlsplit

from fastapi import Path, Query, Request
from pydantic import Field

from tidings.settings import Settings

LARGEST_ID = 2**31 - 1  # PostgreSQL's integer

Id = Annotated[int, Path(ge=1, le=LARGEST_ID)]
FormId = Annotated[int, Field(ge=1, le=LARGEST_ID)]
PageNumber = Annotated[int, Query(ge=1, le=1_000_000)]


def root_path(settings: Settings) -> str:
    return urlsplit(settings.base_url or "").path.rstrip("/")


def with_query(path: str, /, **query: object) -> str:
    """Parameters that are None or empty are left out, and a list repeats its name."""
    if not query:
        return path
    given = {name: value for name, value in query.items() if value is not None and value != ""}
    encoded = urlencode(given, doseq=True)
    return f"{path}{'&' if '?' in path else '?'}{encoded}" if encoded else path


def url(request: Request, path: str, /, **query: object) -> str:
    return f"{request.scope['root_path']}{with_query(path, **query)}"


def absolute_url(request: Request, path: str, /, **query: object) -> str:
    base = urlsplit(request.app.state.settings.base_url or str(request.url))
    return f"{base.scheme}://{base.netloc}{url(request, path, **query)}"


def own_path(request: Request) -> str:
    """The path that was asked for, without the sub-path."""
    return str(request.scope["path"]).removeprefix(request.scope["root_path"])


def is_api(request: Request) -> bool:
    return f"{own_path(request)}/".startswith("/api/")


def local_path(wanted: str) -> str:
    """`wanted` if a browser sent there stays on this site, or else the overview."""
    leaves = not wanted.startswith("/") or wanted.startswith(("//", "/\\"))
    return "/" if leaves or not wanted.isprintable() else wanted
