"""A briefing: what analysts pick for it, and the edition that readers get."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal

from tidings.model.period import DayCounts, Period

Format = Literal["html", "md", "docx"]
Kind = Literal["dossier", "storyline"]

# A briefing is read in one sitting, and is put together anew whenever its draft is shown.
MOST_ITEMS = 40
MOST_PASSAGES = 20  # sentences of one summary, or quotes under one item
LONGEST_PASSAGE = 1500  # characters
LONGEST_TITLE = 200
LONGEST_LEAD = 10_000


@dataclass(frozen=True)
class Span:
    """Characters `start` to `end` of one version of a story's text, or of its title."""

    story: int
    version: int
    start: int
    end: int
    in_title: bool = False

    @property
    def key(self) -> str:
        return f"{self.story}-{self.version}-{self.start}-{self.end}-{self.in_title:d}"

    @classmethod
    def of_key(cls, key: str) -> "Span":
        story, version, start, end, in_title = map(int, key.split("-"))
        return cls(story, version, start, end, bool(in_title))


@dataclass
class Pick:
    """The id stays as it was picked, so that a merge can be undone."""

    kind: Kind
    id: int
    headline: str  # at the time, for when it is gone
    heading: str = ""  # the analyst's, instead of the present headline
    summary: list[Span] | None = None  # None follows the present summary
    dropped: list[Span] = field(default_factory=list)  # from the summary, news and timeline
    quotes: list[Span] = field(default_factory=list)


@dataclass(frozen=True)
class Reference:
    """A cited story. `start` and `end` are seconds into a broadcast."""

    number: int
    story: int
    version: int
    source: str
    title: str
    day: date | None
    original: str | None
    private: bool
    start: float | None
    end: float | None


@dataclass(frozen=True)
class Passage:
    """`reference` is the number of its story, and `seconds` when a broadcast said it."""

    text: str
    span: Span
    reference: int
    seconds: float | None


@dataclass(frozen=True)
class TimelineDay:
    day: date
    passages: list[Passage]


@dataclass(frozen=True)
class Change:
    """Since the previous briefing. `dossiers` counts those that are new to a storyline."""

    is_new: bool
    stories: int
    dossiers: int
    passages: list[Passage]


@dataclass(frozen=True)
class Item:
    """`stories` and `sources` count the period; `coverage` begins with the first story."""

    kind: Kind
    id: int
    headline: str
    headline_source: Passage | None  # None if an analyst wrote it
    stories: int
    sources: int
    coverage: DayCounts
    summary: list[Passage]
    change: Change | None
    quotes: list[Passage]
    timeline: list[TimelineDay]


@dataclass(frozen=True)
class Previous:
    """The briefing that this one started from, and its headlines that are left out here."""

    id: int
    as_of: datetime
    left_out: list[str]


@dataclass(frozen=True)
class Edition:
    """All that a briefing says. `site` is the address under which its stories are stored."""

    title: str
    period: Period
    lead: str
    author: str
    as_of: datetime
    time_zone: str
    site: str
    is_draft: bool
    quotes_private: bool
    previous: Previous | None
    items: list[Item]
    references: list[Reference]
