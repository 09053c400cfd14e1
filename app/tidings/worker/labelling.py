"""The fourth stage: labels for the dossiers and storylines that changed."""

import logging
from collections.abc import Callable, Sequence
from functools import lru_cache

from tidings.labels.collection import Collection
from tidings.labels.describe import describe
from tidings.labels.thesaurus import default_thesaurus
from tidings.model.change import Labelled, Regrouping
from tidings.model.labels import Citation, Labels, Report
from tidings.model.seat import Seat, views
from tidings.model.thesaurus import Thesaurus
from tidings.store.card_writing import stored_labels
from tidings.store.tables.base import Group
from tidings.store.thesaurus import stored_thesaurus
from tidings.store.window import load_texts
from tidings.worker.batch import Batch
from tidings.worker.executor import Failure, Pool, Work, chunked

_log = logging.getLogger(__name__)

Subject = tuple[list[Report], Citation | None]  # a dossier's reports and its headline so far
SUMMARY_WORDS = 100
_MOST_REPORTS: dict[Group, int] = {"dossier": 400, "storyline": 24}
_CHUNK_CHARACTERS = 400_000
_REPORT_OVERHEAD = 300  # characters' worth of work that even an empty story takes


def start_labelling(
    pool: Pool,
    subjects: Sequence[Subject],
    collection: Collection,
    thesaurus: bytes | None,
    words: int = SUMMARY_WORDS,
) -> Work[Subject, Labels]:
    def weight(subject: Subject) -> int:
        return sum(len(report.text) + _REPORT_OVERHEAD for report in subject[0])

    chunks = chunked(subjects, weight, _CHUNK_CHARACTERS)
    return pool.map(_describe, chunks, collection, thesaurus, words)


def label_groups(
    batch: Batch, pool: Pool, group: Group, changed: Regrouping, collection: Collection
) -> Callable[[], None]:
    """Begin labelling. The function returned waits for it, and completes `changed.cards`."""
    changed.cards = [
        Labelled(group_id, view)
        for group_id, seats in changed.members.items()
        for view in views(seats)
    ]
    chosen = [_spread(card.view.reports(), _MOST_REPORTS[group]) for card in changed.cards]
    story_ids = {seat.story_id for seats in chosen for seat in seats}
    batch.need_analyses(story_ids)
    texts = load_texts(batch.snapshot, story_ids)
    earlier = stored_labels(batch.snapshot, batch.generation, group, changed.members)

    def report(seat: Seat) -> Report:
        version, source, title, text = texts[seat.story_id]
        analysis = batch.analyses[seat.story_id]
        return Report(seat.story_id, version, seat.window_day, source, title, text, analysis)

    def headline(card: Labelled) -> Citation | None:
        labels = earlier.get((card.id, card.view.for_visitors))
        return labels.headline if labels else None

    subjects = [
        ([report(seat) for seat in seats], headline(card))
        for card, seats in zip(changed.cards, chosen, strict=True)
    ]
    words = SUMMARY_WORDS if group == "dossier" else 0  # a storyline shows its dossiers instead
    work = start_labelling(pool, subjects, collection, stored_thesaurus(batch.snapshot), words)

    def finish() -> None:
        for card, labels in zip(changed.cards, work.results(), strict=True):
            if isinstance(labels, Failure):
                _log.error("The %s %d could not be labelled: %s", group, card.id, labels.reason)
            else:
                card.labels = labels

    return finish


def _spread(seats: list[Seat], most: int) -> list[Seat]:
    """At most so many, evenly from the first to the last."""
    if len(seats) <= most:
        return seats
    return [seats[step * (len(seats) - 1) // (most - 1)] for step in range(most)]


def _describe(
    subjects: list[Subject], collection: Collection, thesaurus: bytes | None, words: int
) -> list[Labels]:
    return describe(subjects, collection, _thesaurus(thesaurus), words)


@lru_cache(maxsize=1)
def _thesaurus(stored: bytes | None) -> Thesaurus:
    return Thesaurus.from_bytes(stored) if stored else default_thesaurus()
