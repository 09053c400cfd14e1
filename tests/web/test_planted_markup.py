"""Text from stories and users stays text, on every page and in every export."""

import csv
import io
import json
import re
import zipfile
from collections import Counter, deque
from contextlib import closing
from urllib.parse import urlencode, urlsplit

import lxml.html
from fastapi.routing import iter_route_contexts
from lxml import etree
from markdown_it import MarkdownIt

from tests.web.planted import MARKUP, QUERY, SCRIPT, plant

NO_PAGES = (
    r"/(api/(?!docs)|static/|feeds/|healthz|setup|password|triage/arrived|admin/feeds/opml)"
    r"|.*/(recording|thumbnail|export)$"
)
PER_ROUTE = {
    "/dossiers/{dossier_id}": 2,
    "/briefings/{briefing_id}": 2,
    "/admin/inputs/{input_id}": 3,
}

INSPECT = """() => {
  const all = [...document.querySelectorAll("*")];
  const isPlanted = ({name, value}) => name.includes("data-planted") || name.startsWith("on")
    || value === "/planted"
    || (/href|src|action|^hx-/.test(name) && /^\\s*javascript:/i.test(value));
  return {
    planted: all.filter(e => [...e.attributes].some(isPlanted)).map(e => e.outerHTML.slice(0, 300)),
    links: all.flatMap(e => [e.getAttribute("href"), e.getAttribute("hx-get")]).filter(Boolean),
    shown: document.documentElement.textContent.includes("data-planted"),
  };
}"""


def planted_in(tree):
    return [
        (element.tag, name, value)
        for element in tree.iter(etree.Element)
        for name, value in element.items()
        if "data-planted" in name or value == "/planted" or value.startswith("javascript:")
    ]


def test_markup_stays_text_on_every_page_and_in_every_export(db, app, admin, live, browser):
    app.state.settings.allowed_networks = ["127.0.0.1"]
    listed = plant(db, admin, live.url)
    check_exports(admin)
    # Without the content security policy, which would hide a lapse in escaping.
    with closing(browser.new_context(bypass_csp=True)) as context:
        page = context.new_page()
        page.set_content(f'<p title="{MARKUP}">')
        assert len(page.evaluate(INSPECT)["planted"]) == 2, "unescaped, it must be noticed"
        live.sign_in(page, "admin")
        check_pages(app, page, live.url, listed)


def check_pages(app, page, site, listed):
    """Follows links until it has seen each route."""
    routes = [
        route
        for route in iter_route_contexts(app.routes)
        if "GET" in route.methods and not re.match(NO_PAGES, route.path)
    ]
    strays, faults, visits, showing = [], {}, Counter(), set()

    def note(request):
        is_own = request.url.startswith((f"{site}/", "data:"))
        if not is_own or urlsplit(request.url).path == "/planted":
            strays.append((page.url, request.url))

    page.on("request", note)
    typed = urlencode({"q": QUERY, "spelling": MARKUP, "next": SCRIPT, "back": SCRIPT})
    march = "?from=2024-03-01&to=2024-03-31"
    asked = [f"/{each}{march}" for each in ("", "topics", "bursts")] + listed
    asked += [f"/search?{urlencode({'q': MARKUP + '('})}", "/nowhere" + MARKUP]
    asked += [f"{route.path}?{typed}" for route in routes if "{" not in route.path]
    queue, seen = deque(asked), set()
    while queue:
        address = queue.popleft()
        path = urlsplit(address).path
        route = next((each.path for each in routes if each.path_regex.match(path)), None)
        is_due = route and path not in seen and visits[route] < PER_ROUTE.get(route, 1)
        if not (is_due or address in asked):
            continue
        asked = [each for each in asked if each != address]
        status = page.goto(site + address).status
        assert status < 500, address
        if status == 200:
            seen.add(path)
            visits[route] += 1
        if route == "/bursts/{burst_id}" and page.locator("[data-figure]").count():
            page.locator(".plot.ready").first.hover()  # plotly reads tags in its labels
        found = page.evaluate(INSPECT)
        faults |= {address: found["planted"]} if found["planted"] else {}
        showing |= {route} if found["shown"] else set()
        queue += (link.partition("#")[0] for link in found["links"] if link.startswith("/"))

    assert (faults, strays) == ({}, [])
    assert {route.path for route in routes} - visits.keys() == set()
    assert len(showing) > len(routes) / 2, "the markup must reach the pages, or this proves nothing"


def check_exports(admin):
    for rows in ("stories", "dossiers", "bursts"):
        lines = admin.get(f"/api/export/{rows}").text.splitlines()
        assert "data-planted" in json.dumps([json.loads(line) for line in lines])
        table = admin.get(f"/api/export/{rows}?format=csv").content.decode("utf-8-sig")
        cells = [cell for row in csv.reader(io.StringIO(table)) for cell in row]
        assert any("data-planted" in cell for cell in cells)
        assert [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))] == []

    for briefing in (1, 2):  # as it was sent, and as a draft
        html, markdown, word = (
            admin.get(f"/briefings/{briefing}/export?format={form}").raise_for_status()
            for form in ("html", "md", "docx")
        )
        for text in (html.text, MarkdownIt().render(markdown.text)):
            tree = lxml.html.fromstring(text)
            assert planted_in(tree) == []
            assert MARKUP in tree.text_content()
        with zipfile.ZipFile(io.BytesIO(word.content)) as parts:
            for name in parts.namelist():
                if name.endswith((".xml", ".rels")):
                    assert planted_in(etree.fromstring(parts.read(name))) == []

    atom = re.search(r'value="(http[^"]+\.atom)"', admin.post("/alerts/feed/renew").text)[1]
    for address in (atom, "/admin/feeds/opml"):
        tree = etree.fromstring(admin.get(address).content)
        assert b"data-planted" in etree.tostring(tree)
        assert planted_in(tree) == []
        for marked_up in tree.iterfind(".//*[@type='html']"):
            assert planted_in(lxml.html.fromstring(marked_up.text)) == []
