"""Short texts kept in memory, to tell the database which few rows can contain some letters.

No index finds letters in the middle of a text, and memory is searched far sooner than a table.
A sieve may let through rows that have changed or gone, so the database still tests each.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import Column, ColumnElement, Connection, select

from tidings.query.words import split_words
from tidings.store.bulk import among
from tidings.store.search.arrays import Ints
from tidings.store.search.mirror import Changes, Follower, preloads
from tidings.store.tables.derived import dossier_cards, mentions, names
from tidings.store.tables.received import stories

_BLOCK_ROWS = 10_000
_FEW = 2000  # rows, which are always worth looking up
_SCAN_COST = 10  # rows that the database passes over in the time of looking one up


@dataclass(frozen=True)
class _Block:
    keys: Ints
    ends: Ints
    letters: bytes

    @classmethod
    def of(cls, texts: dict[int, bytes]) -> "_Block":
        ends = np.cumsum([len(text) for text in texts.values()])
        return cls(np.fromiter(texts, np.int64), ends, b"".join(texts.values()))

    def having(self, wanted: re.Pattern[bytes]) -> list[int]:
        starts = [found.start() for found in wanted.finditer(self.letters)]
        keys: list[int] = self.keys[self.ends.searchsorted(starts, "right")].tolist()
        return keys


@dataclass(frozen=True)
class _Texts:
    blocks: tuple[_Block, ...]
    recent: dict[int, bytes]  # what has changed, until it fills a block


class Sieve(Follower[_Texts]):
    def __init__(
        self,
        key: Column[Any],
        text: Column[Any],
        plain: Callable[[str], str],
        changed: Callable[[Connection, Changes], ColumnElement[bool]],
    ) -> None:
        super().__init__()
        self._key, self._plain, self._changed = key, plain, changed
        self._query = select(key, text).where(text.is_not(None))
        preloads.append(self._current)

    def passing(self, connection: Connection, letters: str) -> ColumnElement[bool] | None:
        """It holds for all rows whose plain text has these letters. None if it spares nothing."""
        if not self.is_loaded(connection):
            return None
        texts, wanted = self._current(connection), letters.encode()
        most = _FEW + sum(len(block.keys) for block in texts.blocks) // _SCAN_COST
        having = []
        for block in texts.blocks:
            if times := block.letters.count(wanted):
                having.append(block)
                if (most := most - times) < 0:
                    return None
        pattern = re.compile(re.escape(wanted))
        keys = {key for key, text in texts.recent.items() if wanted in text}
        return among(connection, self._key, keys.union(*(each.having(pattern) for each in having)))

    def _read(self, connection: Connection) -> _Texts:
        parts = connection.execute(self._query).partitions(_BLOCK_ROWS)
        return _Texts(tuple(_Block.of(self._encoded(part)) for part in parts), {})

    def _patched(self, connection: Connection, known: _Texts, changes: Changes) -> _Texts:
        fresh = connection.execute(self._query.where(self._changed(connection, changes)))
        recent = known.recent | self._encoded(fresh)
        if len(recent) < _BLOCK_ROWS:
            return _Texts(known.blocks, recent)
        return _Texts((*known.blocks, _Block.of(recent)), {})

    def _encoded(self, rows: Iterable[Any]) -> dict[int, bytes]:
        """Each between spaces. A dossier has a row for each audience."""
        texts: dict[int, bytes] = defaultdict(bytes)
        for key, text in rows:
            texts[key] += f" {self._plain(text)} \n".encode()
        return texts


def _mentioned(connection: Connection, changes: Changes) -> ColumnElement[bool]:
    changed = among(connection, mentions.c.story_id, changes.story_ids.tolist())
    return names.c.id.in_(select(mentions.c.name_id).where(changed))


NAMES = Sieve(names.c.id, names.c.key, str, _mentioned)
KEYWORDS = Sieve(
    dossier_cards.c.id,
    dossier_cards.c.keywords,
    lambda keywords: " ".join(split_words(keywords)),
    lambda connection, changes: among(connection, dossier_cards.c.id, changes.dossier_ids.tolist()),
)
URLS = Sieve(
    stories.c.id,
    stories.c.url,
    str.casefold,
    lambda connection, changes: among(connection, stories.c.id, changes.story_ids.tolist()),
)
