from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from msgspec.structs import replace
from sqlalchemy import event, select

from tests import news
from tests.alerting import SITE, account, channel, disclose_burst, fresh, kinds, now, save, told
from tests.support import context_of, disclose, rebuild, seat_of, work
from tidings.model.alerts import Match, Rule, next_digest, notice_due
from tidings.model.live import NewFeed
from tidings.query.parser import parse
from tidings.store import feeds
from tidings.store.accounts import set_disabled
from tidings.store.alerts.matching import arrived_between, find_matches
from tidings.store.alerts.rules import active_alerts, change_alert
from tidings.store.cards import load_brief_cards
from tidings.store.correcting.actions import Corrector
from tidings.store.health import beat
from tidings.store.housekeeping.stories import delete_stories
from tidings.store.mentions import name_id
from tidings.store.search.hits import find
from tidings.store.subjects import Subject
from tidings.store.tables.alerts import outbox
from tidings.store.watches import add_watch
from tidings.worker.alerts import noticing
from tidings.worker.alerts.trouble import report_outage, report_stopped_inputs

FERRY, RATES = fresh(news.FERRY), fresh(news.RATES)


def messages(db):
    with db.read() as c:
        return c.execute(select(outbox).order_by(outbox.c.id)).all()


def merge(db, key, other):
    ids = [seat_of(db, each).dossier_id for each in (key, other)]
    with db.write() as c:
        Corrector(c, None, ids[0]).merge_into(ids[1])


def test_one_notice_for_a_dossier_and_another_on_real_growth(each_db):
    save(each_db, "ferry")
    disclose(each_db, [FERRY[0], *RATES])
    (first,) = told(each_db)
    assert (first.headline, first.reason) == (FERRY[0].title, "ferry")
    assert first.path == f"/dossiers/{seat_of(each_db, 'ferry-1').dossier_id}"
    disclose(each_db, FERRY[1:4])  # a copy and two reports
    assert kinds(each_db) == ["match"]
    disclose(each_db, FERRY[4:])
    assert kinds(each_db) == ["match", "growth"]
    assert told(each_db)[1].detail == "3 new reports; 5 stories in all, from 3 independent sources"
    assert told(each_db, "Bo") == []


@pytest.mark.parametrize(
    ("before", "new", "hours", "due"),
    [(10, 9, 1, None), (10, 10, 1, "growth"), (10, 3, 25, "growth"), (10, 2, 25, None)],
)
def test_a_large_dossier_must_double_or_wait_a_day(before, new, hours, due):
    matches = [Match(n, n, now(hours=-hours) if n < before else None) for n in range(before + new)]
    assert notice_due(matches, now()) == due


def test_alerts_that_tell_of_the_same_dossier_share_a_notice(db):
    save(db, "ferry")
    save(db, "Bergen", channel_id=channel(db, "https://hooks.example/a"))
    disclose(db, FERRY)
    assert [notice.reason for notice in told(db)] == ["ferry, Bergen"]
    (message,) = messages(db)
    assert "\nBergen: 4 new reports" in message.body


def test_history_gives_no_notices(db):
    disclose(db, RATES)
    save(db, "ferry OR rate")
    yesterweek = [replace(story, published=now(days=-6)) for story in news.FERRY[2:]]
    disclose(db, [*news.FERRY[:2], *yesterweek])
    assert told(db) == []
    rebuild(db)
    assert told(db) == []


def test_neither_a_merge_nor_a_rebuild_tells_again(db):
    save(db, "ferry OR rate")
    disclose(db, [*FERRY, *RATES])
    assert kinds(db) == ["match", "match"]
    merge(db, "rates-1", "ferry-1")
    rebuild(db)
    assert kinds(db) == ["match", "match"]


