"""Fetching the articles and episodes that polls have queued."""

import logging
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from tidings.inputs.cleaning import storable
from tidings.inputs.document import Item
from tidings.inputs.live import schedule
from tidings.inputs.live.addresses import without_credentials
from tidings.inputs.live.articles import fetch_article, outweighs, pause_after
from tidings.inputs.live.episodes import fetch_episode
from tidings.inputs.live.fetching import ServerError
from tidings.inputs.live.guard import Guard
from tidings.inputs.live.robots import Robots
from tidings.model.errors import StoreError, TidingsError
from tidings.model.live import Fetch, Link
from tidings.model.recording import Untranscribed
from tidings.model.story import Reject, Story
from tidings.store import feeds_queue
from tidings.store.database import Connection
from tidings.store.feeds import get_live_input
from tidings.store.feeds_health import add_problems
from tidings.store.receiving import receive
from tidings.worker.context import Context
from tidings.worker.reading import queue_transcription
from tidings.worker.recordings import kept

_log = logging.getLogger(__name__)


def follow_link(context: Context, guard: Guard, robots: Robots, due: Fetch) -> None:
    """Returns when the server may be asked again."""
    started = time.monotonic()
    with context.database.read() as connection:
        wanted = get_live_input(connection, due.input_id).follows_links
    try:
        items = fetch_link(context, guard, robots, due.link) if wanted else []
        with context.database.write() as connection:
            if feeds_queue.take_fetch(connection, due.id):
                _store(connection, due, items)
    except StoreError:
        raise
    except Exception as error:  # whatever a page holds, the queue must move on
        with context.database.write() as connection:
            _fail(connection, due, error)
    if wanted:
        context.stopping.wait(pause_after(robots, due.link.url, time.monotonic() - started))


def fetch_link(context: Context, guard: Guard, robots: Robots, link: Link) -> list[Item]:
    if link.kind == "article":
        return [fetch_article(guard, robots, link.story)]
    with TemporaryDirectory(prefix="tidings-") as folder:
        return list(kept(fetch_episode(guard, link, Path(folder)), context.settings.media))


def store_overdue_teasers(context: Context) -> None:
    """A long queue delays the full text, but not the news."""
    now = datetime.now(UTC)
    with context.database.read() as connection:
        if not feeds_queue.overdue_fetches(connection, now):
            return
    with context.database.write() as connection:
        _store_teasers(connection, feeds_queue.overdue_fetches(connection, now))


def with_stored_text(connection: Connection, teasers: Sequence[Story]) -> list[Story]:
    """A teaser may change a story's headline, but never takes the place of its article."""
    texts = feeds_queue.stored_texts(connection, teasers) if teasers else []
    return [
        replace(teaser, text=text) if outweighs(text, teaser) else teaser
        for teaser, text in zip(teasers, texts, strict=True)
    ]


def reason_of(error: Exception) -> str:
    if isinstance(error, TidingsError):
        return str(storable(str(error)))
    if isinstance(error, OSError):
        return f"it cannot be saved: {error.strerror}"
    _log.debug("Fetching failed", exc_info=error)
    return f"it seems damaged ({type(error).__name__})"  # a library's message may quote the address


def rejection(link: Link, error: Exception) -> Reject:
    stays = "The teaser stays" if link.kind == "article" else "Only the show notes are stored"
    return Reject(without_credentials(link.url), link.story.title, f"{stays}: {reason_of(error)}")


def _store(connection: Connection, due: Fetch, items: Sequence[Item]) -> None:
    if not items:
        _store_teasers(connection, [due])
    receive(connection, due.input_id, [item for item in items if isinstance(item, Story)])
    add_problems(connection, due.input_id, [item for item in items if isinstance(item, Reject)])
    for item in items:
        if isinstance(item, Untranscribed):
            queue_transcription(connection, due.input_id, item)


def _fail(connection: Connection, due: Fetch, error: Exception) -> None:
    again = None
    if isinstance(error, ServerError) and error.may_pass:
        later = schedule.after_failure(datetime.now(UTC), due.attempts, error.retry_after)
        if error.status == 429 or error.retry_after:
            feeds_queue.postpone_fetches(connection, due.server, later)
        # Without a date the store could take the article for another story than its teaser.
        recognisable = due.link.kind == "episode" or due.link.story.published
        if recognisable and due.attempts + 1 < schedule.FETCH_ATTEMPTS:
            again = later
    if feeds_queue.take_fetch(connection, due.id, again):
        _store_teasers(connection, [due])
        if not again:
            add_problems(connection, due.input_id, [rejection(due.link, error)])


def _store_teasers(connection: Connection, waiting: Sequence[Fetch]) -> None:
    unstored = [due for due in waiting if due.link.kind == "article" and not due.teaser_stored]
    for input_id, own in groupby(unstored, key=lambda due: due.input_id):
        receive(connection, input_id, with_stored_text(connection, [d.link.story for d in own]))
    feeds_queue.mark_teasers_stored(connection, [due.id for due in unstored])
