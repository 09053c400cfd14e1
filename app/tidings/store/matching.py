"""Telling new stories from known and edited ones."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Literal

from msgspec import Struct
from sqlalchemy import Connection, select

from tidings.model.story import Story
from tidings.model.story_identity import content, identity, is_edit
from tidings.store.bulk import among
from tidings.store.codec import hash64
from tidings.store.tables.received import (
    deleted_stories,
    input_stories,
    is_current_version,
    stories,
    versions,
)

# A key that thousands of rows share, such as a site's home page, must not cost their square.
_COMPARED_PER_KEY = 5


class Match(Struct, gc=False):
    story: Story
    key: int
    digest: int
    outcome: Literal["new", "known", "edit", "deleted"] = "new"
    story_id: int = 0
    version: int = 1


def fingerprint(story: Story) -> Match:
    digest = hash64(content(story))
    return Match(story, hash64(*identity(story, digest)), digest)


def match_stories(connection: Connection, matches: Sequence[Match], next_id: int) -> None:
    """Fill in the outcome and id of each, numbering new stories from `next_id`."""
    keys = [match.key for match in matches]
    gone = select(deleted_stories).where(among(connection, deleted_stories.c.key, keys))
    deleted = {(key, digest) for key, digest in connection.execute(gone)}
    stored = connection.execute(
        select(stories.c.key, versions.c.digest, stories.c.id, stories.c.version)
        .join(versions)
        .where(among(connection, stories.c.key, keys))
        .order_by(stories.c.id)
    )
    seen: dict[tuple[int, int], int] = {}
    under_key: dict[int, dict[int, int]] = defaultdict(dict)
    for key, digest, story_id, version in stored:
        seen[key, digest] = story_id
        under_key[key][story_id] = version
    latest: dict[int, Story] = {}

    def edited_by(match: Match) -> int | None:
        for story_id, _ in zip(reversed(under_key[match.key]), range(_COMPARED_PER_KEY)):  # noqa: B905
            if story_id not in latest:
                latest[story_id] = _current(connection, story_id)
            if is_edit(latest[story_id], match.story):
                return story_id
        return None

    for match in matches:
        if (match.key, match.digest) in seen:
            match.outcome, match.story_id = "known", seen[match.key, match.digest]
            continue
        if (match.key, match.digest) in deleted:
            match.outcome = "deleted"
            continue
        if match.key in under_key and (edited := edited_by(match)):
            match.outcome, match.story_id = "edit", edited
            match.version = under_key[match.key][edited] + 1
        else:
            match.story_id, next_id = next_id, next_id + 1
        seen[match.key, match.digest] = match.story_id
        under_key[match.key][match.story_id] = match.version
        latest[match.story_id] = match.story


def match_by_content(
    connection: Connection, input_id: int, matches: Sequence[Match], taken: Collection[int]
) -> None:
    """Recognise an input's own stories after a corrected source or date has changed their keys."""
    own = connection.execute(
        select(versions.c.digest, stories.c.key, stories.c.id)
        .select_from(versions.join(stories).join(input_stories))
        .where(among(connection, versions.c.digest, [match.digest for match in matches]))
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


def _current(connection: Connection, story_id: int) -> Story:
    columns = versions.c.title, versions.c.text, *stories.c["url", "origin", "published"]
    query = select(*columns).where(is_current_version, stories.c.id == story_id)
    return Story(**connection.execute(query).mappings().one())
