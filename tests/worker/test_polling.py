import io
import json
import logging
import threading
import wave
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import select

from tests.newsroom import ARTICLE, TEASER, full_item, html, item, rss, serving
from tests.support import work
from tidings.inputs.live import articles
from tidings.inputs.live.lists import new_feed
from tidings.model.story import ReadOptions
from tidings.store import feeds
from tidings.store.feeds_health import count_fetches, problems_of, staleness
from tidings.store.inputs import update_input
from tidings.store.jobs import get_job, job_history, job_rejects
from tidings.store.locks import try_lock
from tidings.store.tables.feeds import fetches
from tidings.store.tables.received import is_current_version, stories, versions
from tidings.worker import polling_feed
from tidings.worker.context import Context
from tidings.worker.foreground import queue_reading
from tidings.worker.jobs import run_next_job
from tidings.worker.polling import Poller, poll_feeds
from tidings.worker.reading import read_input

FULL_TEXT = "\n\n".join(ARTICLE)
CAPTIONS = "WEBVTT\n\n" + "".join(
    f"00:{5 * n:02}.000 --> 00:{5 * n + 5:02}.000\n{line}\n\n" for n, line in enumerate(ARTICLE)
)


class Desk:
    """A worker's view of one database and one site."""

    def __init__(self, settings, db, site):
        settings.allowed_networks = ["127.0.0.1"]
        self.db, self.site, self.context = db, site, Context(settings, db)

    def add(self, url):
        with self.db.write() as connection:
            return feeds.add_feeds(connection, [new_feed(url)])[0][0]

    def poll(self, now=True):
        if now:
            with self.db.write() as connection:
                feeds.poll_now(connection)
        poller = Poller(self.context)
        while poller.step(wait=0.01):
            pass

    def ingest(self, url, **options):
        [job_id] = queue_reading(self.context, [url], ReadOptions(**options))
        run_next_job(self.context, "read", read_input)
        return self.ask(get_job, job_id)

    def ask(self, function, *arguments):
        with self.db.read() as connection:
            return function(connection, *arguments)

    def live(self, input_id=1):
        return self.ask(feeds.get_live_input, input_id)

    def stories(self):
        query = select(stories, *versions.c["title", "text"]).where(is_current_version)
        return self.ask(lambda c: c.execute(query.order_by(stories.c.id)).all())


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(articles, "_SHORTEST_PAUSE", 0)
    monkeypatch.setattr(articles, "_LONGEST_PAUSE", 0)


@pytest.fixture
def site():
    with serving() as site:
        yield site


@pytest.fixture
def desk(settings, db, site):
    return Desk(settings, db, site)


def silence():
    sound = io.BytesIO()
    with wave.open(sound, "wb") as file:
        file.setparams((1, 2, 8_000, 0, "NONE", ""))
        file.writeframes(bytes(16_000))
    return sound.getvalue()


def episode(day, more=""):
    enclosure = f'<enclosure url="/audio/{day}" type="audio/wav"/>'
    return item(f"e{day}", f"Bulletin {day}", "Today's news.", enclosure + more, day)


def test_a_teaser_becomes_its_article_once_and_stays_so(settings, each_db, site):
    desk = Desk(settings, each_db, site)
    desk.add(site.put("/rss", rss(item("a"), "<item/>")))
    site.put("/news/a", html())
    desk.poll()
    [story] = desk.stories()
    assert (story.text, story.version, story.url) == (FULL_TEXT, 1, f"{site.url}/news/a")
    assert (desk.live().input.name, desk.ask(job_history, 10)) == ("Harbour Post", [])

    site.put("/rss", rss(item("a"), "<item/>", title="Harbour Post, renamed"))
    desk.poll()
    assert len(site.asked("/news/a")) == 1
    [problem] = desk.ask(problems_of, 1)
    assert (problem.reject.place, problem.reject.reason) == ("item 2", "it has no title or text")

    site.put("/rss", rss(item("a", "Ferry is afloat again")))
    site.put("/news/a", status=403)
    desk.poll()
    [story] = desk.stories()
    assert (story.title, story.text, story.version) == ("Ferry is afloat again", FULL_TEXT, 2)


def test_an_edited_item_updates_its_story_which_is_placed(desk, site):
    desk.add(site.put("/rss", rss(full_item("a"))))
    desk.poll()
    site.put("/rss", rss(full_item("a", paragraphs=(*ARTICLE, "It was freed at noon."))))
    desk.poll()
    work(desk.db)
    [story] = desk.stories()
    assert story.version == 2
    assert story.text.endswith("freed at noon.")
    assert not site.asked("/news/a")


