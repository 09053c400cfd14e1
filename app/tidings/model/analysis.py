"""What the text package learns about one story."""

from typing import Literal

from msgspec import Struct

from tidings.model.profile import Profile

NameType = Literal["person", "org", "place"]


class Name(Struct, array_like=True, gc=False):
    text: str  # the fullest spelling
    type: NameType
    count: int = 1
    spellings: tuple[str, ...] = ()  # other forms in this story


class Analysis(Struct, array_like=True, gc=False):
    language: str
    names: list[Name]
    phrases: list[str]  # noun phrases, each once
    profile: Profile


class IndexEntry(Struct, array_like=True, gc=False):
    """A story's folded and stemmed words, separated by spaces."""

    title: str
    text: str
