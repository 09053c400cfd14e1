"""Inputs that the worker keeps going back to: feeds and watched folders."""

from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct

from tidings.model.jobs import Input
from tidings.model.story import Reject, Story

POLL_MINUTES = 15
STALE_AFTER = timedelta(hours=2)  # beyond its interval; a server's restart is over sooner
QUIET_AFTER = timedelta(days=14)  # a weekly may skip an issue

Health = Literal["new", "working", "quiet", "failing", "stale", "paused"]
FetchKind = Literal["article", "episode"]


def is_stale(last_read: datetime, minutes: int, now: datetime) -> bool:
    return now - last_read > timedelta(minutes=minutes) + STALE_AFTER


class FoundFeed(Struct):
    url: str
    title: str
    items: int


class NewFeed(Struct):
    url: str
    server: str
    name: str
    tags: tuple[str, ...]
    source: str | None  # or else the feed's own title
    has_password: bool


class LiveInput(Struct):
    input: Input
    server: str  # empty for a folder
    site: str | None
    paused: bool
    minutes: int
    follows_links: bool  # to articles and episodes
    next_poll: datetime
    last_poll: datetime | None
    last_success: datetime | None
    last_news: datetime | None  # when it last had a new or changed item
    failures: int  # in a row
    error: str
    etag: str | None
    modified: str | None
    digest: int | None  # of the feed's bytes, for servers that never answer "not modified"

    def health(self, now: datetime) -> Health:
        if self.paused:
            return "paused"
        if is_stale(self.last_success or self.input.created, self.minutes, now):
            return "stale"
        if self.failures:
            return "failing"
        if self.last_poll is None:
            return "new"
        return "quiet" if now - (self.last_news or self.input.created) > QUIET_AFTER else "working"


class Link(Struct, kw_only=True):
    """What a feed's item leads to."""

    kind: FetchKind
    url: str
    story: Story  # as the feed has it
    transcript: str | None = None


class Fetch(Struct):
    """A link that waits its turn."""

    id: int
    input_id: int
    server: str
    link: Link
    attempts: int
    teaser_stored: bool


class Problem(Struct):
    at: datetime
    reject: Reject
