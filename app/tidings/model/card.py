"""A dossier or storyline as one audience may see it."""

from collections.abc import Sequence
from operator import attrgetter

from msgspec import Struct

from tidings.model.labels import Labels
from tidings.model.seat import Seat
from tidings.model.tally import Tally, reports_among

_in_order = attrgetter("published", "story_id")


class Card(Struct, gc=False):
    for_members: bool
    for_visitors: bool
    tally: Tally
    reports: list[Seat]  # oldest first; none if the card was made without reading its stories
    labels: Labels | None = None
    labelled_from: Sequence[int] = ()  # the stories that the labels rest on, where known


def audiences(size: int, public: int) -> list[tuple[bool, bool]]:
    """For each card of a group with so many stories: is it for members, and for visitors?"""
    if 0 < public < size:
        return [(True, False), (False, True)]
    return [(True, public == size)] if size else []


def cards_of(seats: Sequence[Seat]) -> list[Card]:
    ordered = sorted(seats, key=_in_order)
    public = [seat for seat in ordered if not seat.private]
    cards = []
    for for_members, for_visitors in audiences(len(ordered), len(public)):
        seen = ordered if for_members else public
        reports = reports_among(seen)
        cards.append(Card(for_members, for_visitors, Tally.of(seen, len(reports)), reports))
    return cards
