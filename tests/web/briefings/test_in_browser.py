from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support import disclose, seat_of
from tests.web.briefings.support import SALVAGE

SELECT_SECOND_HALF = """prose => {
  const range = document.createRange();
  range.selectNodeContents(prose);
  range.setStartBefore([...prose.querySelectorAll("a")].find(a => a.text.includes("Halvorsen")));
  getSelection().addRange(range);
}"""


def check(page):
    found = Axe().run(page, options={"resultTypes": ["violations"]})
    assert not found.violations_count, f"{page.url}: {found.generate_report()}"


def press(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()


def test_an_analyst_briefs_and_hands_over(news_db, live, page):
    faults = []
    page.on("pageerror", faults.append)
    live.sign_in(page, "analyst")
    page.goto(f"{live.url}/briefings")
    check(page)
    page.get_by_label("Title").fill("World desk")
    page.get_by_label("From").fill("2024-03-04")
    press(page, "Start a briefing")
    editor, headlines = page.url, page.locator(".pick h2")
    page.get_by_label("Lead").fill("A ferry and a rate rise.")
    expect(page.locator("#saved")).to_have_text("Saved.")
    page.get_by_label("Search this period").fill("inflation")
    press(page, "Find")
    expect(page.get_by_text("Dossiers found")).to_be_visible()
    press(page, "Add: ")
    expect(headlines).to_have_count(1)

    ferry = seat_of(news_db, "ferry-3")
    page.goto(f"{live.url}/dossiers/{ferry.dossier_id}")
    page.get_by_text("Add to briefing").click()
    press(page, "Add to “World desk”")
    expect(page.get_by_text("Added to “World desk”.")).to_be_visible()
    page.goto(f"{live.url}/stories/{ferry.story_id}")
    page.locator(".story-text").evaluate(SELECT_SECOND_HALF)
    press(page, "Clip these words", "link")
    page.wait_for_url("**/add/quote*")
    check(page)
    press(page, "Clip to “World desk”")
    expect(page.locator("mark#at")).to_contain_text("Halvorsen for keeping everyone calm")

    page.goto(editor)
    press(page, "Move up")
    expect(headlines.first).to_contain_text("Bergen")
    sentences = page.locator(".summary li")
    count = sentences.count()
    press(page, "Drop: ")
    expect(sentences).to_have_count(count - 1)
    press(page, "Replace: ", "link")
    page.wait_for_url("**/sentences*")
    check(page)
    chosen = page.locator(".offers span").first.inner_text()
    press(page, "Use")
    expect(sentences.first).to_contain_text(chosen)
    check(page)
    page.set_viewport_size({"width": 360, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    press(page, "Preview and export")
    expect(page.locator(".paper .lead")).to_have_text("A ferry and a rate rise.")
    expect(page.locator(".paper blockquote")).to_contain_text("keeping everyone calm")
    page.get_by_text("Mark as sent…").click()
    page.get_by_role("button", name="Mark as sent", exact=True).click()
    expect(page.get_by_text("Marked as sent.")).to_be_visible()
    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as download:
        press(page, "Word (DOCX)", "link")
    assert download.value.suggested_filename.startswith("world-desk-2024-03-")

    disclose(news_db, [SALVAGE])
    page.reload()
    press(page, "Start the next one")
    press(page, "Preview and export")
    expect(page.locator(".paper .change").first).to_contain_text("Salvage crews refloated")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    check(page)
    page.goto(f"{page.url}/export?inline=true")
    check(page)
    assert not faults
