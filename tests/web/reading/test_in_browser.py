import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support import disclose, seat_of
from tests.web.reading.support import STORYLINE, dossier_of, link, weeks_with_an_earthquake

ONLY_CONTRAST = {"runOnly": ["color-contrast", "link-in-text-block"]}


@pytest.fixture
def site(news_db, public, live, page):
    """The address of the news. The test fails on a script error or a request to another host."""
    faults = []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda asked: asked.url.startswith(live.url) or faults.append(asked.url))
    yield live.url
    assert not faults


def without_plotly(page):
    page.route("**/plotly.min.js", lambda route: None)  # it never arrives


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2


def test_drag_the_chart_open_a_lane_and_go_back(news_db, site, page):
    page.goto(site)
    plot = page.locator(".timeline .plot.ready")
    plot.wait_for()
    ferry_days = page.locator(".lane").first.locator("rect")
    start, end = middle(ferry_days.first), middle(ferry_days.last)
    assert middle(plot.locator(".barlayer .point").nth(2)) == pytest.approx(start, abs=1)

    height = plot.bounding_box()["y"] + 30
    page.mouse.move(start, height)
    page.mouse.down()
    page.mouse.move(end, height, steps=4)
    without_plotly(page)
    page.mouse.up()
    expect(page).to_have_url(f"{site}/?from=2024-03-04&to=2024-03-05")
    expect(page.locator("h1")).to_have_text("4–5 Mar 2024")

    page.locator(".lane").first.locator("rect").first.click()
    expect(page).to_have_url(f"{site}/dossiers/{dossier_of(news_db, 'ferry-1')}")
    page.go_back()
    expect(page.locator("h1")).to_have_text("4–5 Mar 2024")
    page.go_back()
    expect(page.locator("h1")).to_have_text("2–8 Mar 2024")


def test_a_day_can_be_chosen_by_keyboard_before_plotly_arrives(site, page):
    without_plotly(page)
    page.goto(site)
    page.locator(".chart-table summary").press("Enter")
    page.get_by_role("link", name="7 Mar 2024", exact=True).press("Enter")
    expect(page.locator(".lane")).to_contain_text([re.compile("Ghana")])


def test_reasons_open_in_place_and_a_sentence_leads_to_its_story(news_db, site, page):
    without_plotly(page)
    page.goto(f"{site}/dossiers/{dossier_of(news_db, 'ferry-1')}")
    page.get_by_text("why here?").last.click()
    expect(page.locator(".reasons")).to_contain_text("Closest stories")
    page.locator(".summary .quote").last.click()
    expect(page.locator("mark#at")).to_be_in_viewport()


def test_every_page_passes_axe_and_fits_a_phone(news_db, site, page):
    disclose(news_db, weeks_with_an_earthquake())
    ferry = seat_of(news_db, "ferry-1")
    link(news_db, [ferry.dossier_id, dossier_of(news_db, "dijk-1")])
    burst = page.request.get(f"{site}/api/bursts").json()["items"][0]["id"]
    name = page.request.get(f"{site}/api/stories/{ferry.story_id}").json()["names"][0]["id"]
    without_plotly(page)
    for path in [
        "/?to=2024-03-16",
        f"/dossiers/{ferry.dossier_id}",
        f"/storylines/{STORYLINE}",
        f"/stories/{ferry.story_id}?at=0-40",
        f"/names/{name}",
        "/topics?from=2024-03-01",
        "/bursts",
        f"/bursts/{burst}",
    ]:
        page.goto(site + path)
        for scheme, width, rules in [("light", 1280, {}), ("dark", 360, ONLY_CONTRAST)]:
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width, path
            found = Axe().run(page, options={"resultTypes": ["violations"], **rules})
            assert not found.violations_count, f"{path}, {scheme}: {found.generate_report()}"
