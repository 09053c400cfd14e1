from datetime import date

import pytest

from tests import news
from tests.support import disclose, seat_of, work
from tests.web.briefings.support import SALVAGE, Draft, dossier, texts
from tidings.model.period import Period
from tidings.store.housekeeping.stories import delete_stories
from tidings.store.rezone import set_time_zone
from tidings.web.briefings.periods import period_after


def everything(briefing):
    return [briefing.edition, *(briefing.file(form).content for form in ("html", "md", "docx"))]


def test_what_was_sent_stays_as_it_was(each_db, analyst, admin):
    ids = disclose(each_db, news.FERRY)
    ferry = dossier(each_db, "ferry-1")
    briefing = Draft.start(analyst, ferry)
    briefing.clip(ids[2], words="keeping everyone calm")
    following = briefing.send_and_start_next()
    sent = everything(briefing)
    assert not sent[0]["is_draft"]
    assert b"keeping everyone calm" in sent[2]

    for refused in (
        briefing.post("text", title="Other"),
        briefing.post("send"),
        briefing.clip(ids[0], words="storm"),
    ):
        assert refused.status_code == 400
    briefing.act("remove", ferry)
    with each_db.write() as c:
        delete_stories(c, ids, for_good=True)
        set_time_zone(c, "Asia/Tokyo")
    work(each_db)
    assert everything(briefing) == sent
    assert "keeping everyone calm" in analyst.get(briefing.path).text

    assert briefing.post("delete").status_code == 403
    assert Draft(admin, briefing.id).post("delete").status_code == 200
    assert following.edition["previous"] is None


def test_the_next_briefing_shows_what_changed(news_db, analyst):
    ferry, rates, cup, dike = (
        dossier(news_db, f"{k}-1") for k in ("ferry", "rates", "cup", "dijk")
    )
    first = Draft.start(analyst, ferry, rates, dike)
    first.post("text", title="Weekly", lead="Last week's lead.")
    left_out = first.items[2]["headline"]
    following = first.send_and_start_next()
    disclose(news_db, [SALVAGE])
    following.act("add", cup)
    following.act("remove", dike)

    edition = following.edition
    assert (edition["title"], edition["lead"]) == ("Weekly", "")
    assert edition["period"] == {"first": "2024-03-11", "last": "2024-03-17"}
    assert edition["previous"]["left_out"] == [left_out]
    grown, same, new = (item["change"] for item in edition["items"])
    assert (grown["stories"], same["stories"], new["is_new"]) == (1, 0, True)
    assert texts(grown["passages"])[0].startswith("Salvage crews refloated")
    assert grown["passages"][0]["span"]["story"] == seat_of(news_db, "ferry-9").story_id
    for form in ("html", "md"):
        assert "1 new item and 4 new stories" in following.file(form).text


def test_a_private_headline_is_never_passed_on_unmarked(db, analyst):
    disclose(db, news.RATES, private=True)
    rates = dossier(db, "rates-1")
    first = Draft.start(analyst, rates)
    source = first.items[0]["headline_source"]
    assert first.edition["references"][source["reference"] - 1]["private"]
    following = first.send_and_start_next()
    following.act("remove", rates)
    assert following.edition["previous"]["left_out"] == ["a private item"]


@pytest.mark.parametrize(("last", "expected"), [(7, (8, 10)), (10, (10, 10))])
def test_while_news_comes_in_the_next_period_runs_to_today(news_db, last, expected):
    previous = Period(date(2024, 3, 4), date(2024, 3, last))
    with news_db.read() as c:
        period = period_after(c, previous, date(2024, 3, 10))
    assert (period.first.day, period.last.day) == expected
