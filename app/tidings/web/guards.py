"""The checks that every route gets without asking: sane parameters, and no forged requests."""

import hmac
from collections.abc import Iterable

from fastapi import HTTPException, Request
from starlette.concurrency import run_in_threadpool

from tidings.store.credentials import digest
from tidings.web.access import READING_METHODS, bearer_token, identify
from tidings.web.addresses import absolute_url, is_api
from tidings.web.cookies import read_cookie
from tidings.web.gate import UPLOAD_BYTES, UPLOAD_FILES

CSRF_FIELD = "csrf_token"
CSRF_HEADER = "X-CSRF-Token"


def csrf_token(secret: str) -> str:
    """Bound to the browser's cookie, which other sites can neither read nor work out from it."""
    return digest(f"csrf:{secret}")


async def guard(request: Request) -> None:
    _refuse_nul([*request.path_params.values(), *request.query_params.multi_items()])
    if request.method in READING_METHODS or bearer_token(request) is not None:
        return  # no browser adds a token by itself
    if _comes_from_another_site(request):
        raise HTTPException(403, "This request came from another site, so it was not carried out.")
    viewer = await run_in_threadpool(identify, request)
    if is_api(request) and viewer.account is None:
        raise HTTPException(401, "Send an API token as `Authorization: Bearer`.")
    if viewer.is_admin:
        request.state.body_limit = UPLOAD_BYTES
    form = await request.form(max_files=UPLOAD_FILES)
    _refuse_nul(form.multi_items())
    sent = str(request.headers.get(CSRF_HEADER) or form.get(CSRF_FIELD))
    secret = read_cookie(request, "secret")
    if not secret or not hmac.compare_digest(sent.encode(), csrf_token(secret).encode()):
        message = "This form has expired, or cookies are off. Go back, reload it and try again."
        raise HTTPException(403, message)


def _refuse_nul(values: Iterable[object]) -> None:
    for value in values:
        if isinstance(value, tuple):
            _refuse_nul(value)
        elif isinstance(value, str) and "\0" in value:
            raise HTTPException(400, "Text cannot contain the NUL character.")


def _comes_from_another_site(request: Request) -> bool:
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    # Browsers send that header only to HTTPS and loopback addresses.
    origin = request.headers.get("origin")
    own = (str(request.url), absolute_url(request, "/"))
    return origin is not None and not any(address.startswith(f"{origin}/") for address in own)