def test_a_new_update_stamp_fetches_the_article_again(desk, site):
    def publish(modified):
        items = [
            {"id": name, "url": f"/news/{name}", "title": "Ferry runs aground", "summary": TEASER}
            | {"date_published": "2024-03-05T09:00:00Z", "date_modified": stamp}
            for name, stamp in (("a", modified), ("b", "2024-03-05T09:00:00Z"))
        ]
        return site.put("/json", json.dumps({"title": "Harbour Post", "items": items}))

    site.put("/news/a", html())
    desk.add(publish("2024-03-05T10:00:00Z"))
    desk.poll()
    publish("2024-03-05T11:00:00Z")
    desk.poll()
    assert (len(site.asked("/news/a")), len(site.asked("/news/b"))) == (2, 1)


@pytest.mark.parametrize(
    ("robots", "page", "reason"),
    [
        ("User-agent: *\nDisallow: /*/a$", html(), "robots.txt forbids"),
        ("", html([TEASER]), "paywall"),
        ("", html(["We value your privacy, so please accept cookies."] * 9, "Consent"), "cookies"),
    ],
    ids=["robots", "paywall", "consent"],
)
def test_the_teaser_stays_with_the_reason(desk, site, robots, page, reason):
    site.put("/robots.txt", robots)
    site.put("/news/a", page)
    desk.add(site.put("/rss", rss(item("a"))))
    desk.poll()
    assert [story.text for story in desk.stories()] == [TEASER]
    assert reason in desk.ask(problems_of, 1)[0].reject.reason
    assert len(site.asked("/news/a")) == (not robots)


def test_an_article_that_fails_for_a_while_follows_its_teaser(desk, site):
    site.put("/news/a", status=503)
    desk.add(site.put("/rss", rss(item("a"))))
    desk.poll()
    assert [story.text for story in desk.stories()] == [TEASER]
    site.put("/news/a", html())
    with desk.db.write() as connection:
        connection.execute(fetches.update().values(due=datetime.now(UTC)))
    desk.poll()
    assert [(story.text, story.version) for story in desk.stories()] == [(FULL_TEXT, 2)]
    assert desk.ask(count_fetches) == 0


def test_teasers_do_not_wait_long_for_a_busy_site(desk, site, monkeypatch):
    monkeypatch.setattr(polling_feed, "_PATIENCE", timedelta(0))
    site.put("/news/a", status=429, retry_after="3600")
    desk.add(site.put("/rss", rss(item("a", day=6), item("b", "Regatta postponed", "No wind."))))
    desk.poll()
    assert len(desk.stories()) == desk.ask(count_fetches) == 2
    assert not site.asked("/news/b")


def test_polls_are_conditional_and_on_a_schedule(desk, site):
    stamp = "Tue, 05 Mar 2024 09:00:00 GMT"
    desk.add(site.put("/rss", rss(full_item("a")), etag='"1"', last_modified=stamp))
    for now in (False, False, True, True):
        desk.poll(now)
    _, _, last = site.asked("/rss")
    assert (last.headers["if-none-match"], last.headers["if-modified-since"]) == ('"1"', stamp)
    assert desk.live().health(datetime.now(UTC)) == "working"


def test_a_failing_feed_backs_off_recovers_and_stops_no_other(desk, site, caplog):
    site.put("/bad?key=hush", status=503, retry_after="7200")
    desk.add(site.url.replace("//", "//ann:hush@") + "/bad?key=hush")
    desk.add(site.put("/page", html()))
    desk.add(site.put("/rss", rss(full_item("a"))))
    with caplog.at_level(logging.DEBUG, "tidings"):
        desk.poll()
    live = desk.live()
    assert (live.failures, live.error) == (1, "the server answered 503 Service Unavailable")
    assert live.next_poll - live.last_poll > timedelta(minutes=119)
    assert desk.live(2).error == "it is a web page, not a feed"
    assert len(desk.stories()) == 1
    assert caplog.records
    assert "hush" not in str([vars(record) for record in caplog.records])

    site.put("/bad?key=hush", rss(full_item("b"), title="Members' Post"))
    desk.poll()
    story = desk.stories()[-1]
    assert (desk.live().failures, story.private) == (0, True)
    assert "ann" not in story.url + story.origin


def test_a_server_that_refuses_twice_is_left_alone(settings, each_db, site):
    desk = Desk(settings, each_db, site)
    for number in range(10):
        desk.add(site.put(f"/{number}", status=429, retry_after="600"))
    desk.poll()
    assert 2 <= len(site.requests) <= 3


def test_only_a_permanent_redirect_changes_the_address(settings, each_db, site):
    desk = Desk(settings, each_db, site)
    new = site.put("/new", rss(full_item("a")))
    old = site.put("/old", status=301, location=new)
    desk.add(old)
    temporary = site.put("/for-now", status=302, location=site.put("/other", rss()))
    desk.add(temporary)
    desk.poll()
    assert [desk.live(n).input.location for n in (1, 2)] == [new, temporary]
    assert desk.add(old) == 1


