"""Where a story sits."""

from msgspec import Struct


class Seat(Struct, gc=False):
    """A row of the placements table, field for field."""

    story_id: int
    dossier_id: int
    day: int | None
    window_day: int
    published: float  # seconds since the epoch
    source_id: int
    private: bool
    medium: str
    language: str
    copy_of: int | None
    confidence: float
