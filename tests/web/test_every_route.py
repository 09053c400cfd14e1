"""Rules that hold for every route, including those that are added later."""

import re

import pytest
from fastapi.routing import iter_route_contexts
from msgspec.structs import replace

from tests import news
from tests.support import disclose
from tests.web.clients import client_for, token_client_for
from tidings.folders import shipped
from tidings.store.inputs import add_input
from tidings.web import access
from tidings.web.guards import CSRF_HEADER

LEVELS = ["anyone", "reader", "member", "analyst", "admin"]
LEVEL_OF_ROLE = {"reader": "member", "analyst": "analyst", "admin": "admin"}

# The first pattern that matches "METHOD /path" gives the least that the route must ask for.
LEAST = [
    (r"\w+ (/api)?/admin\b.*", "admin"),
    (r"\w+ (/api)?/(inputs|jobs|accounts)\b.*", "admin"),
    (r"\w+ /(sign-in|setup|password|healthz)", "anyone"),
    (r"GET .*\{(token|secret)\}.*", "anyone"),  # the address itself is the credential
    (r"POST /api/stories", "analyst"),
    (r"(?!GET).*/(merge|split|move|rename|undo|corrections)\b.*", "analyst"),
    (r"(?!GET).*", "member"),
    (r"GET (/api)?/(account|triage|notices|watches|desks|alerts|briefings|notes)\b.*", "member"),
    (r"GET .*", "reader"),
]


def routes(app):
    for route in iter_route_contexts(app.routes):
        if not route.path.startswith("/static/"):
            yield from ((method, route) for method in route.methods - {"HEAD"})


def declared_level(route):
    def calls(dependant):
        for each in dependant.dependencies:
            yield each.call
            yield from calls(each)

    used = set(calls(route.dependant))
    if access.readers_audience in used:
        used.add(access.reader)
    return next((level for level in reversed(LEVELS) if getattr(access, level) in used), None)


def address(route, value="999999"):
    return re.sub(r"\{[^}]+\}", value, route.path)


def is_refused(response):
    to_sign_in = re.fullmatch(r"/sign-in(\?.*)?", response.headers.get("location", ""))
    signed_out = "tidings_secret=" in response.headers.get("set-cookie", "")
    lacks_role = response.status_code == 403 and "This needs the" in response.text
    return response.status_code == 401 or lacks_role or bool(to_sign_in and not signed_out)


def test_every_route_has_a_rule_that_is_strict_enough(app):
    for method, route in routes(app):
        name = f"{method} {route.path}"
        least = next(level for pattern, level in LEAST if re.fullmatch(pattern, name))
        declared = declared_level(route)
        assert declared, f"{name} takes none of the viewers in web.access"
        assert LEVELS.index(declared) >= LEVELS.index(least), f"{name} must ask for {least}"


@pytest.mark.parametrize(
    ("role", "is_public"),
    [(None, False), (None, True), ("reader", False), ("analyst", True), ("admin", False)],
)
def test_who_may_call_each_route(app, role, is_public):
    app.state.settings.public = is_public
    level = LEVEL_OF_ROLE[role] if role else "reader" if is_public else "anyone"
    for method, route in routes(app):
        may = LEVELS.index(level) >= LEVELS.index(declared_level(route))
        clients = [client_for(app, role)]  # anew each time, since one route signs out
        if role and route.path.startswith("/api/"):
            clients.append(token_client_for(app, role))
        for client in clients:
            response = client.request(method, address(route), follow_redirects=False)
            assert response.status_code < 500, f"{method} {route.path}"
            assert is_refused(response) != may, f"{method} {route.path}: {response.status_code}"


def test_every_change_needs_the_csrf_token(app, admin):
    del admin.headers[CSRF_HEADER]
    for method, route in routes(app):
        if method != "GET":
            response = admin.request(method, address(route), follow_redirects=False)
            assert response.status_code == 403, f"{method} {route.path}"
            assert "has expired" in response.text


@pytest.mark.parametrize(
    "value", ["9" * 25, "9" * 5000, "-1", "x%00y", "%F0%9F%92%A5", "0001-01-01"]
)
def test_odd_ids_and_parameters_never_crash(app, admin, value):
    for method, route in routes(app):
        if method != "GET":
            continue
        if "{" in route.path:
            assert admin.get(address(route, value)).status_code in (400, 404), route.path
        for name in {field.alias for field in route.dependant.query_params} | {"from", "to"}:
            assert admin.get(f"{address(route)}?{name}={value}").status_code < 500, route.path


def test_visitors_see_nothing_of_private_stories_or_of_inputs(db, app, public, visitor, reader):
    told = " The informant Zebulon Quarrick said so. Zebulon Quarrick has seen the files."
    hidden = [
        replace(
            story,
            external_id=f"hidden-{story.external_id}",
            url=None,
            source="Quarrick Letter",
            author="Zebulon Quarrick",
            title=f"Zebulon Quarrick: {story.title}",
            text=story.text + told,
        )
        for story in (*news.FERRY, news.LONE[0])
    ]
    disclose(db, hidden, private=True)  # first, so that they are the obvious ones to quote
    shown = [replace(story, origin="/srv/quarrick/a.csv") for story in (*news.FERRY, *news.RATES)]
    disclose(db, shown)
    with db.write() as c:
        add_input(c, "feed", "Quarrick", "https://quarrick.example/feed")

    def leaks(client):
        for method, route in routes(app):
            ids = range(1, len(hidden + shown) + 1) if "{" in route.path else []
            if method == "GET" and declared_level(route) in ("anyone", "reader"):
                paths = [address(route, str(n)) for n in ids] or [
                    route.path + query for query in ("", "?q=ferry&from=2024-03-01&to=2024-03-31")
                ]
                yield from (path for path in paths if "quarrick" in client.get(path).text.lower())

    assert next(leaks(reader), None), "members must see them, or this test proves nothing"
    assert list(leaks(visitor)) == []
    assert visitor.get("/api/search?q=ferry").json()["total"] == len(news.FERRY)


def test_templates_protect_their_forms_and_honour_the_sub_path():
    for path in shipped("templates").rglob("*.html"):
        source = path.read_text()
        for form in re.findall(r'<form\b[^>]*method="post".*?</form>', source, re.DOTALL):
            assert "csrf_field()" in form, f"{path.name}: a form lacks csrf_field()"
        fixed = re.search(r'\b(href|src|action|hx-get|hx-post)="/.*', source)
        assert not fixed, f"{path.name}: {fixed[0]} must go through url()"