def test_a_dossier_is_told_once_it_has_its_sources(each_db):
    save(each_db, "source:Harbour", min_sources=2)
    disclose(each_db, FERRY[:2])  # two sources, of which one copies the other
    assert told(each_db) == []
    disclose(each_db, FERRY[2:3])  # which does not match itself
    assert kinds(each_db) == ["match"]


def test_a_merge_can_bring_the_sources(db):
    save(db, "ferry", min_sources=2)
    disclose(db, [FERRY[2], RATES[0]])
    assert told(db) == []
    merge(db, "rates-1", "ferry-3")
    assert kinds(db) == ["match"]


def test_watches_tell_of_new_reports_but_not_of_copies(db):
    disclose(db, FERRY[:1])
    ada, bo, dossier = account(db), account(db, "Bo"), seat_of(db, "ferry-1").dossier_id
    with db.write() as c:
        add_watch(c, ada, Subject("dossier", dossier), "The ferry")
    disclose(db, [FERRY[1], *RATES])
    assert told(db) == []
    with db.write() as c:
        add_watch(c, bo, Subject("name", name_id("Ingrid Halvorsen")), "Ingrid Halvorsen")
    disclose(db, FERRY[2:3])
    assert [notice.reason for notice in told(db)] == ["The ferry"]
    assert [notice.reason for notice in told(db, "Bo")] == ["Ingrid Halvorsen"]


def test_a_watched_storyline_tells_of_each_of_its_dossiers(db):
    disclose(db, [*FERRY[:3], *RATES[:2]])
    owner, ids = account(db), [seat_of(db, key).dossier_id for key in ("ferry-1", "rates-1")]
    with db.write() as c:
        Corrector(c, None, ids[0]).join_storyline_of(ids[1])
    work(db)
    with db.write() as c:
        (card,) = load_brief_cards(c, "members", "dossier", ids[:1])
        add_watch(c, owner, Subject("storyline", card.storyline), "The saga")
    disclose(db, [FERRY[3], RATES[2], *fresh(news.CUP)])
    assert {notice.path for notice in told(db)} == {f"/dossiers/{each}" for each in ids}


def test_a_crash_loses_and_repeats_nothing(db, monkeypatch):
    save(db, "ferry OR rate", channel_id=channel(db, "https://hooks.example/a"))
    disclose(db, [*FERRY[:3], *RATES[:2]])
    monkeypatch.setattr(noticing, "ARRIVALS_AT_ONCE", 2)
    more = True
    while more:
        with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
            patch.setattr(noticing, "set_value", lambda *_: 1 / 0)  # the last thing that it writes
            noticing.give_notices(context_of(db), now())
        more = noticing.give_notices(context_of(db), now())
    assert kinds(db) == ["match", "match"]
    assert "".join(message.body for message in messages(db)).count(f"{SITE}/dossiers/") == 2


def test_a_digest_is_one_message_at_its_hour(each_db):
    hook = channel(each_db, "https://hooks.example/a")
    alert = save(each_db, "ferry OR rate", digest_hour=now(hours=5).hour, channel_id=hook)
    for stories in (FERRY[:1], RATES, FERRY[1:]):
        disclose(each_db, stories)
        assert told(each_db) == []
    assert kinds(each_db, at=alert.next_digest) == ["match", "match"]
    assert kinds(each_db, at=alert.next_digest + timedelta(days=1)) == ["match", "match"]
    (message,) = messages(each_db)
    assert message.title.startswith("Tidings digest: ")
    assert message.title.endswith("(and 1 more)")


def test_a_cancelled_digest_tells_what_it_has_gathered(db):
    alert, owner = save(db, "ferry", digest_hour=now(hours=5).hour), account(db)
    disclose(db, FERRY)
    assert told(db) == []
    with db.write() as c:
        change_alert(c, owner, alert.id, Rule("ferry"))
    assert kinds(db) == ["match"]


def test_a_digest_keeps_its_local_hour_when_the_clocks_change():
    zone, saturday = ZoneInfo("Europe/Oslo"), datetime(2024, 3, 30, 6, tzinfo=UTC)
    assert next_digest(7, saturday, zone) == datetime(2024, 3, 31, 5, tzinfo=UTC)


