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


class Doubt(Struct, array_like=True, frozen=True, gc=False):
    """A spelling of which the tagger is unsure, for a spaCy model to judge."""

    language: str
    spelling: str
    before: str  # the words around one of its mentions
    after: str

    @property
    def key(self) -> str:
        """Under which its verdict is remembered."""
        return f"{self.language} {self.spelling}"


class Analysis(Struct, array_like=True, gc=False):
    language: str
    names: list[Name]
    phrases: list[str]  # noun phrases as written within a sentence, each once
    profile: Profile
    is_table: bool = False  # prices, results or accounts rather than prose
    doubts: tuple[Doubt, ...] = ()  # none once the names are settled


class IndexEntry(Struct, array_like=True, gc=False):
    """A story's folded and stemmed words, separated by spaces."""

    title: str
    text: str
