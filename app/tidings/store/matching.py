"""Telling new stories from known and edited ones."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from heapq import nsmallest
from itertools import islice
from typing import Literal

from msgspec import Struct
from sqlalchemy import Connection, bindparam, select

from tidings.model.story import Story
from tidings.model.story_identity import content, identity, is_edit, kinship
from tidings.store.bulk import among, replace_rows
from tidings.store.codec import hash64
from tidings.store.deleted import deleted_under, is_edit_of_deleted
from tidings.store.tables.received import (
    deleted_stories,
    input_stories,
    is_current_version,
    stories,
    versions,
)

# A key that thousands of rows share, such as a site's home page, must not cost their square.
_COMPARED_PER_KEY = 5
_CURRENT = select(
    *versions.c["title", "text"], *stories.c["external_id", "url", "origin", "published"]
).where(is_current_version, stories.c.id == bindparam("story"))


class Match(Struct, gc=False):
    story: Story
    key: int
    digest: int
    outcome: Literal["new", "known", "edit", "deleted"] = "new"
    story_id: int = 0
    version: int = 1


def fingerprint(story: Story) -> Match:
    words = content(story)
    digest = hash64(words) if story.start is None else hash64(words, str(story.start))
    return Match(story, hash64(*identity(story, digest)), digest)


def match_stories(connection: Connection, matches: Sequence[Match], next_id: int) -> list[int]:
    """Fill in the outcome and id of each, numbering new stories from `next_id`.

    A show comes whole. Returns its stored segments whose words have gone into other segments.
    """
    deleted = deleted_under(connection, [match.key for match in matches])
    stored = _Stored(connection, matches)
    for match in matches:
        if (match.key, match.digest) in stored.seen:
            match.outcome, match.story_id = "known", stored.seen[match.key, match.digest]
            continue
        if match.digest in deleted.get(match.key, ()):
            match.outcome = "deleted"
            continue
        if match.key in stored.under_key and (edited := stored.edited_by(match)):
            match.outcome, match.story_id = "edit", edited
            match.version = stored.under_key[match.key][edited] + 1
        elif match.key in deleted and is_edit_of_deleted(match.story, deleted[match.key]):
            match.outcome = "deleted"
            continue
        else:
            match.story_id, next_id = next_id, next_id + 1
        stored.add(match)
    return stored.absorbed(matches)


class _Stored:
    """The stories that have the keys of a batch, and then those of the batch itself."""

    def __init__(self, connection: Connection, matches: Sequence[Match]) -> None:
        self._connection = connection
        self.seen: dict[tuple[int, int], int] = {}  # by key and digest
        self.under_key: dict[int, dict[int, int]] = defaultdict(dict)  # story -> its version
        self._unclaimed: dict[int, dict[int, float]] = defaultdict(dict)  # segment -> its start
        self._latest: dict[int, Story] = {}
        keyed = among(connection, stories.c.key, [match.key for match in matches])
        known = select(*stories.c["id", "key", "version", "start"]).where(keyed)
        key_of = {}
        for story_id, key, version, start in sorted(map(tuple, connection.execute(known).all())):
            key_of[story_id] = key
            self.under_key[key][story_id] = version
            if start is not None:
                self._unclaimed[key][story_id] = start
        own = among(connection, versions.c.story_id, key_of)
        digests = connection.execute(select(*versions.c["story_id", "digest"]).where(own))
        for story_id, digest in sorted(map(tuple, digests.all())):
            self.seen[key_of[story_id], digest] = story_id
        for match in matches:
            if match.key in self._unclaimed:
                self._unclaimed[match.key].pop(self.seen.get((match.key, match.digest), 0), None)

    def add(self, match: Match) -> None:
        self.seen[match.key, match.digest] = match.story_id
        self.under_key[match.key][match.story_id] = match.version
        self._latest[match.story_id] = match.story

    def edited_by(self, match: Match) -> int | None:
        story = match.story
        if story.start is None:
            newest = islice(reversed(self.under_key[match.key]), _COMPARED_PER_KEY)
            return next((each for each in newest if is_edit(self._story(each), story)), None)
        free = self._unclaimed[match.key]
        shared = {each: kinship(self._story(each), story) for each in _nearest(free, story.start)}
        if not any(shared.values()):
            return None
        closest = max(shared, key=shared.__getitem__)
        del free[closest]
        return closest

    def absorbed(self, matches: Sequence[Match]) -> list[int]:
        fresh: dict[int, dict[int, float]] = defaultdict(dict)
        for match in matches:
            if match.story.start is not None and match.outcome in ("new", "edit"):
                fresh[match.key][match.story_id] = match.story.start
        return [
            old
            for key, starts in fresh.items()
            for old, start in self._unclaimed[key].items()
            if any(kinship(self._story(old), self._story(new)) for new in _nearest(starts, start))
        ]

    def _story(self, story_id: int) -> Story:
        if story_id not in self._latest:
            row = self._connection.execute(_CURRENT, {"story": story_id}).mappings().one()
            self._latest[story_id] = Story(**row)
        return self._latest[story_id]


def _nearest(starts: Mapping[int, float], start: float) -> list[int]:
    return nsmallest(_COMPARED_PER_KEY, starts, key=lambda each: abs(starts[each] - start))


def match_by_content(
    connection: Connection, input_id: int, matches: Sequence[Match], taken: Collection[int]
) -> None:
    """Recognise an input's own stories after a corrected source or date has changed their keys."""
    digests = [match.digest for match in matches]
    own = connection.execute(
        select(versions.c.digest, stories.c.key, stories.c.id)
        .select_from(versions.join(stories).join(input_stories))
        .where(among(connection, versions.c.digest, digests))
        .where(input_stories.c.input_id == input_id)
        .order_by(stories.c.id.desc())
    ).all()
    settled = {(key, digest) for digest, key, _ in own} & {(m.key, m.digest) for m in matches}
    free: dict[int, list[int]] = defaultdict(list)
    for digest, key, story_id in own:
        if (key, digest) not in settled and story_id not in taken:
            free[digest].append(story_id)
    for match in matches:
        if (match.key, match.digest) not in settled and free[match.digest]:
            settled.add((match.key, match.digest))
            rekey = stories.update().where(stories.c.id == free[match.digest].pop())
            connection.execute(rekey.values(key=match.key))
    gone = deleted_stories.c.digest
    deleted = set(connection.scalars(select(gone).where(among(connection, gone, digests))))
    unsettled = {(m.key, m.digest) for m in matches if m.digest in deleted} - settled
    replace_rows(connection, deleted_stories, unsettled)
