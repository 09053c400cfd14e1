import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support import disclose
from tests.web.reading.support import dossier_of
from tests.web.triage.support import INQUIRY, VOLCANO, go_away


@pytest.fixture
def site(news_db, live, page):
    live.sign_in(page, "analyst")
    faults = []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.route("**/plotly.min.js", lambda route: None)  # slow to start, and not needed here
    yield live.url
    assert not faults


def serious_findings(page):
    found = Axe().run(page).response["violations"]
    return [
        (v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")
    ]


def test_triage_by_keyboard(news_db, site, page):
    page.clock.install()
    page.goto(f"{site}/triage")
    cards, chosen = page.locator(".card"), page.locator(".card.selected")
    count = cards.count()
    for key in "jjkw":
        page.keyboard.press(key)
    expect(cards.first.get_by_role("button", name="Watching")).to_be_visible()
    for key in "rm":
        page.keyboard.press(key)
    expect(cards.first.get_by_role("button", name="Read", exact=True)).to_be_visible()
    expect(cards.nth(1).get_by_role("button", name="Muted")).to_be_visible()

    place = chosen.bounding_box()
    disclose(news_db, [VOLCANO])
    page.clock.run_for(31_000)
    expect(page.locator(".arrived")).to_have_text("1 new story")
    assert chosen.bounding_box() == place
    page.clock.resume()
    assert not serious_findings(page)

    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    with page.expect_navigation():
        page.keyboard.press("n")
    expect(cards).to_have_count(count - 1)
    with page.expect_navigation():
        page.keyboard.press("Shift+A")
    expect(page.get_by_text("You are up to date")).to_be_visible()
    with page.expect_navigation():
        page.get_by_role("button", name="Undo").click()
    expect(cards).to_have_count(count - 1)

    page.keyboard.press("/")
    page.keyboard.type("Ghana")
    with page.expect_navigation(wait_until="domcontentloaded"):
        page.keyboard.press("Enter")
    page.locator(".desk-menu summary").click()
    page.get_by_label("Save this filter as a desk").fill("Football")
    with page.expect_navigation(wait_until="domcontentloaded"):
        page.get_by_role("button", name="Save the desk").click()
    for key in "jo":
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile(f"/dossiers/{dossier_of(news_db, 'cup-1')}$"))
    page.goto(f"{site}/desks")
    assert not serious_findings(page)


def test_follow_an_event(news_db, site, page):
    page.goto(f"{site}/dossiers/{dossier_of(news_db, 'ferry-1')}", wait_until="domcontentloaded")
    page.get_by_role("button", name="Watch").click()
    expect(page.get_by_role("button", name="Watching")).to_be_focused()
    page.get_by_label("A new note").fill("Ask the <coast guard>")
    page.get_by_role("button", name="Add the note").click()
    expect(page.locator(".note-text")).to_have_text("Ask the <coast guard>")

    go_away(news_db)
    disclose(news_db, [INQUIRY])
    page.goto(f"{site}/watches")
    expect(page.locator(".card")).to_contain_text("1 unread story")
    page.locator(".card h2 a").click()
    expect(page.locator("#unread .divider")).to_be_in_viewport()
    expect(page.locator("#what-is-new")).to_have_text("What is new since you last read this")
    expect(page.get_by_role("button", name="Keep unread")).to_be_visible()
    assert not serious_findings(page)

    page.locator("#unread .quote").first.click()
    expect(page.locator("#at")).to_contain_text("Police investigators seized the logbook")
    page.goto(f"{site}/watches")
    expect(page.locator(".card")).to_contain_text("Nothing unread")
