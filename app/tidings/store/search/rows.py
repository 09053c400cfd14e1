"""Rows kept as columns, in order of their first, which is the key."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tidings.store.search.arrays import Ints, Mask, counted, distinct, is_among

Columns = Mapping[str, NDArray[Any]]

_SEARCH_COST = 100  # rows that a pass covers in the time of one binary search
_FEW = 4000  # rows that are sorted sooner than a large vocabulary is passed over
_FEW_KEYS = 100  # that are searched for sooner than it is settled whether to
_BLOCK = 1 << 16  # rows; what is worked out for so many stays in the processor's cache


class Rows:
    """Some rows of the columns. Only the columns that are asked for are ever picked out."""

    def __init__(self, columns: Columns, places: Ints | None = None) -> None:
        self._columns = columns
        self._places = places  # None is all

    def __len__(self) -> int:
        return len(_keys(self._columns) if self._places is None else self._places)

    def __getitem__(self, name: str) -> Ints:
        column = self._columns[name]
        return np.asarray(column if self._places is None else column.take(self._places), np.int64)

    def __iter__(self) -> Iterator[Ints]:
        return (self[name] for name in self._columns)

    def where(self, chosen: Mask) -> "Rows":
        if chosen.all():
            return self
        places = chosen.nonzero()[0]
        return Rows(self._columns, places if self._places is None else self._places.take(places))


def in_order(names: Sequence[str], columns: Sequence[Ints]) -> Columns:
    """Sorted by the first, and each in the least room that its numbers fit."""
    order = np.argsort(columns[0], kind="stable")
    keys, *others = (each.take(order) for each in columns)
    return dict(zip(names, [keys.astype(np.int32), *map(_narrowed, others)], strict=True))


def joined(parts: Sequence[Columns]) -> Columns:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def with_keys(columns: Columns, ids: Ints) -> Rows:
    near = _around(columns, ids)
    return Rows(near).where(is_among(_keys(near), ids))


def totals(columns: Columns, name: str, ids: Ints, weights: Ints | int) -> tuple[Ints, Ints]:
    """The codes in this column of the rows with these keys, and the sum of their keys' weights."""
    near = _around(columns, ids)
    weight_of = np.zeros(ids.max(initial=0) + 1, np.int8 if isinstance(weights, int) else np.int32)
    weight_of[ids] = weights
    keys, codes = _keys(near), near[name]
    if len(codes) < _FEW:
        return counted(codes.repeat(weight_of.take(keys)).astype(np.int64))
    sums = np.zeros(int(codes.max()) + 1, np.int32)
    for start in range(0, len(keys), _BLOCK):
        block = slice(start, start + _BLOCK)
        own = weight_of.take(keys[block])
        counts = (own > 0).nonzero()[0]
        # `np.bincount` would make a table of all codes for every block.
        np.add.at(sums, codes[block].take(counts), own.take(counts).astype(np.int32))
    present = np.flatnonzero(sums > 0)
    return present, sums[present].astype(np.int64)


def replaced(old: Columns, ids: Ints, fresh: Columns) -> Columns:
    """With `fresh` in place of the rows of these keys, which ascend and include all of its own.

    What lies between the changes is copied in stretches, which is far quicker than row by row.
    """
    starts, ends = _runs(_keys(old), ids)
    kept_from, kept_to = np.append(0, ends), np.append(starts, len(_keys(old)))
    fresh_before = np.append(0, _runs(_keys(fresh), ids)[1])
    parts, done = [], 0
    for at in np.flatnonzero(kept_from < kept_to).tolist():
        parts += [_cut(fresh, done, fresh_before[at]), _cut(old, kept_from[at], kept_to[at])]
        done = fresh_before[at]
    return joined([*parts, _cut(fresh, done, fresh_before[-1])])


def _around(columns: Columns, ids: Ints) -> Columns:
    """The rows with these keys, and those between them if that is quicker."""
    if not len(ids):
        return _cut(columns, 0, 0)
    keys, ids = _keys(columns), distinct(ids)
    if len(ids) > _FEW_KEYS:
        (start, _), (_, end) = _runs(keys, ids[[0, -1]])
        if len(ids) * _SEARCH_COST > end - start:
            return _cut(columns, start, end)
    starts, ends = _runs(keys, ids)
    lengths = ends - starts
    places = (ends - lengths.cumsum()).repeat(lengths)
    places += np.arange(len(places))
    return {name: column.take(places) for name, column in columns.items()}


def _keys(columns: Columns) -> NDArray[Any]:
    return next(iter(columns.values()))


def _cut(columns: Columns, start: int, end: int) -> Columns:
    return {name: column[start:end] for name, column in columns.items()}


def _runs(keys: NDArray[Any], ids: Ints) -> tuple[Ints, Ints]:
    alike = ids.astype(keys.dtype)  # or else all of the keys would be converted
    return keys.searchsorted(alike), keys.searchsorted(alike, "right")


def _narrowed(column: Ints) -> NDArray[Any]:
    return column.astype(np.min_scalar_type(-1 - np.abs(column).max(initial=0)))
