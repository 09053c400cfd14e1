"""Feeds and watched folders: adding them, their schedule, and what they have seen."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from typing import Any, Literal

import msgspec
from sqlalchemy import Connection, Row, func, select

from tidings.model.errors import NotFoundError
from tidings.model.jobs import Input
from tidings.model.live import POLL_MINUTES, LiveInput, NewFeed
from tidings.model.story import ReadOptions
from tidings.store.bulk import replace_rows
from tidings.store.input_details import set_tags, tags_of
from tidings.store.inputs import add_input, find_input, get_input, update_input
from tidings.store.tables.feeds import live_inputs, live_memories
from tidings.store.tables.received import inputs

LiveKind = Literal["feed", "folder"]
Memory = Literal["seen", "changing"]

_LIVE = select(inputs, live_inputs).join_from(live_inputs, inputs)


def add_feeds(
    connection: Connection, feeds: Sequence[NewFeed], private: bool = False
) -> list[tuple[int, bool]]:
    """The id of each, and whether it is new. One that is known only gains the tags."""
    addresses = select(inputs.c.id, inputs.c.location, live_inputs.c.moved_from)
    rows = connection.execute(addresses.join_from(live_inputs, inputs))
    known = {url: input_id for input_id, *urls in rows for url in urls}
    added = []
    for feed in feeds:
        if is_new := feed.url not in known:
            options, hidden = ReadOptions(source=feed.source), private or feed.has_password or None
            known[feed.url] = add_input(connection, "feed", feed.name, feed.url, options, hidden)
            _schedule(connection, known[feed.url], feed.server)
        _add_tags(connection, known[feed.url], feed.tags)
        added.append((known[feed.url], is_new))
    return added


def add_folder(connection: Connection, name: str, path: str, private: bool = False) -> int:
    if known := find_input(connection, "folder", path):
        return known
    input_id = add_input(connection, "folder", name, path, private=private or None)
    _schedule(connection, input_id, "")
    return input_id


def _schedule(connection: Connection, input_id: int, server: str) -> None:
    schedule = {"server": server, "minutes": POLL_MINUTES, "next_poll": datetime.now(UTC)}
    connection.execute(live_inputs.insert(), {"input_id": input_id, **schedule})


def _add_tags(connection: Connection, input_id: int, tags: Sequence[str]) -> None:
    if tags:
        set_tags(connection, input_id, [*tags_of(connection, input_id), *tags])


def get_live_input(connection: Connection, input_id: int) -> LiveInput:
    row = connection.execute(_LIVE.where(inputs.c.id == input_id)).first()
    if row is None:
        raise NotFoundError("There is no such feed or watched folder.")
    return _live_input(row)


def list_live_inputs(connection: Connection) -> list[LiveInput]:
    found = map(_live_input, connection.execute(_LIVE))
    return sorted(found, key=lambda each: (each.input.name.casefold(), each.input.id))


def next_due(
    connection: Connection,
    kind: LiveKind,
    now: datetime,
    busy_ids: Collection[int] = (),
    busy_servers: Collection[str] = (),
) -> LiveInput | None:
    query = _LIVE.where(
        inputs.c.kind == kind, ~live_inputs.c.paused, live_inputs.c.next_poll <= now
    )
    query = query.where(inputs.c.id.not_in(busy_ids), live_inputs.c.server.not_in(busy_servers))
    row = connection.execute(query.order_by(live_inputs.c.next_poll).limit(1)).first()
    return _live_input(row) if row else None


def update_live_input(connection: Connection, input_id: int, **values: Any) -> None:
    connection.execute(live_inputs.update().where(live_inputs.c.input_id == input_id), values)


def poll_now(connection: Connection, input_id: int | None = None) -> None:
    """One, or all."""
    change = live_inputs.update().values(next_poll=datetime.now(UTC))
    connection.execute(change.where(live_inputs.c.input_id == input_id) if input_id else change)


def move_feed(connection: Connection, input_id: int, url: str, server: str) -> bool:
    """False if another feed has that address."""
    if find_input(connection, "feed", url) not in (None, input_id):
        return False
    first = func.coalesce(live_inputs.c.moved_from, get_input(connection, input_id).location)
    own = live_inputs.update().where(live_inputs.c.input_id == input_id)
    connection.execute(own.values(server=server, moved_from=first))
    update_input(connection, input_id, location=url)
    return True


def record_success(
    connection: Connection, input_id: int, next_poll: datetime, *, has_news: bool, **values: Any
) -> None:
    now = datetime.now(UTC)
    values |= {"last_poll": now, "last_success": now, "failures": 0, "error": ""}
    if has_news:
        values["last_news"] = now
    update_live_input(connection, input_id, next_poll=next_poll, throttled=False, **values)
    update_input(connection, input_id, last_read=now)


def record_failure(
    connection: Connection,
    live: LiveInput,
    error: str,
    next_poll: datetime,
    throttled: bool = False,
) -> None:
    """A server that finds two of its feeds asked for too often means all of them."""
    values = {"last_poll": datetime.now(UTC), "failures": live.failures + 1, "error": error}
    update_live_input(connection, live.input.id, next_poll=next_poll, throttled=throttled, **values)
    same_server = live_inputs.c.server == live.server
    refused = select(func.count()).where(
        same_server, live_inputs.c.throttled, ~live_inputs.c.paused
    )
    if throttled and connection.execute(refused).scalar_one() > 1:
        earlier = live_inputs.update().where(same_server, live_inputs.c.next_poll < next_poll)
        connection.execute(earlier.values(next_poll=next_poll))


def recall(connection: Connection, input_id: int, name: Memory) -> list[int]:
    own = live_memories.c.input_id == input_id, live_memories.c.name == name
    stored = connection.scalar(select(live_memories.c.hashes).where(*own))
    return msgspec.msgpack.decode(stored, type=list[int]) if stored else []


def remember(connection: Connection, input_id: int, name: Memory, hashes: Sequence[int]) -> None:
    replace_rows(connection, live_memories, [(input_id, name, msgspec.msgpack.encode(hashes))])


def _live_input(row: Row[Any]) -> LiveInput:
    own = {name: getattr(row, name) for name in LiveInput.__struct_fields__ if name != "input"}
    return LiveInput(input=msgspec.convert(row, Input, from_attributes=True), **own)