def test_a_burst_is_told_once(each_db):
    save(each_db, "comet", on_match=False)
    latecomer = disclose_burst(each_db)
    (notice,) = told(each_db)
    assert (notice.kind, notice.reason, "Kobe" in notice.headline) == ("burst", "Kobe", True)
    disclose(each_db, [latecomer])
    assert told(each_db) == [notice]


def test_nothing_is_told_while_paused_or_disabled(db):
    alert, ada, bo = save(db, "ferry", paused=True), account(db), account(db, "Bo")
    save(db, "ferry", "Bo")
    with db.write() as c:
        set_disabled(c, bo, True)
    disclose(db, FERRY)
    assert told(db) == told(db, "Bo") == []
    with db.write() as c:
        change_alert(c, ada, alert.id, Rule("ferry"))
    assert told(db) == []


def test_a_deleted_story_takes_its_quotation_along(db):
    save(db, "ferry")
    ids = disclose(db, FERRY[:1])
    assert told(db)
    with db.write() as c:
        delete_stories(c, ids, for_good=True)
    assert told(db) == []


def test_alerts_match_what_a_search_finds(each_db):
    queries = [
        "ferry -storm", '"ran aground" OR title:rate*', "tag:shipping", "author:Okafor",
        "person:Halvorsen", "source:Evening lang:en", "NOT ferry", "after:2025-01-01 medium:text",
        "before:2025-01-01", "ferry NEAR/3 Bergen", "keyword:ferry", "topic:economy", "url:ferry-3",
    ]  # fmt: skip
    alerts = {query: save(each_db, query).id for query in queries}
    disclose(each_db, [*FERRY, *RATES])
    with each_db.read() as c:
        pairs = list(find_matches(c, active_alerts(c), arrived_between(c, 0, 100)))
        for query, alert_id in alerts.items():
            matched = {story for story, alert in pairs if alert == alert_id}
            assert matched == set(find(c, parse(query), "members").ids.tolist()), query
    assert len(pairs) > len(queries)


def test_alerts_share_their_look_ups(db):
    for n in range(40):
        save(db, f"comet word{n}")
    disclose(db, FERRY)
    statements = []
    with db.read() as c:
        alerts, arrived = active_alerts(c), arrived_between(c, 0, 100)
        event.listen(c, "before_cursor_execute", lambda *call: statements.append(call[2]))
        assert list(find_matches(c, alerts, arrived)) == []
    assert len(statements) == 1


def test_admins_are_told_once_of_an_input_that_stopped(db):
    account(db, "Root", "admin")
    channel(db, "https://hooks.example/a", "Root", for_trouble=True)
    feed = NewFeed("https://post.example/rss?key=hush", "post.example", "Post", (), None, False)
    with db.write() as c:
        ((feed_id, _),) = feeds.add_feeds(c, [feed])

    def check(hours):
        report_stopped_inputs(context_of(db), now(hours=hours))
        return [notice.headline for notice in told(db, "Root")]

    assert check(5) == []  # not tried yet, as after a pause of the worker
    with db.write() as c:
        feeds.record_failure(c, feeds.get_live_input(c, feed_id), "it answered 500", now())
    assert check(0) == []
    assert check(5) == check(6) == ["The input “Post” has stopped"]
    assert len(messages(db)) == 1
    assert told(db, "Ada") == []


def test_admins_are_told_of_the_worker_s_outage_but_not_of_a_restart(db):
    account(db, "Root", "admin")
    with db.write() as c:
        report_outage(context_of(db), c, now())
        beat(c)
        report_outage(context_of(db), c, now(minutes=2))
        report_outage(context_of(db), c, now(hours=2))
    assert [notice.headline for notice in told(db, "Root")] == ["The worker had stopped"]
