import re

import pytest
from msgspec.structs import replace

from tests import news
from tests.support import disclose, seat_of, work
from tests.web.briefings.support import Draft, dossier, texts
from tidings.model.briefings import Span
from tidings.store.briefings import lineup
from tidings.store.browsing.dossier import find_card
from tidings.store.correcting.actions import Corrector
from tidings.store.housekeeping.stories import delete_stories
from tidings.store.subjects import Subject
from tidings.store.watches import add_watch


@pytest.fixture
def ferry(news_db):
    return dossier(news_db, "ferry-1")


@pytest.fixture
def rates(news_db):
    return dossier(news_db, "rates-1")


def key(passage):
    return Span(**passage["span"]).key


def offered(response):
    return [
        int(n) for n in re.findall(r'value="add">.*?name="id" value="(\d+)"', response.text, re.S)
    ]


def test_items_are_picked_once_ordered_and_removed(ferry, rates, analyst):
    draft = Draft.start(analyst, ferry, rates, ferry)
    for action, expected in [("up", [rates, ferry]), ("up", [rates, ferry]), ("remove", [ferry])]:
        draft.act(action, rates)
        assert [item["id"] for item in draft.items] == expected
    assert "no longer in this briefing" in draft.act("down", rates).text


def test_the_editor_offers_the_biggest_a_search_and_watches(ferry, rates, analyst, news_db):
    editor = f"{Draft.start(analyst).path}/edit"
    assert offered(analyst.get(editor))[0] == ferry
    assert offered(analyst.get(editor, params={"q": "inflation"})) == [rates]
    assert 'role="alert"' in analyst.get(editor, params={"q": "after:soon"}).text
    with news_db.write() as c:
        add_watch(c, analyst.account.id, Subject("dossier", rates), "Rates")
    assert offered(analyst.get(editor, params={"q": "zeppelin"})) == [rates]


def test_every_passage_is_a_span_of_its_numbered_story(ferry, rates, analyst, news_db):
    edition = Draft.start(analyst, ferry, rates).edition
    written = {seat_of(news_db, s.external_id).story_id: s for s in (*news.FERRY, *news.RATES)}
    passages = [passage for item in edition["items"] for passage in item["summary"]]
    assert len(passages) > 3
    assert edition["items"][0]["headline_source"]["reference"] == 1
    for passage in passages:
        span, reference = passage["span"], edition["references"][passage["reference"] - 1]
        story = written[span["story"]]
        assert passage["text"] == story.text[span["start"] : span["end"]]
        assert (reference["source"], reference["original"]) == (story.source, story.url)


def test_nothing_after_the_period_is_cited_or_counted(ferry, analyst):
    edition = Draft.start(analyst, ferry, last="2024-03-04").edition
    assert edition["items"][0]["stories"] == 4
    assert {reference["day"] for reference in edition["references"]} == {"2024-03-04"}


def test_sentences_are_dropped_replaced_and_restored(ferry, analyst):
    draft = Draft.start(analyst, ferry)
    before = draft.items[0]["summary"]
    draft.act("drop", ferry, span=key(before[0]))
    assert texts(draft.items[0]["summary"]) == texts(before[1:])
    assert before[0]["text"] not in draft.file("md").text

    choice = analyst.get(f"{draft.path}/sentences?kind=dossier&id={ferry}").text
    other = re.search(r'name="span" value="([\d-]+)"', choice)[1]
    draft.act("use", ferry, span=other, instead_of=key(before[1]))
    assert list(map(key, draft.items[0]["summary"])) == [other, *map(key, before[2:])]

    draft.act("restore", ferry)
    assert draft.items[0]["summary"] == before
    assert "not in the story" in draft.act("use", ferry, span="1-1-5-99999-0").text


def test_a_heading_of_ones_own_is_not_cited(ferry, analyst):
    draft = Draft.start(analyst, ferry)
    before = draft.items
    draft.act("head", ferry, heading=" The  Nordlys ")
    assert (draft.items[0]["headline"], draft.items[0]["headline_source"]) == ("The Nordlys", None)
    for typed in ("", before[0]["headline"]):
        draft.act("head", ferry, heading=typed)
        assert draft.items == before


