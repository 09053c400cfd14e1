"""The fourth stage: labels for the dossiers and storylines that changed."""

import logging
from collections.abc import Callable, Mapping, Sequence

from tidings.labels.collection import Collection
from tidings.labels.describe import Dossier
from tidings.model.card import Card
from tidings.model.labels import Citation, Labels, Report
from tidings.model.seat import Seat
from tidings.store.card_writing import stored_labels
from tidings.store.tables.base import Group
from tidings.store.thesaurus import stored_thesaurus
from tidings.store.window import load_texts
from tidings.worker.batch import Batch
from tidings.worker.executor import Failure, Pool, Work, chunked
from tidings.worker.parcels import Parcel
from tidings.worker.tasks import label

_log = logging.getLogger(__name__)

SUMMARY_WORDS = 100
_MOST_REPORTS: dict[Group, int] = {"dossier": 400, "storyline": 16}
_CHUNK_CHARACTERS = 400_000
_REPORT_OVERHEAD = 300  # characters' worth of work that even an empty story takes


def start_labelling(
    pool: Pool,
    subjects: Sequence[Dossier],
    collection: Collection,
    thesaurus: bytes | None,
    words: int = SUMMARY_WORDS,
) -> Work[Dossier, Labels]:
    def weight(subject: Dossier) -> int:
        return sum(len(report.text) + _REPORT_OVERHEAD for report in subject[0])

    chunks = [Parcel(chunk, Dossier) for chunk in chunked(subjects, weight, _CHUNK_CHARACTERS)]
    return pool.map(label, chunks, collection, thesaurus, words)


def label_cards(
    batch: Batch,
    pool: Pool,
    group: Group,
    changed: Mapping[int, list[Card]],
    collection: Collection,
) -> Callable[[], None]:
    """Begin labelling the cards that have no labels. The function returned waits for that."""
    cards = [(each, card) for each in changed for card in changed[each] if card.labels is None]
    earlier = stored_labels(batch.snapshot, batch.generation, group, [each for each, _ in cards])
    chosen = [_spread(card.reports, _MOST_REPORTS[group]) for _, card in cards]
    story_ids = {seat.story_id for seats in chosen for seat in seats}
    batch.need_analyses(story_ids)
    texts = load_texts(batch.snapshot, story_ids)

    def report(seat: Seat) -> Report:
        version, source, title, text = texts[seat.story_id]
        analysis = batch.analyses[seat.story_id]
        return Report(seat.story_id, version, seat.window_day, source, title, text, analysis)

    def headline(group_id: int, card: Card) -> Citation | None:
        labels = earlier.get((group_id, card.for_visitors))
        return labels.headline if labels else None

    subjects = [
        ([report(seat) for seat in seats], headline(*card))
        for card, seats in zip(cards, chosen, strict=True)
    ]
    words = SUMMARY_WORDS if group == "dossier" else 0  # a storyline shows its dossiers instead
    work = start_labelling(pool, subjects, collection, stored_thesaurus(batch.snapshot), words)

    def finish() -> None:
        for (group_id, card), seats, labels in zip(cards, chosen, work.results(), strict=True):
            if isinstance(labels, Failure):
                _log.error("The %s %d could not be labelled: %s", group, group_id, labels.reason)
            else:
                card.labels, card.labelled_from = labels, [seat.story_id for seat in seats]

    return finish


def _spread(seats: list[Seat], most: int) -> list[Seat]:
    """At most so many, evenly from the first to the last."""
    if len(seats) <= most:
        return seats
    return [seats[step * (len(seats) - 1) // (most - 1)] for step in range(most)]
