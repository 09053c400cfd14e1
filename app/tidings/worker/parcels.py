"""Lists on their way to or from the pool."""

from collections.abc import Iterable
from typing import Any, TypeVar

from msgspec import msgpack

Item = TypeVar("Item")


class Parcel(list[Item]):
    """It is pickled as MessagePack, which takes a third of the time for many small structs."""

    def __init__(self, items: Iterable[Item], kind: object) -> None:
        super().__init__(items)
        self._kind = kind

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpack, (msgpack.encode(list(self)), self._kind)


def _unpack(packed: bytes, kind: Any) -> list[Any]:
    return msgpack.decode(packed, type=list[kind])
