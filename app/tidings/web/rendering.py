"""Pages from templates and dataclasses, and the redirect that follows a form."""

from dataclasses import fields
from typing import TYPE_CHECKING, Any

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Template

from tidings.web.access import identify
from tidings.web.addresses import own_path, url
from tidings.web.cookies import read_cookie, write_cookie
from tidings.web.current import rendering_for

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

_NOTICE_SECONDS = 60
_NOTICE_CHARACTERS = 300  # percent-encoded, that always fits in a cookie


def wants_fragment(request: Request) -> bool:
    """Whether htmx asks for part of a page. Going back or following a link needs all of it."""
    headers = request.headers
    whole = "hx-history-restore-request" in headers or "hx-boosted" in headers
    return "hx-request" in headers and not whole


def render(
    request: Request,
    template: str,
    context: "DataclassInstance | None" = None,
    *,
    block: str | None = None,
    status: int = 200,
    fleeting: bool = False,
) -> HTMLResponse:
    """The context's fields are the template's variables. htmx gets only `block`, if given.

    A `fleeting` page is not kept by the browser, so that going back does not show it again.
    """
    block = block if wants_fragment(request) else None
    notice = "" if block else read_cookie(request, "notice")
    variables: dict[str, Any] = {
        "request": request,
        "viewer": identify(request),
        "time_zone": identify(request).time_zone,
        "current_path": own_path(request),
        "notice": notice,
    }
    if context is not None:
        variables |= {field.name: getattr(context, field.name) for field in fields(context)}
    page: Template = request.app.state.templates.get_template(template)
    previous = rendering_for.set(request)
    try:
        html = _render_block(page, block, variables) if block else page.render(variables)
    finally:
        rendering_for.reset(previous)

    response = HTMLResponse(html, status, headers={"Vary": "HX-Request, Cookie"})
    if fleeting:
        response.headers["Cache-Control"] = "no-store"
    if notice:
        write_cookie(request, response, "notice", "")
    if secret := getattr(request.state, "new_secret", None):
        write_cookie(request, response, "secret", secret)
    return response


def _render_block(page: Template, block: str, variables: dict[str, Any]) -> str:
    context = page.new_context(variables)
    # By its first output a page has run its imports and defined its macros, which blocks need.
    next(page.root_render_func(context), None)
    return "".join(context.blocks[block][0](context))


def redirect(request: Request, path: str, /, *, notice: str = "", **query: object) -> Response:
    """Send the browser to a page of ours, which shows `notice` once."""
    target = url(request, path, **query)
    response: Response = RedirectResponse(target, 303)
    if wants_fragment(request):
        response = Response(status_code=204, headers={"HX-Redirect": response.headers["location"]})
    if notice:
        write_cookie(request, response, "notice", notice[:_NOTICE_CHARACTERS], _NOTICE_SECONDS)
    return response
