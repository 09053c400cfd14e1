"""How feeds and watched folders are doing, for admins and for readers."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sqlalchemy import Connection, func, select

from tidings.model.live import Health, LiveInput, Problem, is_stale
from tidings.model.story import Reject
from tidings.store.audience import Audience
from tidings.store.feeds import list_live_inputs
from tidings.store.tables.derived import dossiers
from tidings.store.tables.feeds import feed_problems, fetches, live_inputs
from tidings.store.tables.received import input_stories, input_tags, inputs, stories

PROBLEMS_KEPT = 200  # for each feed
_SILENT_AFTER = timedelta(days=2)  # all feeds together; a trade paper rests for the weekend


@dataclass
class LiveRow:
    live: LiveInput
    health: Health
    tags: list[str]


@dataclass
class Staleness:
    """Holds no names or addresses, so that anyone may see it."""

    stale: int  # not read for hours
    of: int
    last_read: datetime | None  # of the stale ones
    silent_since: datetime | None  # they are read, but none has had news since


@dataclass
class FirstNews:
    feeds: int
    read: int
    failed: list[LiveInput]
    fetches: int
    stories: int
    dossiers: int


def first_news(connection: Connection) -> FirstNews:
    found = list_live_inputs(connection)
    return FirstNews(
        feeds=len(found),
        read=sum(each.last_success is not None for each in found),
        failed=[each for each in found if each.failures and not each.last_success],
        fetches=count_fetches(connection),
        stories=connection.execute(select(func.count()).select_from(stories)).scalar_one(),
        dossiers=connection.execute(select(func.count()).select_from(dossiers)).scalar_one(),
    )


def live_rows(connection: Connection) -> list[LiveRow]:
    tags = defaultdict(list)
    for tag, input_id in connection.execute(select(input_tags).order_by(input_tags.c.tag)):
        tags[input_id].append(tag)
    now = datetime.now(UTC)
    found = list_live_inputs(connection)
    return [LiveRow(each, each.health(now), tags[each.input.id]) for each in found]


def count_stories_of(connection: Connection, input_ids: Sequence[int]) -> dict[int, int]:
    own = input_stories.c.input_id
    counts = connection.execute(select(own, func.count()).where(own.in_(input_ids)).group_by(own))
    return dict.fromkeys(input_ids, 0) | dict(counts.all())


def count_fetches(connection: Connection, input_id: int | None = None) -> int:
    query = select(func.count()).select_from(fetches)
    return (
        connection.scalar(query.where(fetches.c.input_id == input_id) if input_id else query) or 0
    )


def staleness(connection: Connection, audience: Audience) -> Staleness | None:
    """None while news comes in as it should, or if nothing is polled."""
    columns = *live_inputs.c["last_success", "last_news", "minutes"], *inputs.c["created", "kind"]
    query = select(*columns).join_from(live_inputs, inputs).where(~live_inputs.c.paused)
    if audience == "visitors":
        query = query.where(inputs.c.private.is_not(True))
    rows, now = connection.execute(query).all(), datetime.now(UTC)
    stale = [row for row in rows if is_stale(row.last_success or row.created, row.minutes, now)]
    if stale:
        last_read = max((row.last_success for row in stale if row.last_success), default=None)
        return Staleness(len(stale), len(rows), last_read, None)
    if any(row.kind == "feed" for row in rows):
        latest = max(row.last_news or row.created for row in rows)
        if now - latest > _SILENT_AFTER:
            return Staleness(0, len(rows), None, latest)
    return None


def add_problems(connection: Connection, input_id: int, rejects: Sequence[Reject]) -> None:
    if not rejects:
        return
    common = {"input_id": input_id, "at": datetime.now(UTC)}
    rows = [{**common, "origin": r.origin, "place": r.place, "reason": r.reason} for r in rejects]
    connection.execute(feed_problems.insert(), rows)
    own, ids = feed_problems.c.input_id == input_id, feed_problems.c.id
    newest = select(ids).where(own).order_by(ids.desc()).limit(PROBLEMS_KEPT)
    connection.execute(feed_problems.delete().where(own, ids.not_in(newest)))


def problems_of(connection: Connection, input_id: int) -> list[Problem]:
    query = select(*feed_problems.c["at", "origin", "place", "reason"])
    query = query.where(feed_problems.c.input_id == input_id).order_by(feed_problems.c.id.desc())
    return [Problem(at, Reject(*reject)) for at, *reject in connection.execute(query)]
