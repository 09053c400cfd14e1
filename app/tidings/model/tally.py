"""The figures of a dossier or storyline, in a form that can be added to and taken from."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from tidings.model.seat import Seat


class Span(Struct, array_like=True, gc=False):
    """Undated stories count only where there are no others."""

    first: float
    last: float
    first_day: int | None
    last_day: int | None

    @classmethod
    def of(cls, seats: Sequence[Seat]) -> "Span":
        """Of at least one seat, oldest first."""
        dated = [seat for seat in seats if seat.day is not None]
        if not dated:
            return cls(seats[0].published, seats[-1].published, None, None)
        days = [seat.day or 0 for seat in dated]
        return cls(dated[0].published, dated[-1].published, min(days), max(days))


class Tally(Struct, array_like=True, gc=False):
    dossiers: int
    size: int
    reports: int
    sources: dict[int, int]  # the number of stories from each
    span: Span

    @classmethod
    def of(cls, seats: Sequence[Seat], reports: int) -> "Tally":
        """Of at least one seat, oldest first."""
        sources: dict[int, int] = {}
        for seat in seats:
            sources[seat.source_id] = sources.get(seat.source_id, 0) + 1
        return cls(_dossiers(seats), len(seats), reports, sources, Span.of(seats))

    def exchanged(self, leaving: Sequence[Seat], joining: Sequence[Seat]) -> "Tally | None":
        """After whole dossiers have left and joined. None if only the others can tell its span."""
        span = _moved(self.span, leaving, joining)
        if span is None:
            return None
        sources = Counter(self.sources)
        sources.update(seat.source_id for seat in joining)
        sources.subtract(seat.source_id for seat in leaving)
        return Tally(
            self.dossiers + _dossiers(joining) - _dossiers(leaving),
            self.size + len(joining) - len(leaving),
            self.reports + len(reports_among(joining)) - len(reports_among(leaving)),
            dict(+sources),
            span,
        )


def reports_among(seats: Sequence[Seat]) -> list[Seat]:
    """Leaves out each copy whose original is here too, in the same dossier."""
    dossier_of: dict[int | None, int] = {seat.story_id: seat.dossier_id for seat in seats}
    reports = [seat for seat in seats if dossier_of.get(seat.copy_of) != seat.dossier_id]
    return reports or list(seats[:1])


def _dossiers(seats: Sequence[Seat]) -> int:
    return len({seat.dossier_id for seat in seats})


def _moved(span: Span, leaving: Sequence[Seat], joining: Sequence[Seat]) -> Span | None:
    if span.first_day is None or span.last_day is None:
        return None
    gone, come = ([s for s in seats if s.day is not None] for seats in (leaving, joining))
    moments, days = [s.published for s in come], [s.day or 0 for s in come]
    moved = Span(
        min([span.first, *moments]),
        max([span.last, *moments]),
        min([span.first_day, *days]),
        max([span.last_day, *days]),
    )
    lost_moments = {s.published for s in gone}.difference(moments)
    lost_days = {s.day for s in gone}.difference(days)
    is_lost = {moved.first, moved.last} & lost_moments or {
        moved.first_day,
        moved.last_day,
    } & lost_days
    return None if is_lost else moved
