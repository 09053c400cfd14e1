"""What a function makes of each piece of text between white space, worked out once for each.

A dict would do, but among half a million pieces each look-up waits for memory several times over.
With arrays, the pieces of many texts are looked up together and never become Python objects.
"""

import secrets
from collections.abc import Callable, Sequence
from typing import Generic

import numpy as np
from numpy.typing import NDArray

from tidings.arrays import offsets
from tidings.text.columns import Column, RaggedColumn, Value

SLOTS_PER_KEY = 3  # at least; nearly every key is then in the first slot that is tried

# What `str.split` takes for white space.
_IS_SPACE = bytes(byte < 128 and chr(byte).isspace() for byte in range(256))
_OTHER_SPACES = [space for space in map(chr, range(128, 0x3001)) if space.isspace()]
_LOOSELY = "surrogatepass"  # a Python string may hold half a character
# By a piece's length, the bytes past its end in a block of eight. UTF-8 never has 0xFF.
_FILLING = np.array([2**64 - 256**length for length in range(9)], np.uint64)
_SEED = np.uint64(secrets.randbits(64))  # so that nobody can write two pieces with one key
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # odd, so that multiplying loses no bits


class PieceCache(Generic[Value]):
    """`work_out` gives the bytes of an array of `dtype` for a piece."""

    def __init__(self, work_out: Callable[[str], bytes], dtype: type[Value]) -> None:
        self._work_out = work_out
        self._numbering = _Numbering()
        self._rows = RaggedColumn(dtype)
        self._rows.extend([b""])  # numbers start at 1

    @property
    def nbytes(self) -> int:
        return self._numbering.nbytes + self._rows.nbytes

    def look_up(self, texts: Sequence[str]) -> tuple[NDArray[Value], NDArray[np.intp]]:
        """The arrays of all the pieces one after another, and each text's offset in that."""
        encoded = [_encoded(text) for text in texts]
        data = b" ".join([b"", *encoded, b" " * 16])
        is_space = np.frombuffer(data.translate(_IS_SPACE), np.bool_)
        starts, ends = (np.flatnonzero(is_space[1:] != is_space[:-1]) + 1).reshape(-1, 2).T.copy()
        keys = _keys(data, starts, ends)
        numbers = self._numbering.find(keys)
        if len(unknown := np.flatnonzero(numbers == 0)):
            new_keys, firsts, repeated = np.unique(
                keys[unknown], return_index=True, return_inverse=True
            )
            new = _cut(data, starts[unknown[firsts]], ends[unknown[firsts]])
            self._rows.extend([self._work_out(each.decode("utf-8", _LOOSELY)) for each in new])
            numbers[unknown] = self._numbering.add(new_keys)[repeated]
        values, cuts = self._rows.joined(numbers)
        return values, cuts[np.searchsorted(starts, offsets([len(each) + 1 for each in encoded]))]


def _encoded(text: str) -> bytes:
    if not text.isascii():
        for space in _OTHER_SPACES:
            text = text.replace(space, " ")
    return text.encode("utf-8", _LOOSELY)


def _cut(data: bytes, starts: NDArray[np.intp], ends: NDArray[np.intp]) -> list[bytes]:
    return [data[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


def _keys(data: bytes, starts: NDArray[np.intp], ends: NDArray[np.intp]) -> NDArray[np.uint64]:
    """A 64-bit hash of each piece: of its first eight bytes, and then of the rest."""
    blocks = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))  # one begins at every byte
    lengths = ends - starts
    rest = blocks[starts + 8] | _FILLING.take(lengths - 8, mode="clip")
    long = np.flatnonzero(lengths > 16)
    rest[long] = np.fromiter(map(hash, _cut(data, starts[long], ends[long])), np.int64)
    first = blocks[starts] | _FILLING.take(lengths, mode="clip")
    return _mixed(_mixed(first ^ _SEED) ^ rest)


def _mixed(keys: NDArray[np.uint64]) -> NDArray[np.uint64]:
    for _ in range(2):
        keys *= _MIXER
        keys ^= keys >> np.uint64(32)
    return keys


class _Numbering:
    """Numbers hashes from 1 on, in a table with linear probing."""

    def __init__(self) -> None:
        self._keys = Column(np.uint64)  # by number
        self._keys.extend([0])
        self._table = np.zeros(1024, np.int32)  # numbers, or 0 in a free slot

    @property
    def nbytes(self) -> int:
        return self._keys.nbytes + self._table.nbytes

    def find(self, keys: NDArray[np.uint64]) -> NDArray[np.int32]:
        """0 for a key that has no number yet."""
        return self._table.take(self._slots(keys))

    def add(self, keys: NDArray[np.uint64]) -> NDArray[np.intp]:
        """Number keys that are new and distinct."""
        added = unseated = np.arange(len(keys)) + self._keys.size
        self._keys.extend(keys)
        if (needed := SLOTS_PER_KEY * self._keys.size) > len(self._table):
            self._table = np.zeros(1 << needed.bit_length(), np.int32)
            unseated = np.arange(1, self._keys.size)
        while len(unseated):  # of several that want one slot, one gets it and the others try again
            slots = self._slots(self._keys[unseated])
            self._table[slots] = unseated
            unseated = unseated[self._table[slots] != unseated]
        return added

    def _slots(self, keys: NDArray[np.uint64]) -> NDArray[np.int64]:
        """Where each key is, or else the free slot where it would go."""
        last = len(self._table) - 1
        slots = keys.view(np.int64) & last
        probing = np.flatnonzero(self._holds_another(slots, keys))
        while len(probing):
            slots[probing] = following = (slots[probing] + 1) & last
            probing = probing[self._holds_another(following, keys[probing])]
        return slots

    def _holds_another(
        self, slots: NDArray[np.int64], keys: NDArray[np.uint64]
    ) -> NDArray[np.bool_]:
        numbers = self._table.take(slots)
        taken: NDArray[np.bool_] = (numbers != 0) & (self._keys[numbers] != keys)
        return taken
