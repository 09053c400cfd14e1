"""The articles and episodes that wait to be fetched."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

import msgspec
from sqlalchemy import Connection, Row, select

from tidings.model.live import Fetch, FetchKind, Link
from tidings.model.story import Story
from tidings.store.bulk import among
from tidings.store.matching import fingerprint
from tidings.store.tables.feeds import fetches, live_inputs
from tidings.store.tables.received import is_current_version, stories, versions

_TEASERS_AT_ONCE = 500


def queue_fetches(
    connection: Connection,
    input_id: int,
    links: Sequence[tuple[str, Link]],
    now: datetime,
    patience: datetime,
) -> None:
    """`links` come with their servers. Each takes the place of one for an earlier wording."""
    rows: list[dict[str, Any]] = [
        {
            "input_id": input_id,
            "key": fingerprint(link.story).key,
            "kind": link.kind,
            "server": server,
            "due": now,
            # An undated teaser waits for its article, which may have the date.
            "patience": patience if link.kind == "article" and link.story.published else None,
            "link": msgspec.json.encode(link),
        }
        for server, link in links
    ]
    if rows:
        keys = [row["key"] for row in rows if row["kind"] == "article"]
        outdated = fetches.c.input_id == input_id, among(connection, fetches.c.key, keys)
        connection.execute(fetches.delete().where(*outdated))
        connection.execute(fetches.insert(), rows)


def next_fetch(
    connection: Connection, kind: FetchKind, now: datetime, busy_servers: Collection[str]
) -> Fetch | None:
    paused = select(live_inputs.c.input_id).where(live_inputs.c.paused)
    query = select(fetches).where(fetches.c.kind == kind, fetches.c.due <= now)
    query = query.where(fetches.c.server.not_in(busy_servers), fetches.c.input_id.not_in(paused))
    row = connection.execute(query.order_by(fetches.c.due).limit(1)).first()
    return _fetch(row) if row else None


def overdue_fetches(connection: Connection, now: datetime) -> list[Fetch]:
    """Those whose teaser has waited long enough."""
    query = select(fetches).where(fetches.c.patience <= now).limit(_TEASERS_AT_ONCE)
    return [_fetch(row) for row in connection.execute(query)]


def mark_teasers_stored(connection: Connection, ids: Collection[int]) -> None:
    change = fetches.update().where(among(connection, fetches.c.id, ids))
    connection.execute(change.values(patience=None, teaser_stored=True))


def take_fetch(connection: Connection, fetch_id: int, again: datetime | None = None) -> bool:
    """Remove it, or leave it for `again`. False if it was replaced, or its input removed."""
    retry = fetches.update().values(due=again, attempts=fetches.c.attempts + 1)
    change = retry if again else fetches.delete()
    return connection.execute(change.where(fetches.c.id == fetch_id)).rowcount > 0


def postpone_fetches(connection: Connection, server: str, until: datetime) -> None:
    earlier = fetches.update().where(fetches.c.server == server, fetches.c.due < until)
    connection.execute(earlier.values(due=until))


def stored_texts(connection: Connection, wanted: Sequence[Story]) -> list[str]:
    """For each, the current text of the story with its key and address, or nothing."""
    keys = [fingerprint(story).key for story in wanted]
    query = select(stories.c.key, stories.c.url, versions.c.text).where(is_current_version)
    rows = connection.execute(
        query.where(among(connection, stories.c.key, keys)).order_by(stories.c.id)
    )
    texts = {(key, url): text for key, url, text in rows}
    return [texts.get((key, story.url), "") for key, story in zip(keys, wanted, strict=True)]


def _fetch(row: Row[Any]) -> Fetch:
    link = msgspec.json.decode(row.link, type=Link)
    return Fetch(row.id, row.input_id, row.server, link, row.attempts, row.teaser_stored)
