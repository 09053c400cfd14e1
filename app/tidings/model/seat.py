"""Where a story sits, and what follows from the seats of a whole dossier."""

from collections.abc import Iterator, Sequence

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


class View(Struct, gc=False):
    """The stories of a dossier or storyline that an audience may see, oldest first."""

    for_members: bool
    for_visitors: bool
    seats: list[Seat]

    def reports(self) -> list[Seat]:
        """Leaves out each copy whose original is here too."""
        present = {seat.story_id for seat in self.seats}
        return [seat for seat in self.seats if seat.copy_of not in present] or self.seats[:1]


def views(seats: Sequence[Seat]) -> Iterator[View]:
    ordered = sorted(seats, key=lambda seat: (seat.published, seat.story_id))
    public = [seat for seat in ordered if not seat.private]
    if ordered:
        yield View(True, len(public) == len(ordered), ordered)
    if 0 < len(public) < len(ordered):
        yield View(False, True, public)
