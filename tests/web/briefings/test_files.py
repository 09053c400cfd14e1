from io import BytesIO

import docx
import lxml.html
import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from tests import news
from tests.support import disclose
from tests.web.briefings.support import SALVAGE, Draft, dossier

HOSTILE = '<img src=x hx-get="/"> [a](javascript:b) ![c](//d.example) *e* `f` ~~g~~ &amp; | \\ #'
LEAD = ["# Not a heading", "- not a list", "1. nor this", "---", "> no quote", "```", "    no code"]


def read(briefing, form):
    """The words and the links of a file, as a program for its format finds them."""
    content = briefing.file(form).content
    if form == "docx":
        paragraphs = docx.Document(BytesIO(content)).paragraphs
        links = [link.url for paragraph in paragraphs for link in paragraph.hyperlinks]
        return "\n".join(paragraph.text for paragraph in paragraphs), links
    html = content.decode()
    page = lxml.html.fromstring(
        MarkdownIt("commonmark").enable("strikethrough").render(html) if form == "md" else html
    )
    assert not page.xpath("//img | //script | //link | //em | //code | //s | //hr | //*[@hx-get]")
    return page.text_content(), [link for link in page.xpath("//@href") if link[0] != "#"]


@pytest.mark.parametrize("form", ["html", "md", "docx"])
def test_text_stays_text_and_links_are_web_addresses(db, analyst, form):
    hostile = replace(news.FERRY[0], title=HOSTILE, source=HOSTILE, text=f"{HOSTILE} It sank.")
    odd = replace(news.RATES[0], url="https://wire.example/a_(b) <c>")
    story, other = disclose(db, [replace(hostile, url="javascript:alert(1)"), odd])
    briefing = Draft.start(analyst)
    briefing.clip(story, words=HOSTILE)
    briefing.clip(other, words="to curb inflation")
    briefing.post("text", title=HOSTILE, lead="\r\n".join([*LEAD, "A bell\x07 and \uffff more"]))

    text, links = read(briefing, form)
    assert text.count(HOSTILE) >= 4  # the title, the quote, its source and its story's title
    assert all(line.strip() in text for line in LEAD)
    assert "As of" in text
    assert "private" not in text
    assert f"http://localhost/stories/{story}?version=1" in links
    assert any(link.startswith("https://wire.example/a_") and "c" in link[-4:] for link in links)
    assert all(link.startswith(("http://localhost/", "https://wire.example/")) for link in links)


def test_time_codes_timelines_and_private_stories_are_in_every_format(db, analyst):
    shown = news.FERRY[2]
    cues = (0, 3600.0), (shown.text.index("Passengers"), 3725.5)
    broadcast = replace(shown, medium="video", start=3600.0, end=3750.0, cues=cues)
    (story,) = disclose(db, [broadcast], private=True)
    disclose(db, [news.FERRY[0], *news.FERRY[3:], SALVAGE])
    briefing = Draft.start(analyst, dossier(db, "ferry-1"))
    briefing.clip(story, words="keeping everyone calm")
    for form in ("html", "md", "docx"):
        text, _ = read(briefing, form)
        for expected in ("at 1:02:05]", "1:00:00–1:02:30", "quotes private stories", "Timeline"):
            assert expected in text, form


@pytest.mark.parametrize(
    ("title", "name"),
    [('../A "b";\r\nc.exe', "a-b-c-exe"), ("Øst", "%C3%B8st"), ("?!", "briefing")],
)
def test_file_names(db, analyst, title, name):
    disposition = Draft.start(analyst, title=title).file("md").headers["content-disposition"]
    assert disposition == f"attachment; filename*=UTF-8''{name}-2024-03-10-draft.md"


def test_the_html_file_needs_nothing_else(db, analyst):
    html = Draft.start(analyst, title="Łódź").file("html").text
    assert html.count("url(") == html.count('url("data:font/woff2') == 4
