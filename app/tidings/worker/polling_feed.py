"""One poll of one feed."""

import logging
import random
from datetime import UTC, datetime, timedelta
from hashlib import sha256

from msgspec.structs import replace

from tidings.inputs.formats.feed import Feed
from tidings.inputs.live import schedule
from tidings.inputs.live.addresses import server_of, without_credentials
from tidings.inputs.live.articles import PARSING
from tidings.inputs.live.discovery import feed_in
from tidings.inputs.live.fetching import FEED, Answer, ServerError, fetch
from tidings.inputs.live.guard import Guard
from tidings.inputs.live.planning import Plan, plan
from tidings.model.errors import NotFoundError, StoreError
from tidings.model.live import LiveInput
from tidings.store import feeds
from tidings.store.codec import hash64
from tidings.store.database import Connection
from tidings.store.feeds_health import add_problems
from tidings.store.feeds_queue import queue_fetches
from tidings.store.inputs import update_input
from tidings.store.receiving import receive
from tidings.worker.context import Context
from tidings.worker.polling_links import reason_of, with_stored_text

_log = logging.getLogger(__name__)

# A teaser waits this long for its article, so that most stories need no second version.
_PATIENCE = timedelta(minutes=2)
_ACCEPT = b"application/atom+xml, application/rss+xml, application/feed+json, */*;q=0.8"


def poll_feed(context: Context, guard: Guard, live: LiveInput) -> None:
    try:
        _poll(context, guard, live)
    except (StoreError, NotFoundError):
        raise
    except Exception as error:  # whatever a feed holds, it must be rescheduled
        _fail(context, live, error)


def _poll(context: Context, guard: Guard, live: LiveInput) -> None:
    input_id = live.input.id
    answer = fetch(guard, live.input.location, FEED, headers=_request_headers(live))
    digest = hash64(sha256(answer.content).hexdigest())
    feed, todo = None, Plan()
    if not answer.unchanged and digest != live.digest:
        with context.database.read() as connection:
            seen = feeds.recall(connection, input_id, "seen")
        with PARSING:
            feed = feed_in(answer, live.input.options)
            todo = plan(feed, seen, live.follows_links)

    now = datetime.now(UTC)
    with context.database.write() as connection:
        current = feeds.get_live_input(connection, input_id)
        if current.input.location != live.input.location:
            return  # the new address is due
        if feed:
            _store(connection, current, feed, todo, now)
        _follow_move(connection, live, answer)
        version = {} if answer.unchanged else _version(answer, digest)
        next_poll = schedule.after_success(now, current.minutes, random.random())
        has_news = bool(todo.stories or todo.teasers or todo.links)
        feeds.record_success(connection, input_id, next_poll, has_news=has_news, **version)


def _request_headers(live: LiveInput) -> dict[bytes, bytes]:
    conditions = {b"If-None-Match": live.etag, b"If-Modified-Since": live.modified}
    return {b"Accept": _ACCEPT} | {name: v.encode() for name, v in conditions.items() if v}


def _version(answer: Answer, digest: int) -> dict[str, object]:
    etag, modified = answer.headers.get("etag"), answer.headers.get("last-modified")
    return {"etag": etag, "modified": modified, "digest": digest}


def _store(connection: Connection, live: LiveInput, feed: Feed, todo: Plan, now: datetime) -> None:
    source = live.input
    if batch := todo.stories + with_stored_text(connection, todo.teasers):
        receive(connection, source.id, batch)
    links = [(server_of(link.url), link) for link in todo.links]
    queue_fetches(connection, source.id, links, now, now + _PATIENCE)
    add_problems(connection, source.id, todo.rejects)
    feeds.remember(connection, source.id, "seen", todo.seen)
    if feed.site != live.site:
        feeds.update_live_input(connection, source.id, site=feed.site)
    if feed.title and not source.options.source:
        # The source is part of a story's identity, so it must outlast a change of the feed's title.
        name = feed.title if source.name == live.server else source.name
        options = replace(source.options, source=feed.title)
        update_input(connection, source.id, name=name, options=options)


def _follow_move(connection: Connection, live: LiveInput, answer: Answer) -> None:
    """Only once the new address has given a feed, and never at the cost of a password."""
    url = live.input.location
    if answer.moved_to and without_credentials(url) == url:
        feeds.move_feed(connection, live.input.id, answer.moved_to, server_of(answer.moved_to))


def _fail(context: Context, live: LiveInput, error: Exception) -> None:
    reason = reason_of(error)
    refusal = error if isinstance(error, ServerError) else ServerError(reason)
    _log.warning("Poll failed: %s", reason, extra={"input": live.input.id, "server": live.server})
    next_poll = schedule.after_failure(datetime.now(UTC), live.failures, refusal.retry_after)
    with context.database.write() as connection:
        if feeds.get_live_input(connection, live.input.id).input.location == live.input.location:
            feeds.record_failure(connection, live, reason, next_poll, refusal.status == 429)
