"""One batch in the making: what its stages read, and the change that they add to."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from tidings.model.analysis import Analysis
from tidings.model.change import Change
from tidings.store import counters
from tidings.store.database import Connection, Database
from tidings.store.generation import Generation
from tidings.store.tables.base import Group
from tidings.store.window import load_analyses


@dataclass
class Batch:
    database: Database
    snapshot: Connection
    generation: Generation
    change: Change
    analyses: dict[int, Analysis]  # outlives the batch, so that a window is read only once

    def need_analyses(self, story_ids: Iterable[int]) -> None:
        if missing := set(story_ids) - self.analyses.keys():
            self.analyses.update(load_analyses(self.snapshot, self.generation, missing))

    def lasting_ids(self, group: Group, ids: Iterable[int | None]) -> dict[int, int]:
        """A new id for each negative one."""
        new = sorted({each for each in ids if each is not None and each < 0}, reverse=True)
        if not new:
            return {}
        with self.database.write() as connection:
            return dict(zip(new, counters.take(connection, group, len(new)), strict=True))


def days_around(days: Collection[int], reach: int) -> set[int]:
    return {near for day in set(days) for near in range(day - reach, day + reach + 1)}
