"""A story as it was received, and what could not be received."""

from datetime import datetime
from typing import Any, Literal

from msgspec import Struct, field

Medium = Literal["text", "audio", "video"]
# The same for every file: a story's identity includes its source, and files overlap.
UNKNOWN_SOURCE = "Unknown source"


class Story(Struct, kw_only=True):
    title: str = ""
    text: str = ""
    external_id: str | None = None
    published: datetime | None = None  # in UTC; None is undated
    day_only: bool = False  # `published` is midnight UTC and stands for that day in every zone
    source: str = ""
    url: str | None = None
    author: str | None = None
    section: str | None = None
    tags: tuple[str, ...] = ()
    metadata: dict[str, Any] = field(default_factory=dict)
    origin: str = ""  # the path or URL that was read
    private: bool = False  # mail and licensed exports
    excluded: str | None = None  # why it stays out of dossiers: "advert", say
    medium: Medium = "text"
    recording: str | None = None  # path of the audio or video file
    start: float | None = None  # seconds into the recording
    end: float | None = None
    cues: tuple[tuple[int, float], ...] = ()  # (offset in text, seconds into the recording)


class Column(Struct, frozen=True):
    name: str
    samples: tuple[str, ...]


class ColumnsQuestion(Struct, frozen=True, tag=True):
    """Which column is which? `ReadOptions.columns` answers."""

    columns: tuple[Column, ...]


class DateOrderQuestion(Struct, frozen=True, tag=True):
    """Does the day or the month come first? `ReadOptions.day_first` answers."""

    example: str


class Reject(Struct, frozen=True):
    """A row or file that gave no story."""

    origin: str
    place: str  # "line 12", "item 3"; empty for the whole file
    reason: str
    question: ColumnsQuestion | DateOrderQuestion | None = None  # when an answer would mend it


class ReadOptions(Struct, frozen=True, kw_only=True):
    """What a user says about an input that its files do not."""

    source: str | None = None  # for stories that name none
    date: str | None = None  # ISO 8601, for stories that have none
    day_first: bool | None = None
    columns: dict[str, str] = field(default_factory=dict)  # story field -> column
