"""The stories that have a word or phrase. Long lists of them are kept in memory, like a table."""

from collections import Counter
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from sqlalchemy import Connection, Engine, select

from tidings.query.tree import Near, Words
from tidings.query.words import split_words
from tidings.store import counters
from tidings.store.generation import LIVE
from tidings.store.search.arrays import Ints, is_among
from tidings.store.search.index import engine, index_name
from tidings.store.search.mirror import Kept, preloads
from tidings.store.search.rows import Columns, Rows, in_order
from tidings.store.tables.received import versions

_LAST_ID = 2**31 - 1
_WORTH_KEEPING = 2000  # stories; a shorter list is read about as fast as it is brought up to date
_MOST_KEPT = 25_000_000  # stories in all lists together: 100 MB
# In an archive so large, the commonest words take long to read, so a server does that in advance.
_LARGE = 100_000
_READ_AHEAD, _SAMPLE = 10, 200  # words, and the latest stories from which they are taken


class _Postings(Kept):
    def __init__(self, leaf: Words | Near) -> None:
        super().__init__()
        self._leaf = leaf
        self.length = 0

    def _read(self, connection: Connection) -> Columns:
        ids = self._between(connection, 0, _LAST_ID)
        self.length = len(ids)
        return in_order(["story_id"], [ids])

    def _fetch(self, connection: Connection, ids: Ints) -> Columns:
        """An index skips to a range of stories, but would start anew for each of a list."""
        near = self._between(connection, int(ids[0]), int(ids[-1]))
        return in_order(["story_id"], [near[is_among(near, ids)]])

    def _between(self, connection: Connection, first: int, last: int) -> Ints:
        return engine(connection).listed(connection, index_name(LIVE), self._leaf, first, last)


@dataclass
class _Known:
    lists: dict[Words | Near, _Postings] = field(default_factory=dict)  # the last used last
    commonest: list[str] = field(default_factory=list)


_known: WeakKeyDictionary[Engine, _Known] = WeakKeyDictionary()


def stories_with(connection: Connection, leaf: Words | Near) -> Ints:
    """Ascending. Some may be gone."""
    (ids,) = _postings(connection, leaf)
    return ids


def count_with(connection: Connection, leaf: Words | Near) -> int:
    return len(_postings(connection, leaf))


def _postings(connection: Connection, leaf: Words | Near) -> Rows:
    lists = _known.setdefault(connection.engine, _Known()).lists
    postings = lists.get(leaf) or _Postings(leaf)
    rows = postings.everything(connection)
    if postings.length >= _WORTH_KEEPING:
        lists.pop(leaf, None)
        lists[leaf], total = postings, 0
        for older, each in reversed(lists.copy().items()):
            if (total := total + each.length) > _MOST_KEPT:
                lists.pop(older, None)
    return rows


def _read_ahead(connection: Connection) -> None:
    known = _known.setdefault(connection.engine, _Known())
    if not known.commonest and counters.current(connection, "story") >= _LARGE:
        latest = select(versions.c.text).order_by(versions.c.story_id.desc()).limit(_SAMPLE)
        words = Counter(w for text in connection.scalars(latest) for w in split_words(text[:5000]))
        known.commonest = [word for word, _ in words.most_common(_READ_AHEAD)]
    for word in known.commonest:
        for in_title in (False, True):
            _postings(connection, Words((word,), title_only=in_title))


preloads.append(_read_ahead)
