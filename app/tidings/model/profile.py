"""The numbers by which stories are compared."""

from msgspec import Struct


class Profile(Struct, array_like=True, gc=False):
    """Arrays are kept as bytes: a window of them joins into one matrix without a copy each."""

    terms: bytes  # uint32 hashes of the distinct stems, stop words left out
    counts: bytes  # uint8, how often each occurs
    vector: bytes  # int8 static embedding
