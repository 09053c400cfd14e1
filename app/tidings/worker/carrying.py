"""Carrying storylines' cards forward by what leaves and joins them.

A saga can run for years, so it is read whole only when it needs new labels. Those come from a
sample, which a few more stories hardly change.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from tidings.model.card import Card, audiences
from tidings.model.seat import Seat
from tidings.store.card_writing import tallied_storylines
from tidings.store.seats import seats_by_dossier
from tidings.worker.batch import Batch

StorylineOf = dict[int, int | None]  # by dossier
_GROWTH = 1.5  # by this factor, a storyline gets new labels


def carried_cards(
    batch: Batch, lines: Collection[int], before: StorylineOf, after: StorylineOf
) -> dict[int, list[Card]]:
    """Of those that need not be read whole. `after` has every dossier that changes or moves."""
    change = batch.change
    tallied = tallied_storylines(batch.snapshot, batch.generation, lines)
    moving = [d for d, line in after.items() if line in tallied or before.get(d) in tallied]
    stored = seats_by_dossier(batch.snapshot, batch.generation, moving)
    leaving: dict[int | None, list[Seat]] = defaultdict(list)
    joining: dict[int | None, list[Seat]] = defaultdict(list)
    for dossier_id, seats in stored.items():
        leaving[before.get(dossier_id)] += seats
        joining[after[dossier_id]] += change.members.get(dossier_id, seats)
    carried = (
        (line, _carry(cards, leaving[line], joining[line], change.analysed))
        for line, cards in tallied.items()
    )
    return {line: cards for line, cards in carried if cards}


def _carry(
    cards: list[Card], leaving: Sequence[Seat], joining: Sequence[Seat], edited: Collection[int]
) -> list[Card] | None:
    public = [[seat for seat in seats if not seat.private] for seats in (leaving, joining)]
    size = cards[0].tally.size - len(leaving) + len(joining)
    public_size = cards[-1].for_visitors * cards[-1].tally.size - len(public[0]) + len(public[1])
    if audiences(size, public_size) != [(card.for_members, card.for_visitors) for card in cards]:
        return None
    staying = {seat.story_id for seat in joining if seat.story_id not in edited}
    gone = {seat.story_id for seat in leaving} - staying
    carried = []
    for card in cards:
        tally = card.tally.exchanged(*((leaving, joining) if card.for_members else public))
        if tally is None or _step(tally.size) != _step(card.tally.size):
            return None
        if gone.intersection(card.labelled_from) or (card.for_members and tally.dossiers < 2):
            return None
        carried.append(replace(card, tally=tally))
    return carried


def _step(size: int) -> int:
    return int(math.log(size, _GROWTH))
