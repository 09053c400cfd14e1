"""The two cookies: the browser's secret, and a notice for the page after a redirect."""

from typing import Literal
from urllib.parse import quote, unquote

from fastapi import Request, Response

Cookie = Literal["secret", "notice"]


def read_cookie(request: Request, cookie: Cookie) -> str:
    return unquote(request.cookies.get(_name(request, cookie), ""))


def write_cookie(
    request: Request, response: Response, cookie: Cookie, value: str, seconds: int | None = None
) -> None:
    """An empty value removes the cookie. Without `seconds` it lasts until the browser closes."""
    base_url = request.app.state.settings.base_url or ""
    response.set_cookie(
        _name(request, cookie),
        quote(value, safe=""),
        max_age=seconds if value else 0,
        path=request.scope["root_path"] or "/",
        secure=request.url.scheme == "https" or base_url.startswith("https:"),
        httponly=True,
        samesite="lax",
    )


def _name(request: Request, cookie: Cookie) -> str:
    # Browsers share cookies between ports, and the demo may run beside a real installation.
    return f"tidings_{cookie}{request.url.port or ''}"