def test_a_quote_is_exact_and_stays_with_its_version(news_db, analyst):
    draft, story = Draft.start(analyst), seat_of(news_db, "ferry-3").story_id
    assert draft.clip(story, words=" keeping  everyone\r\ncalm ").status_code == 200
    refused = draft.clip(story, words="keeping everybody calm")
    assert refused.status_code == 400
    assert "keeping everybody calm</textarea>" in refused.text

    disclose(news_db, [replace(news.FERRY[2], text=f"Update. {news.FERRY[2].text}")])
    (quote,) = draft.items[0]["quotes"]
    assert (quote["text"], quote["span"]["version"]) == ("keeping everyone calm", 1)
    draft.act("unclip", draft.items[0]["id"], span=key(quote))
    assert draft.items[0]["quotes"] == []


def test_ticked_sentences_that_follow_each_other_are_one_quote(news_db, analyst):
    draft, story = Draft.start(analyst), seat_of(news_db, "ferry-3").story_id
    form = analyst.get(f"/briefings/add/quote?story={story}&version=1").text
    first, second, _, fourth = re.findall(r'name="sentence" value="([\d-]+)"', form)
    draft.clip(story, sentence=[first, second, fourth])
    assert [text.count(".") for text in texts(draft.items[0]["quotes"])] == [2, 1]


def test_a_draft_follows_a_merge_and_its_undoing(ferry, rates, analyst, news_db):
    draft = Draft.start(analyst, ferry, rates)
    draft.clip(seat_of(news_db, "rates-1").story_id, words="to curb inflation")
    analyst.post(f"/dossiers/{rates}/correct", data={"action": "merge", "other": ferry})
    work(news_db)
    (item,) = draft.items
    assert (item["stories"], texts(item["quotes"])) == (8, ["to curb inflation"])
    analyst.post("/corrections/1/undo")
    work(news_db)
    assert [len(item["quotes"]) for item in draft.items] == [0, 1]


def test_a_draft_survives_deleted_stories(ferry, rates, analyst, news_db):
    draft, quoted = Draft.start(analyst, ferry, rates), seat_of(news_db, "ferry-3").story_id
    draft.clip(quoted, words="keeping everyone calm")
    ids = [quoted, *(seat_of(news_db, story.external_id).story_id for story in news.RATES)]
    with news_db.write() as c:
        delete_stories(c, ids, for_good=True)
    work(news_db)
    assert [(item["id"], item["quotes"]) for item in draft.items] == [(ferry, [])]
    editor = analyst.get(f"{draft.path}/edit").text
    assert "has no stories any more" in editor
    assert "the story was deleted: 1 quote" in editor
    assert "has no stories any more" not in draft.act("remove", rates).text


def test_a_storyline_is_told_by_its_dossiers_and_takes_their_quotes(ferry, rates, analyst, news_db):
    with news_db.write() as c:
        Corrector(c, analyst.account.id, rates).join_storyline_of(ferry)
    work(news_db)
    with news_db.read() as c:
        storyline = find_card(c, "members", "dossier", ferry).storyline
    draft = Draft.start(analyst)
    draft.act("add", storyline, "storyline")
    draft.clip(seat_of(news_db, "rates-1").story_id, words="to curb inflation")
    (item,) = draft.items
    assert (item["stories"], len(item["summary"]), len(item["quotes"])) == (8, 2, 1)
    assert [entry["day"] for entry in item["timeline"]] == ["2024-03-04", "2024-03-05"]


def test_limits_and_mistakes_are_named(ferry, rates, analyst, monkeypatch):
    draft = Draft.start(analyst, ferry)
    monkeypatch.setattr(lineup, "MOST_ITEMS", 1)
    assert "at most 1 items" in draft.act("add", rates).text
    assert "at most 10,000" in draft.post("text", lead="x" * 10_001).text
    assert "at most 1,500" in draft.clip(1, words="x" * 1501).text
    assert (
        "after its end" in draft.post("period", **{"from": "2024-03-09", "to": "2024-03-01"}).text
    )
    assert "is empty" in Draft.start(analyst).post("send").text


def test_analysts_write_members_read_and_visitors_see_none(ferry, public, analyst, reader, visitor):
    draft = Draft.start(analyst, ferry)
    for path in ("/briefings", draft.path, f"{draft.path}/export", f"/api{draft.path}"):
        assert "Morning briefing" in reader.get(path).text
        assert "Morning briefing" not in visitor.get(path).text
    assert Draft(reader, draft.id).act("remove", ferry).status_code == 403
    assert reader.get(f"{draft.path}/edit").status_code == 403
