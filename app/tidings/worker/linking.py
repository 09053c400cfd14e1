"""The third stage: changed dossiers into storylines."""

from collections.abc import Collection

from tidings.clustering import evidence, storylines
from tidings.model.card import cards_of
from tidings.model.placement import DossierOutline, Placement
from tidings.model.seat import Seat
from tidings.store.seats import dossiers_by_storyline, seats_by_dossier, storylines_of
from tidings.store.window import load_outlines, load_storyline_pins
from tidings.worker.batch import Batch, days_around
from tidings.worker.carrying import StorylineOf, carried_cards
from tidings.worker.placing import as_member


def link_dossiers(batch: Batch, stale_storylines: Collection[int]) -> None:
    change = batch.change
    members = change.members
    change.outlines = _outline(batch, {each: seats for each, seats in members.items() if seats})
    before = storylines_of(batch.snapshot, batch.generation, members)
    pins = load_storyline_pins(batch.snapshot)
    after = _link(batch, before, pins) | {each: None for each in members if not members[each]}

    affected = {*stale_storylines, *change.storylines.merged, *after.values()}
    affected |= {before.get(dossier_id) for dossier_id in after}
    lines = sorted(line for line in affected if line is not None)
    _add_dossiers_of(batch, change.storylines.merged, before, after)
    change.storylines.cards = carried_cards(batch, lines, before, after)
    unread = [line for line in lines if line not in change.storylines.cards]
    _add_dossiers_of(batch, unread, before, after)
    _read_whole(batch, unread, after, set(pins.values()))

    for dossier_id, old in before.items():
        if old in change.storylines.cards and not change.storylines.cards[old]:
            successor = change.dossiers.merged.get(dossier_id, dossier_id)
            if new := after.get(successor):
                change.storylines.merged.setdefault(old, new)
            else:
                change.dissolved[old] = successor
    for outline in change.outlines:
        outline.storyline = after[outline.id]
    change.relinked = {
        each: line for each, line in after.items() if each not in members and line != before[each]
    }
    change.dossiers.touched |= change.relinked.keys()


def _outline(batch: Batch, members: dict[int, list[Seat]]) -> list[DossierOutline]:
    batch.need_analyses(seat.story_id for seats in members.values() for seat in seats)
    ordered = [
        sorted(seats, key=lambda s: (s.window_day, s.story_id)) for seats in members.values()
    ]
    packed = storylines.outlines(
        [
            [as_member(batch, s, Placement(s.dossier_id, s.copy_of, s.confidence)) for s in seats]
            for seats in ordered
        ]
    )
    return [
        DossierOutline(dossier_id, seats[0].window_day, seats[-1].window_day, len(seats), outline)
        for dossier_id, seats, outline in zip(members, ordered, packed, strict=True)
    ]


def _link(batch: Batch, before: StorylineOf, pins: StorylineOf) -> StorylineOf:
    """The storyline of each changed dossier and of those drawn in, whom it adds to `before`."""
    change = batch.change
    ends = {outline.last for outline in change.outlines}
    near = days_around(ends, evidence.HORIZON), days_around(ends, storylines.HORIZON)
    stored = load_outlines(batch.snapshot, batch.generation, *near)
    others = {each.id: each for each in stored if each.id not in change.members}
    was = {outline.id: outline.storyline for outline in others.values()}
    for outline in (*change.outlines, *others.values()):
        outline.pinned = outline.id in pins
        outline.storyline = pins.get(outline.id, before.get(outline.id, outline.storyline))

    linking = storylines.link(change.outlines, list(others.values()))
    ids = batch.lasting_ids("storyline", (*linking.storylines.values(), *linking.merged.values()))
    change.related = linking.related
    chosen = set(pins.values())  # these live on, also if their pinned dossiers are out of reach
    change.storylines.merged = {
        old: ids.get(new, new) for old, new in linking.merged.items() if old not in chosen
    }
    before |= {each: was[each] for each in linking.storylines if each in was}
    return {each: line and ids.get(line, line) for each, line in linking.storylines.items()}


def _add_dossiers_of(
    batch: Batch, lines: Collection[int], before: StorylineOf, after: StorylineOf
) -> None:
    """Also those that linking did not see, which stay in their storyline or in its successor."""
    for line, dossier_ids in dossiers_by_storyline(batch.snapshot, batch.generation, lines).items():
        for dossier_id in dossier_ids:
            before[dossier_id] = line
            after.setdefault(dossier_id, batch.change.storylines.merged.get(line, line))


def _read_whole(
    batch: Batch, lines: list[int], after: StorylineOf, chosen: set[int | None]
) -> None:
    """Make cards from all their stories. One that is down to a dossier ends, unless `chosen`."""
    change = batch.change
    dossiers_of: dict[int | None, list[int]] = {line: [] for line in lines}
    for dossier_id, line in after.items():
        if line in dossiers_of:
            dossiers_of[line].append(dossier_id)
    unchanged = set().union(*dossiers_of.values()) - change.members.keys()
    seats = seats_by_dossier(batch.snapshot, batch.generation, unchanged) | change.members
    for line in lines:
        if len(dossiers_of[line]) == 1 and line not in chosen:
            after[dossiers_of[line].pop()] = None
        stories = [seat for each in dossiers_of[line] for seat in seats[each]]
        change.storylines.cards[line] = cards_of(stories)
