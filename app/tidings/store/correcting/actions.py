"""Merging, splitting, moving and renaming.

A correction pins the stories of the dossiers that it touches, as they then stand. Clustering leaves
pinned stories alone and never merges two dossiers that have any, so it holds through a rebuild.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from copy import copy

from msgspec.structs import astuple
from sqlalchemy import Connection, select

from tidings.model.errors import InputError, NotFoundError
from tidings.store import counters
from tidings.store.bulk import among
from tidings.store.correcting.arrangement import Arrangement, arrange, read_arrangement
from tidings.store.correcting.history import Kind, record
from tidings.store.generation import LIVE
from tidings.store.redirects import follow
from tidings.store.seats import storylines_of
from tidings.store.tables.derived import placements

LONGEST_HEADLINE = 200


class Corrector:
    """One analyst's corrections to one dossier."""

    def __init__(self, connection: Connection, account_id: int | None, dossier_id: int) -> None:
        self._connection, self._account_id = connection, account_id
        self.dossier_id = self._existing(dossier_id)

    def merge_into(self, other_id: int) -> int:
        """Returns the dossier that now holds both."""
        other_id = self._other(other_id)
        with self._correcting("merge", other_id) as wanted:
            self._move(wanted, wanted.members(self.dossier_id), other_id)
            if self.dossier_id in wanted.headlines:
                wanted.headlines.setdefault(other_id, wanted.headlines[self.dossier_id])
            line = wanted.storyline_of[self.dossier_id]
            chosen = wanted.storyline_pins & {self.dossier_id, other_id} == {self.dossier_id}
            if chosen or (
                other_id not in wanted.storyline_pins and not wanted.storyline_of[other_id]
            ):
                wanted.storyline_of[other_id] = line
                wanted.storyline_pins |= {other_id} if chosen else set()
        return other_id

    def split(self, story_ids: Collection[int]) -> int:
        """The stories form one new dossier, whose id is returned."""
        new_id = counters.take(self._connection, "dossier")[0]
        with self._correcting("split", new_id) as wanted:
            self._move(wanted, self._with_copies(wanted, story_ids, leave_some=True), new_id)
        return new_id

    def take_out(self, story_ids: Collection[int]) -> None:
        """Each story gets a dossier of its own."""
        with self._correcting("take out") as wanted:
            self._with_copies(wanted, story_ids, leave_some=True)
            new_ids = counters.take(self._connection, "dossier", len(story_ids))
            for story_id, new_id in zip(sorted(story_ids), new_ids, strict=True):
                if wanted.dossier_of[story_id] == self.dossier_id:
                    self._move(wanted, self._with_copies(wanted, [story_id]), new_id)

    def move(self, story_ids: Collection[int], other_id: int) -> None:
        other_id = self._other(other_id)
        with self._correcting("move", other_id) as wanted:
            self._move(wanted, self._with_copies(wanted, story_ids), other_id)

    def rename(self, headline: str) -> None:
        """An empty headline gives the choice back to the worker."""
        headline = " ".join(headline.replace("\0", "").split())
        if len(headline) > LONGEST_HEADLINE:
            raise InputError(f"A headline has at most {LONGEST_HEADLINE} characters.")
        with self._correcting("rename") as wanted:
            wanted.headlines.pop(self.dossier_id, None)
            wanted.headlines |= {self.dossier_id: headline} if headline else {}

    def join_storyline_of(self, other_id: int) -> None:
        """If the other dossier has no storyline, the two begin one."""
        other_id = self._other(other_id)
        with self._correcting("join storyline", other_id) as wanted:
            line = wanted.storyline_of[other_id] or counters.take(self._connection, "storyline")[0]
            wanted.storyline_of |= {self.dossier_id: line, other_id: line}
            wanted.storyline_pins |= {self.dossier_id, other_id}

    def leave_storyline(self) -> None:
        with self._correcting("leave storyline") as wanted:
            if wanted.storyline_of[self.dossier_id] is None:
                raise InputError("This dossier is in no storyline.")
            wanted.storyline_of[self.dossier_id] = None
            wanted.storyline_pins.add(self.dossier_id)

    @contextmanager
    def _correcting(self, kind: Kind, other_id: int | None = None) -> Iterator[Arrangement]:
        before = read_arrangement(self._connection, {self.dossier_id, other_id or 0} - {0})
        wanted = Arrangement(*map(copy, astuple(before)))
        wanted.pins = dict.fromkeys(before.dossier_of, False) | before.pins
        yield wanted
        record(self._connection, self._account_id, kind, self.dossier_id, other_id, before, wanted)
        arrange(self._connection, before, wanted)

    def _move(self, wanted: Arrangement, story_ids: Collection[int], dossier_id: int) -> None:
        wanted.dossier_of |= dict.fromkeys(story_ids, dossier_id)
        wanted.pins |= dict.fromkeys(story_ids, True)

    def _with_copies(
        self, wanted: Arrangement, story_ids: Collection[int], leave_some: bool = False
    ) -> set[int]:
        members = set(wanted.members(self.dossier_id))
        if not story_ids:
            raise InputError("Tick at least one story first.")
        if not members.issuperset(story_ids):
            raise InputError("A ticked story is no longer in this dossier. Reload the page.")
        copies = select(placements.c.story_id).where(
            placements.c.dossier_id == self.dossier_id,
            among(self._connection, placements.c.copy_of, story_ids),
        )
        chosen = members & {*story_ids, *self._connection.scalars(copies)}
        if leave_some and chosen == members:
            raise InputError("That would leave this dossier empty: let at least one story stay.")
        return chosen

    def _existing(self, dossier_id: int) -> int:
        present = follow(self._connection, "dossier", dossier_id)
        if present not in storylines_of(self._connection, LIVE, [present]):
            raise NotFoundError(f"There is no dossier {dossier_id}.")
        return present

    def _other(self, dossier_id: int) -> int:
        if (other_id := self._existing(dossier_id)) == self.dossier_id:
            raise InputError("That is this same dossier. Choose another.")
        return other_id
