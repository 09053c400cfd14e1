"""The stories that have some words. Long lists of them are kept in memory, like a table."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from sqlalchemy import Connection, Engine, true

from tidings.query.tree import Near, Words
from tidings.store.search.arrays import Ints
from tidings.store.search.memberships import having_text
from tidings.store.search.mirror import Mirror
from tidings.store.search.rows import Columns, Rows, in_order, with_keys

_WORTH_KEEPING = 2000  # stories; a shorter list is read about as fast as it is brought up to date
_MOST_KEPT = 25_000_000  # stories in all lists together: 100 MB

Leaves = tuple[Words | Near, ...]


class _Postings(Mirror):
    """An index skips to a range of stories, but would start its search anew for each of a list."""

    length = 0

    def _read(self, connection: Connection) -> Columns:
        columns = self._select(connection, true())
        self.length = len(Rows(columns))
        return columns

    def _fetch(self, connection: Connection, ids: Ints) -> Columns:
        near = self._select(connection, self._key.between(int(ids[0]), int(ids[-1])))
        return in_order(list(near), list(with_keys(near, ids)))


_kept: WeakKeyDictionary[Engine, dict[Leaves, _Postings]] = WeakKeyDictionary()


def stories_with(connection: Connection, leaves: Sequence[Words | Near]) -> Ints:
    """Those that match all of the leaves, ascending. Some may be listed twice, or be gone."""
    kept, key = _kept.setdefault(connection.engine, {}), tuple(leaves)
    postings = kept.pop(key, None) or _Postings(having_text(connection, leaves), preloaded=False)
    (ids,) = postings.everything(connection)
    if postings.length >= _WORTH_KEEPING:
        kept[key] = postings
        total = 0
        for older, each in reversed(kept.copy().items()):
            if (total := total + each.length) > _MOST_KEPT:
                kept.pop(older, None)
    return ids
