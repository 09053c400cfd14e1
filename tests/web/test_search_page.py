import html
import re

from playwright.sync_api import expect

from tests import news
from tests.support import disclose
from tidings.query.grammar import FIELDS


def test_an_empty_installation_says_so(reader):
    assert "no news yet" in reader.get("/search").text


def test_a_syntax_error_is_marked_in_the_query(reader):
    response = reader.get("/search", params={"q": "<b> AND"})
    assert response.status_code == 400
    assert "<pre>&lt;b&gt; <mark>AND</mark></pre>" in response.text


def test_markup_in_a_story_stays_text(db, reader):
    disclose(db, [news.story("x", 4, "<i>Wire", "Glacier 1 < 2 <b", "A glacier <img src=x")])
    for view in ("dossiers", "stories"):
        page = reader.get("/search", params={"q": "glacier", "view": view}).text
        assert "<mark>Glacier</mark> 1 &lt; 2 &lt;b" in page
        assert "<img src=x" not in page and "<i>" not in page


def test_at_most_five_queries_are_compared(news_db, reader):
    assert reader.get("/search", params={"q": "a", "compare": list("bcde")}).status_code == 200
    assert reader.get("/search", params={"q": "a", "compare": list("bcdef")}).status_code == 400


def test_the_reference_has_a_working_example_of_every_field(news_db, reader):
    page = reader.get("/search/help").text
    assert all(f"<code>{field}:" in page for field in FIELDS)
    for address in re.findall(r'href="(/search\?q=[^"]+)"', page):
        assert reader.get(html.unescape(address)).status_code == 200


def test_investigating(news_db, live, page):
    live.sign_in(page, "analyst")
    page.goto(f"{live.url}/search")
    heading, box = page.locator("h1"), page.get_by_role("combobox", name="Query", exact=True)
    expect(heading).to_contain_text(f"{len(news.STORIES)} stories")

    box.press_sequentially("ghana OR person:halv")
    expect(page.get_by_role("option")).to_contain_text("Ingrid Halvorsen")
    for key in ("ArrowDown", "Enter", "Enter"):
        box.press(key)
    expect(heading).to_have_text("8 stories in 2 dossiers")

    page.get_by_text("Compare", exact=True).click()
    page.get_by_label("Another query").fill("canada")
    page.get_by_label("Another query").press("Enter")
    expect(page.locator(".legend span")).to_have_count(2)
    page.get_by_role("link", name="Share of all").click()
    expect(page.locator(".grid")).to_contain_text("%")

    area = page.locator(".nsewdrag").bounding_box()
    middle = area["y"] + area["height"] / 2
    page.mouse.move(area["x"] + 5, middle)
    page.mouse.down()
    page.mouse.move(area["x"] + area["width"] * 0.45, middle, steps=4)
    page.mouse.up()
    expect(heading).to_have_text("5 stories in 1 dossier")

    page.locator(".facets").get_by_role("link", name="Evening Post").click()
    expect(heading).to_have_text("2 stories in 1 dossier")
    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as started:
        page.get_by_role("link", name="2 stories as JSON Lines").click()
    assert len(started.value.path().read_text().splitlines()) == 2

    page.go_back()
    expect(heading).to_have_text("5 stories in 1 dossier")
    page.locator(".passage a").first.click()
    expect(page.locator("#at")).to_contain_text("Halvorsen")


def test_trying_the_api_from_its_docs(news_db, live, page):
    live.sign_in(page, "analyst")
    page.goto(f"{live.url}/api/docs")
    operation = page.locator(".operation").filter(has=page.locator('[data-path="/api/search"]'))
    operation.locator("summary").click()
    operation.locator("[name=q]").fill("ferry")
    operation.get_by_role("button", name="Send").click()
    expect(operation.locator("pre")).to_contain_text('"total": 5')
