"""The numbers by which stories are compared."""

from msgspec import Struct

# The bits of a term's mark.
IN_TITLE = 1
CAPITALISED = 2  # wherever it occurs
NUMERIC = 4


class Profile(Struct, array_like=True, gc=False):
    """Arrays are kept as bytes: a window of them joins into one matrix without a copy each."""

    terms: bytes  # uint32 hashes of the distinct stems as they first occur, stop words left out
    counts: bytes  # uint8, how often each occurs
    vector: bytes  # int8 static embedding
    marks: bytes = b""  # uint8, one for each term
    bigrams: bytes = b""  # uint32 hashes of the distinct pairs of adjacent terms in the opening
