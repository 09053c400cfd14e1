"""The last stage of disclosure: count the changed days, and find the bursts around them again."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import partial

from tidings.bursts.detection import find_bursts
from tidings.bursts.periods import affected_periods, needed_days
from tidings.model.bursts import FoundBurst
from tidings.model.errors import StoreError
from tidings.store import burst_writing, window
from tidings.store.audience import Audience
from tidings.store.bulk import prefer_indexes
from tidings.store.database import Database
from tidings.store.generation import Generation
from tidings.worker.day_counting import Day, count_days
from tidings.worker.executor import Failure, Pool
from tidings.worker.parcels import Parcel

_DAYS_PER_COMMIT = 30


def refresh_bursts(
    database: Database, pool: Pool, generation: Generation, days: Sequence[int]
) -> None:
    """Safe to repeat. Only the changed days' stories are read; the rest comes from daily counts."""
    for start in range(0, len(days), _DAYS_PER_COMMIT):
        _count_days(database, pool, generation, days[start : start + _DAYS_PER_COMMIT])

    shared: dict[tuple[int, int], list[FoundBurst]] = {}
    audiences: tuple[Audience, ...] = ("members", "visitors")
    for audience in audiences:
        for period, found in _find(database, generation, audience, days, shared):
            with database.write() as connection:
                burst_writing.replace_bursts(connection, generation, audience, period, found)


def _count_days(
    database: Database, pool: Pool, generation: Generation, days: Sequence[int]
) -> None:
    with database.read() as snapshot:
        prefer_indexes(snapshot)
        loaded = ((day, burst_writing.load_day(snapshot, generation, day)) for day in days)
        work = pool.map(count_days, (Parcel([day], Day) for day in loaded))
    counted = []
    for day, result in zip(days, work.results(), strict=True):
        if isinstance(result, Failure):
            raise StoreError(
                f"The stories of {date.fromordinal(day)} could not be counted: {result.reason}"
            )
        counted.append(result)
    with database.write() as connection:
        burst_writing.save_days(connection, generation, counted)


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
