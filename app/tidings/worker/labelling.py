"""The fourth stage: labels for the dossiers and storylines that changed."""

import logging
import math
from collections.abc import Callable, Sequence

from tidings.labels.collection import Collection
from tidings.labels.describe import Dossier
from tidings.model.change import Labelled, Regrouping
from tidings.model.labels import Citation, Labels, Report
from tidings.model.seat import Seat, views
from tidings.store.card_writing import stored_labels, unstale_sizes
from tidings.store.tables.base import Group
from tidings.store.thesaurus import stored_thesaurus
from tidings.store.window import load_texts
from tidings.worker.batch import Batch
from tidings.worker.executor import Failure, Pool, Work, chunked
from tidings.worker.tasks import label

_log = logging.getLogger(__name__)

SUMMARY_WORDS = 100
_MOST_REPORTS: dict[Group, int] = {"dossier": 400, "storyline": 16}
_STORYLINE_GROWTH = 1.5  # by this factor, a storyline gets new labels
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

    chunks = chunked(subjects, weight, _CHUNK_CHARACTERS)
    return pool.map(label, chunks, collection, thesaurus, words)


def label_groups(
    batch: Batch, pool: Pool, group: Group, changed: Regrouping, collection: Collection
) -> Callable[[], None]:
    """Begin labelling. The function returned waits for it, and completes `changed.cards`."""
    changed.cards = [
        Labelled(group_id, view)
        for group_id, seats in changed.members.items()
        for view in views(seats)
    ]
    earlier = stored_labels(batch.snapshot, batch.generation, group, changed.members)
    if group == "storyline":
        _keep_labels(batch, changed.cards, earlier)
    cards = [card for card in changed.cards if card.labels is None]
    chosen = [_spread(card.view.reports(), _MOST_REPORTS[group]) for card in cards]
    story_ids = {seat.story_id for seats in chosen for seat in seats}
    batch.need_analyses(story_ids)
    texts = load_texts(batch.snapshot, story_ids)

    def report(seat: Seat) -> Report:
        version, source, title, text = texts[seat.story_id]
        analysis = batch.analyses[seat.story_id]
        return Report(seat.story_id, version, seat.window_day, source, title, text, analysis)

    def headline(card: Labelled) -> Citation | None:
        labels = earlier.get((card.id, card.view.for_visitors))
        return labels.headline if labels else None

    subjects = [
        ([report(seat) for seat in seats], headline(card))
        for card, seats in zip(cards, chosen, strict=True)
    ]
    words = SUMMARY_WORDS if group == "dossier" else 0  # a storyline shows its dossiers instead
    work = start_labelling(pool, subjects, collection, stored_thesaurus(batch.snapshot), words)

    def finish() -> None:
        for card, labels in zip(cards, work.results(), strict=True):
            if isinstance(labels, Failure):
                _log.error("The %s %d could not be labelled: %s", group, card.id, labels.reason)
            else:
                card.labels = labels

    return finish


def _keep_labels(
    batch: Batch, cards: list[Labelled], earlier: dict[tuple[int, bool], Labels]
) -> None:
    """A storyline's labels come from a sample, which a few more stories hardly change."""
    sizes = unstale_sizes(batch.snapshot, batch.generation, "storyline", [c.id for c in cards])
    for card in cards:
        key, seats = (card.id, card.view.for_visitors), card.view.seats
        has_grown = key in earlier and key in sizes and sizes[key] <= len(seats)
        if has_grown and _step(sizes[key]) == _step(len(seats)):
            cited = earlier[key].headline.story
            if cited not in batch.change.analysed and any(s.story_id == cited for s in seats):
                card.labels = earlier[key]


def _step(size: int) -> int:
    return int(math.log(size, _STORYLINE_GROWTH))


def _spread(seats: list[Seat], most: int) -> list[Seat]:
    """At most so many, evenly from the first to the last."""
    if len(seats) <= most:
        return seats
    return [seats[step * (len(seats) - 1) // (most - 1)] for step in range(most)]
