"""Derived values as the bytes in which they are stored."""

from hashlib import blake2b

from msgspec import msgpack

from tidings.model.analysis import Analysis
from tidings.model.labels import Labels
from tidings.model.tally import Tally

pack = msgpack.Encoder().encode
unpack_analysis = msgpack.Decoder(Analysis).decode
unpack_labels = msgpack.Decoder(Labels).decode
unpack_tally = msgpack.Decoder(tuple[Tally, list[int]]).decode


def hash64(*parts: str) -> int:
    digest = blake2b("\0".join(parts).encode(), digest_size=8).digest()
    return int.from_bytes(digest, "big", signed=True)
