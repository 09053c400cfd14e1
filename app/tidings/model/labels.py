"""What labelling is given and what it answers."""

from msgspec import Struct

from tidings.model.analysis import Analysis, Name


class Report(Struct, array_like=True, gc=False):
    """One story of a dossier that is not a copy of another."""

    id: int
    version: int
    day: int  # proleptic Gregorian ordinal
    source: str
    title: str
    text: str
    analysis: Analysis


class Citation(Struct, gc=False):
    """A span of one version of a story."""

    text: str
    story: int
    version: int
    start: int
    end: int
    in_title: bool = False


class ChronologyEntry(Struct, gc=False):
    day: int
    sentences: list[Citation]


class Labels(Struct, gc=False):
    headline: Citation
    names: list[Name]  # `count` is the number of reports that have it
    keywords: list[str]
    topics: list[list[str]]  # best first, each a path from the top of the thesaurus
    summary: list[Citation]
    chronology: list[ChronologyEntry]