def test_servers_are_polled_at_once_but_each_by_two_requests_at_most(desk, site):
    meeting, waiting = threading.Barrier(4, timeout=30), {"now": 0, "most": 0}

    def meet(handler):
        here = handler.server is site
        waiting["now"] += here
        waiting["most"] = max(waiting.values())
        meeting.wait()
        waiting["now"] -= here
        return rss()

    with serving() as other:
        for server in (site, other):
            for number in range(4):
                desk.add(server.put(f"/{number}", meet))
        desk.poll()
    assert waiting["most"] == 2
    assert not any(live.error for live in desk.ask(feeds.list_live_inputs))


def test_a_second_worker_and_a_paused_feed_ask_for_nothing(desk, site):
    desk.add(site.put("/rss", rss()))
    with try_lock(desk.db, "polling"):
        assert not poll_feeds(desk.context)
    with desk.db.write() as connection:
        feeds.update_live_input(connection, 1, paused=True)
    desk.poll()
    assert not site.requests


def test_a_podcast_s_newest_episodes_are_queued_for_transcription(desk, site):
    for day in range(1, 8):
        site.put(f"/audio/{day}", silence())
    desk.add(site.put("/rss", rss(*map(episode, range(1, 7)))))
    desk.poll()
    site.put("/rss", rss(*map(episode, range(1, 8))))
    desk.poll()
    assert [len(site.asked(f"/audio/{day}")) for day in range(1, 8)] == [0, 0, 0, 1, 1, 1, 1]
    assert len(desk.stories()) == 7
    newest, *others = desk.ask(job_history, 10)
    show = newest.details["show"]
    assert (newest.title, len(others)) == ("Transcribe Bulletin 7", 3)
    assert (show["source"], show["published"]) == ("Harbour Post", "2024-03-07T09:00:00Z")
    assert (desk.context.settings.media / show["recording"]).is_file()


@pytest.mark.parametrize("has_audio", [True, False])
def test_a_podcast_s_transcript_spares_the_transcription(desk, site, has_audio):
    site.put("/audio/5", silence() if has_audio else html())
    site.put("/captions", CAPTIONS)
    offers = (
        '<podcast:transcript url="/captions" type="text/vtt" rel="captions"/>'
        '<podcast:transcript url="/prose" type="text/html"></podcast:transcript>'
    )
    desk.add(site.put("/rss", rss(episode(5, offers))))
    desk.poll()
    notes, segment = desk.stories()
    assert (segment.medium, segment.start, bool(segment.recording)) == ("audio", 0, has_audio)
    assert (segment.source_id, segment.published) == (notes.source_id, notes.published)
    assert notes.url == segment.url == f"{site.url}/news/e5"
    assert ARTICLE[1] in segment.text
    assert not desk.ask(job_history, 10)


def test_ingesting_a_feed_reads_it_once_with_its_articles(desk, site):
    site.put("/news/a", html())
    url = site.put("/rss", rss(item("a"), item("b", "Regatta postponed", "No wind.")))
    assert desk.ingest(url).added == 2
    site.put("/news/a", status=500)
    assert desk.ingest(url).known == 2
    assert [story.text for story in desk.stories()] == [FULL_TEXT, "No wind."]
    assert not desk.ask(feeds.list_live_inputs)


def test_ingesting_a_page_a_file_and_a_front_page(desk, site):
    page = site.put("/news/a.php?id=1", html())
    table = site.put("/export", "title;date\nQuay reopens;2024-03-05\n", content_type="text/csv")
    site.put("/rss", rss(full_item("c", "Tugs on their way")))
    site.put("/", html(head='<link rel="alternate" type="application/rss+xml" href="/rss">'))
    assert [desk.ingest(url).added for url in (page, table, site.url)] == [1, 1, 1]
    article, row, entry = desk.stories()
    assert (article.url, article.text) == (page, FULL_TEXT)
    assert (row.title, row.origin, entry.title) == ("Quay reopens", table, "Tugs on their way")


def test_ingesting_obeys_the_guard(desk, site):
    desk.context.settings.allowed_networks = []
    job = desk.ingest(site.put("/rss", rss(item("a"))))
    assert (job.state, site.requests) == ("failed", [])
    assert "TIDINGS_ALLOWED_NETWORKS" in desk.ask(job_rejects, job.id)[0].reason


def test_staleness_counts_no_private_input_for_visitors(settings, each_db, site):
    desk = Desk(settings, each_db, site)
    desk.add(site.put("/one", rss(full_item("a"))))
    desk.add(site.put("/two", rss()))
    desk.poll()
    assert desk.ask(staleness, "members") is None
    long_ago = datetime(2024, 3, 5, tzinfo=UTC)
    with desk.db.write() as connection:
        update_input(connection, 2, private=True)
        feeds.update_live_input(connection, 2, last_success=long_ago)
    stale = desk.ask(staleness, "members")
    assert (stale.stale, stale.of, stale.last_read) == (1, 2, long_ago)
    assert desk.ask(staleness, "visitors") is None
    with desk.db.write() as connection:
        feeds.update_live_input(connection, 1, last_news=long_ago)
    assert desk.ask(staleness, "visitors").silent_since == long_ago
