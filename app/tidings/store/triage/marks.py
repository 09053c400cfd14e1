"""The stories that an account has read. A bit for each makes "mark all" one small write."""

import zlib
from datetime import UTC, datetime, timedelta

import numpy as np
from sqlalchemy import ColumnElement, Connection, select

from tidings.store.bulk import replace_rows
from tidings.store.search.arrays import Ints, is_among
from tidings.store.tables.desks import markings, read_marks

# A dossier that was just opened keeps its divider, for a reader who comes back from a story.
_LINGERING = timedelta(minutes=20)
_UNDOABLE = timedelta(days=1)


def read_stories(connection: Connection, account_id: int) -> Ints:
    own = select(read_marks.c.stories).where(read_marks.c.account_id == account_id)
    return _unpack(connection.scalar(own))


def just_opened(connection: Connection, account_id: int) -> Ints:
    """Stories that count as read only because their dossier was opened a moment ago."""
    return _marked(connection, _recent_openings(account_id))


def mark_read(
    connection: Connection, account_id: int, story_ids: Ints, *, by_opening: bool = False
) -> tuple[int, int]:
    """Returns the marking, for `undo_marking`, and how many of the stories were unread."""
    now = datetime.now(UTC)
    connection.execute(markings.delete().where(markings.c.at < now - _UNDOABLE))
    if not by_opening:
        keep_unread(connection, account_id, story_ids)  # this marking takes them over
    read = read_stories(connection, account_id)
    added = story_ids[~is_among(story_ids, read)]
    replace_rows(connection, read_marks, [(account_id, _pack(np.append(read, added)))])
    marking = markings.insert().values(
        account_id=account_id, at=now, by_opening=by_opening, stories=_pack(added)
    )
    return connection.execute(marking.returning(markings.c.id)).scalar_one(), len(added)


def undo_marking(connection: Connection, account_id: int, marking_id: int) -> int:
    """Returns how many stories are unread again."""
    own = (markings.c.id == marking_id) & (markings.c.account_id == account_id)
    story_ids = _marked(connection, own)
    connection.execute(markings.delete().where(own))
    _unmark(connection, account_id, story_ids)
    return len(story_ids)


def keep_unread(connection: Connection, account_id: int, story_ids: Ints) -> None:
    """Take back what a recent opening marked of these stories."""
    openings = select(*markings.c["id", "stories"]).where(_recent_openings(account_id))
    for marking_id, packed in connection.execute(openings).all():
        opened = _unpack(packed)
        if (chosen := is_among(opened, story_ids)).any():
            _unmark(connection, account_id, opened[chosen])
            rest = markings.update().where(markings.c.id == marking_id)
            connection.execute(rest.values(stories=_pack(opened[~chosen])))


def _recent_openings(account_id: int) -> ColumnElement[bool]:
    recent = markings.c.at > datetime.now(UTC) - _LINGERING
    return (markings.c.account_id == account_id) & markings.c.by_opening & recent


def _marked(connection: Connection, which: ColumnElement[bool]) -> Ints:
    listed = connection.scalars(select(markings.c.stories).where(which))
    return np.concatenate([_unpack(None), *map(_unpack, listed)])


def _unmark(connection: Connection, account_id: int, story_ids: Ints) -> None:
    read = read_stories(connection, account_id)
    replace_rows(connection, read_marks, [(account_id, _pack(read[~is_among(read, story_ids)]))])


def _pack(story_ids: Ints) -> bytes:
    bits = np.zeros(story_ids.max(initial=0) + 1, bool)
    bits[story_ids] = True
    return zlib.compress(np.packbits(bits).tobytes())


def _unpack(packed: bytes | None) -> Ints:
    bits = np.unpackbits(np.frombuffer(zlib.decompress(packed) if packed else b"", np.uint8))
    return np.flatnonzero(bits.view(bool))
