"""The last stage of disclosure: count the changed days, and find the bursts around them again."""

from collections.abc import Iterator, Sequence
from functools import partial

from tidings.bursts.detection import find_bursts
from tidings.bursts.features import Counted, day_features
from tidings.bursts.periods import affected_periods, needed_days
from tidings.model.bursts import DayFeatures, FoundBurst
from tidings.store import burst_writing, window
from tidings.store.audience import Audience
from tidings.store.bulk import prefer_indexes
from tidings.store.burst_writing import DayStory
from tidings.store.database import Database
from tidings.store.generation import Generation

_DAYS_PER_COMMIT = 30


def refresh_bursts(database: Database, generation: Generation, days: Sequence[int]) -> None:
    """Safe to repeat. Only the changed days' stories are read; the rest comes from daily counts."""
    for start in range(0, len(days), _DAYS_PER_COMMIT):
        with database.read() as snapshot:
            prefer_indexes(snapshot)
            counted = [
                _count(day, burst_writing.load_day(snapshot, generation, day))
                for day in days[start : start + _DAYS_PER_COMMIT]
            ]
        with database.write() as connection:
            burst_writing.save_days(connection, generation, counted)

    shared: dict[tuple[int, int], list[FoundBurst]] = {}
    audiences: tuple[Audience, ...] = ("members", "visitors")
    for audience in audiences:
        for period, found in _find(database, generation, audience, days, shared):
            with database.write() as connection:
                burst_writing.replace_bursts(connection, generation, audience, period, found)


def _count(day: int, stories: Sequence[DayStory]) -> tuple[DayFeatures, DayFeatures]:
    """For members, and for visitors, to whom one public copy of a private story is a report."""
    of_members: list[Counted] = []
    of_visitors: dict[int, Counted] = {}
    for story in stories:
        makers = f"{story.source_name},{story.author or ''}"
        counted = Counted(story.id, story.source, story.analysis, makers)
        if story.original_is_private is None:
            of_members.append(counted)
        if not story.private and story.original_is_private is not False:
            of_visitors.setdefault(story.copy_of or story.id, counted)
    features = day_features(day, of_members)
    if of_members == list(of_visitors.values()):
        return features, features
    return features, day_features(day, of_visitors.values())


def _find(
    database: Database,
    generation: Generation,
    audience: Audience,
    days: Sequence[int],
    shared: dict[tuple[int, int], list[FoundBurst]],
) -> Iterator[tuple[tuple[int, int], list[FoundBurst]]]:
    """`shared` keeps the bursts of periods that both audiences see alike."""
    with database.read() as snapshot:
        with_news = burst_writing.days_with_news(snapshot, generation, audience)
    for period in affected_periods(days, with_news):
        needed = needed_days(period, with_news)
        with database.read() as snapshot:
            found = shared.get(period)
            if found is None:
                prefer_indexes(snapshot)
                news = burst_writing.load_days(snapshot, generation, audience, *needed)
                found = find_bursts(
                    news, *period, partial(window.load_analyses, snapshot, generation)
                )
                if not burst_writing.has_private_days(snapshot, generation, *needed):
                    shared[period] = found
        yield period, found
