"""Errors as pages, and as JSON under /api."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import quote
from zoneinfo import ZoneInfo

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from tidings.model.errors import MissingError, NotFoundError, StoreError, TidingsError
from tidings.web.access import READING_METHODS, Viewer, identify
from tidings.web.addresses import is_api, own_path
from tidings.web.rendering import redirect, render, wants_fragment

_NOTHING_HERE = "There is nothing at this address."
_PROBLEMS_SHOWN = 5
_HEADINGS = {
    400: "That did not work",
    403: "Not allowed",
    404: "Not found",
    413: "Too large",
    500: "Something went wrong",
    503: "Not available right now",
}

log = logging.getLogger("tidings.web")


@dataclass
class ErrorPage:
    status: int
    heading: str
    message: str


def handle_errors(app: FastAPI) -> None:
    app.exception_handler(HTTPException)(_http_error)
    app.exception_handler(RequestValidationError)(_invalid_request)
    app.exception_handler(TidingsError)(_known_error)
    app.exception_handler(OverflowError)(_out_of_range)


def crash_response(request: Request) -> Response:
    return _respond(request, 500, "This is a fault in Tidings. The server's log has the details.")


def _http_error(request: Request, error: HTTPException) -> Response:
    if error.status_code == 401 and not is_api(request):
        return redirect(request, "/sign-in", next=_page_to_return_to(request))
    message = _NOTHING_HERE if error.detail == HTTPStatus.NOT_FOUND.phrase else error.detail
    challenge = {"WWW-Authenticate": "Bearer"} if error.status_code == 401 else None
    return _respond(request, error.status_code, message, error.headers or challenge)


def _page_to_return_to(request: Request) -> str | None:
    if request.method not in READING_METHODS or wants_fragment(request):
        return None
    query = request.scope["query_string"].decode("latin-1")
    page = quote(own_path(request)) + (f"?{query}" if query else "")
    return None if page == "/" else page


def _invalid_request(request: Request, error: RequestValidationError) -> Response:
    problems = error.errors()[:_PROBLEMS_SHOWN]
    if any(problem["loc"][0] == "path" for problem in problems):
        return _respond(request, 404, _NOTHING_HERE)
    lines = (f"{'.'.join(map(str, p['loc'][1:] or p['loc']))}: {p['msg']}." for p in problems)
    return _respond(request, 400, " ".join(lines))


def _known_error(request: Request, error: TidingsError) -> Response:
    if isinstance(error, StoreError):
        log.error("store unavailable", extra={"cause": str(error)})
        # The cause can name the database's address or a path.
        known = _viewer(request).is_admin
        message = str(error) if known else "The database cannot be used. Try again shortly."
        return _respond(request, 503, message, {"Retry-After": "10"})
    if isinstance(error, MissingError):
        return _respond(request, 503, str(error))
    return _respond(request, 404 if isinstance(error, NotFoundError) else 400, str(error))


def _out_of_range(request: Request, _error: OverflowError) -> Response:
    return _respond(request, 400, "A number or date in this request is out of range.")


def _viewer(request: Request) -> Viewer:
    try:
        return identify(request)
    except StoreError:
        request.state.viewer = Viewer(ZoneInfo("UTC"))
        return identify(request)


def _respond(
    request: Request, status: int, message: str, headers: Mapping[str, str] | None = None
) -> Response:
    if is_api(request) or own_path(request) == "/healthz":
        return JSONResponse({"detail": message}, status, headers)
    _viewer(request)
    page = ErrorPage(status, _HEADINGS.get(status, HTTPStatus(status).phrase), message)
    response = render(request, "error.html", page, block="toast", status=status)
    response.headers.update(headers or {})
    if wants_fragment(request):  # what htmx would have replaced stays, and the error joins it
        response.headers.update({"HX-Retarget": "body", "HX-Reswap": "beforeend"})
        response.headers.update({"HX-Reselect": ".toast", "HX-Push-Url": "false"})
    return response
