"""The second stage: arrivals into dossiers."""

from collections import Counter
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from tidings.clustering.dossiers import place
from tidings.clustering.identity import match_ids
from tidings.model.placement import Clustering, Member, Placement
from tidings.model.seat import Seat
from tidings.store.pending import Arrival
from tidings.store.seats import seats_by_dossier, seats_of_stories
from tidings.store.window import load_evidence, load_pins
from tidings.worker.batch import Batch


def place_arrivals(batch: Batch, arrivals: Sequence[Arrival], known: Sequence[Seat]) -> None:
    """Cluster the arrivals among the `known` stories of their window."""
    change = batch.change
    fresh = [_unplaced(arrival, batch.analyses[arrival.id].language) for arrival in arrivals]
    change.replaced = seats_of_stories(batch.snapshot, batch.generation, change.analysed)
    clustering = place(_members(batch, fresh, known))

    ids = _reused_ids(batch, clustering)
    found = {placement.dossier for placement in clustering.placements.values()}
    ids |= batch.lasting_ids("dossier", (found | set(clustering.merged.values())) - ids.keys())
    change.dossiers.merged = {old: ids.get(new, new) for old, new in clustering.merged.items()}

    before = {seat.story_id: seat for seat in (*known, *fresh)}
    changed = {seat.dossier_id for seat in change.replaced} | set(clustering.merged)
    for story_id, placement in clustering.placements.items():
        old, dossier_id = before[story_id], ids.get(placement.dossier, placement.dossier)
        change.seats[story_id] = replace(
            old, dossier_id=dossier_id, copy_of=placement.copy_of, confidence=placement.confidence
        )
        change.evidence[story_id] = placement.evidence
        change.dossiers.touched.add(dossier_id)
        if (old.dossier_id, old.copy_of) != (dossier_id, placement.copy_of):
            changed |= {old.dossier_id, dossier_id}
    gather_members(batch, (changed | set(change.dossiers.merged.values())) - {0})

    for seat in change.replaced:
        if not change.members[seat.dossier_id]:
            successor = change.seats[seat.story_id].dossier_id
            change.dossiers.merged.setdefault(seat.dossier_id, successor)


def gather_members(batch: Batch, dossier_ids: Collection[int]) -> None:
    """Note all the stories that these dossiers will have, also those older than the window."""
    change = batch.change
    members = change.members
    wanted = set(dossier_ids) - members.keys()
    stored = seats_by_dossier(batch.snapshot, batch.generation, wanted)
    members |= {dossier_id: [] for dossier_id in sorted(wanted)}
    for dossier_id, seats in stored.items():
        for seat in seats:
            if seat.story_id in change.seats:
                continue
            if successor := change.dossiers.merged.get(dossier_id):
                change.seats[seat.story_id] = replace(seat, dossier_id=successor)
            else:
                members[dossier_id].append(seat)
    for seat in change.seats.values():
        if seat.dossier_id in wanted:
            members[seat.dossier_id].append(seat)


def _unplaced(arrival: Arrival, language: str) -> Seat:
    return Seat(
        story_id=arrival.id,
        dossier_id=0,
        day=arrival.day,
        window_day=arrival.window_day,
        published=arrival.published,
        source_id=arrival.source_id,
        private=arrival.private,
        medium=arrival.medium,
        language=language,
        copy_of=None,
        confidence=1.0,
    )


def _members(batch: Batch, fresh: Sequence[Seat], known: Sequence[Seat]) -> list[Member]:
    seats = sorted((*known, *fresh), key=lambda s: (s.window_day, s.published, s.story_id))
    evidence = load_evidence(batch.snapshot, batch.generation, [s.story_id for s in known])
    pins = load_pins(batch.snapshot, [s.story_id for s in fresh], {s.dossier_id for s in known})
    # A dossier whose pins are all older than the window must keep its id too.
    unanchored = set(pins.values()) - {pins.get(seat.story_id) for seat in seats}
    for seat in seats if unanchored else ():
        if seat.dossier_id in unanchored:
            unanchored.remove(seat.dossier_id)
            pins[seat.story_id] = seat.dossier_id

    def placement(seat: Seat) -> Placement | None:
        if not seat.dossier_id:
            return None
        stored = evidence.get(seat.story_id, b"")
        return Placement(seat.dossier_id, seat.copy_of, seat.confidence, stored)

    return [as_member(batch, seat, placement(seat), pins.get(seat.story_id)) for seat in seats]


def as_member(
    batch: Batch, seat: Seat, placement: Placement | None, pinned_to: int | None = None
) -> Member:
    analysis = batch.analyses[seat.story_id]
    return Member(
        seat.story_id,
        seat.window_day,
        seat.published,
        seat.source_id,
        analysis,
        placement,
        pinned_to,
    )


def _reused_ids(batch: Batch, clustering: Clustering) -> dict[int, int]:
    """A dossier all of whose stories were edited passes its id to the new one that they form."""
    again = batch.change.replaced
    sizes = Counter(seat.dossier_id for seat in again)
    stored = seats_by_dossier(batch.snapshot, batch.generation, sizes)
    in_use = {placement.dossier for placement in clustering.placements.values()}
    overlaps = Counter(
        (clustering.placements[seat.story_id].dossier, seat.dossier_id)
        for seat in again
        if len(stored[seat.dossier_id]) == sizes[seat.dossier_id] and seat.dossier_id not in in_use
    )
    return match_ids((new, old, count) for (new, old), count in overlaps.items() if new < 0)
