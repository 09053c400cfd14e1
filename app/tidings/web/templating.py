"""The template environment, and the functions that every template and macro may call."""

import time
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from tidings.folders import shipped
from tidings.model.errors import StoreError
from tidings.store.alerts.notices import count_unread
from tidings.store.credentials import new_secret
from tidings.store.health import HEARTBEAT_SECONDS, worker_is_running
from tidings.web import addresses, desk_bar, formatting, guards
from tidings.web.access import identify
from tidings.web.cookies import read_cookie
from tidings.web.current import rendering_for
from tidings.web.static_files import static_path


@cache
def environment() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(shipped("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= formatting.FILTERS
    templates.globals |= formatting.GLOBALS
    templates.globals["desk_bar"] = lambda: desk_bar.desk_bar(rendering_for.get())
    templates.globals |= {
        f.__name__: f for f in (url, static, csrf_token, csrf_field, worker_stopped, unread_notices)
    }
    return templates


def url(path: str, /, **query: object) -> str:
    return addresses.url(rendering_for.get(), path, **query)


def static(name: str) -> str:
    return url(static_path(name))


def csrf_token() -> str:
    request = rendering_for.get()
    secret = read_cookie(request, "secret") or getattr(request.state, "new_secret", None)
    if secret is None:
        secret = request.state.new_secret = new_secret()
    return guards.csrf_token(secret)


def csrf_field() -> Markup:
    field = Markup('<input type="hidden" name="{}" value="{}">')
    return field.format(guards.CSRF_FIELD, csrf_token())


def unread_notices() -> int:
    request = rendering_for.get()
    if (account := identify(request).account) is None:
        return 0
    try:
        with request.app.state.database.read() as connection:
            return count_unread(connection, account.id)
    except StoreError:
        return 0  # the page that says so must still render


def worker_stopped() -> bool:
    state = rendering_for.get().app.state
    if time.monotonic() - state.started < HEARTBEAT_SECONDS:
        return False  # the worker beside this server is still starting
    try:
        with state.database.read() as connection:
            return not worker_is_running(connection)
    except StoreError:
        return False  # the page that says so must still render
