"""A tree of topics, each with the statistical profile by which it is assigned."""

from typing import Self

import msgspec
from msgspec import Struct

from tidings.model.errors import InputError

TopicPath = tuple[str, ...]  # labels from the top of the thesaurus down


class Concept(Struct, frozen=True, array_like=True, gc=False):
    path: TopicPath
    description: str = ""


class TopicProfiles(Struct, frozen=True, array_like=True, gc=False):
    """The weights of one linear model per concept, in the order of the concepts."""

    vectors: bytes  # int8, concepts x dimensions of the static embedding
    biases: bytes  # float16
    terms: bytes  # uint32 hashes; a term repeats for each concept that it speaks for
    term_concepts: bytes  # uint16
    term_weights: bytes  # float16


class Thesaurus(Struct, frozen=True, gc=False):
    concepts: tuple[Concept, ...]  # each after its parent
    profiles: TopicProfiles
    languages: tuple[str, ...] = ("en",)  # in which the profiles were made
    trained_on: int = 0  # pre-classified stories; with none, the profiles come from descriptions

    def to_bytes(self) -> bytes:
        return msgspec.msgpack.encode(self)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            return msgspec.msgpack.decode(data, type=cls)
        except msgspec.DecodeError as error:
            raise InputError(f"This is not a saved thesaurus: {error}") from error
