"""Derived values as the bytes in which they are stored."""

from hashlib import blake2b

from msgspec import msgpack

from tidings.model.analysis import Analysis
from tidings.model.labels import Labels

pack = msgpack.Encoder().encode
unpack_analysis = msgpack.Decoder(Analysis).decode
unpack_labels = msgpack.Decoder(Labels).decode


def hash64(*parts: str) -> int:
    digest = blake2b("\0".join(parts).encode(), digest_size=8).digest()
    return int.from_bytes(digest, "big", signed=True)
