"""The template environment, and the functions that every template and macro may call."""

from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from tidings.folders import shipped
from tidings.store.credentials import new_secret
from tidings.web import addresses, formatting, guards
from tidings.web.cookies import read_cookie
from tidings.web.current import rendering_for
from tidings.web.desk_bar import desk_bar
from tidings.web.frame import frame
from tidings.web.static_files import static_path


@cache
def environment() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(shipped("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= formatting.FILTERS
    templates.globals |= formatting.GLOBALS
    templates.globals |= {f.__name__: f for f in (url, static, csrf_token, csrf_field)}
    templates.globals["desk_bar"] = lambda: desk_bar(rendering_for.get())
    templates.globals["frame"] = lambda: frame(rendering_for.get())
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
    """A page can have hundreds of forms, which all get the same."""
    state = rendering_for.get().state
    if not hasattr(state, "csrf_field"):
        field = Markup('<input type="hidden" name="{}" value="{}">')
        state.csrf_field = field.format(guards.CSRF_FIELD, csrf_token())
    made: Markup = state.csrf_field
    return made
