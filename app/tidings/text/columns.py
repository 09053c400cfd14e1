"""Arrays with a row for each word met so far, which grow in amortised constant time."""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from tidings.arrays import offsets, spans

Value = TypeVar("Value", bound=np.generic)


class Column(Generic[Value]):
    def __init__(self, dtype: type[Value], *row_shape: int) -> None:
        self._rows: NDArray[Value] = np.zeros((1024, *row_shape), dtype)
        self.size = 0

    def extend(self, rows: Any) -> None:
        size = self.size + len(rows)
        if size > len(self._rows):
            grown = np.zeros((2 * size, *self._rows.shape[1:]), self._rows.dtype)
            grown[: self.size] = self._rows[: self.size]
            self._rows = grown
        self._rows[self.size : size] = rows
        self.size = size

    @property
    def nbytes(self) -> int:
        return self._rows[: self.size].nbytes

    def __getitem__(self, numbers: NDArray[np.integer]) -> NDArray[Value]:
        return self._rows.take(numbers, axis=0)


class RaggedColumn(Generic[Value]):
    """Its rows differ in length."""

    def __init__(self, dtype: type[Value]) -> None:
        self._dtype = np.dtype(dtype)
        self._values = Column(dtype)
        self._spans = Column(np.int32, 2)  # start and length

    def extend(self, rows: Sequence[bytes]) -> None:
        lengths = np.fromiter(map(len, rows), np.intp, len(rows)) // self._dtype.itemsize
        starts = self._values.size + offsets(lengths)[:-1]
        self._values.extend(np.frombuffer(b"".join(rows), self._dtype))
        self._spans.extend(np.column_stack([starts, lengths]))

    @property
    def nbytes(self) -> int:
        return self._values.nbytes + self._spans.nbytes

    def joined(self, numbers: NDArray[np.integer]) -> tuple[NDArray[Value], NDArray[np.intp]]:
        """These rows one after another, and their offsets in that."""
        starts, lengths = self._spans[numbers].T
        return self._values[spans(starts, lengths)], offsets(lengths)
