"""Stories deleted for good, which are known again by hashes alone, edited or not."""

from collections import defaultdict
from collections.abc import Collection
from heapq import nsmallest

from sqlalchemy import Connection, select

from tidings.model.story import Story
from tidings.model.story_identity import EDIT_OVERLAP, edition_marks, word_runs
from tidings.store.bulk import among, replace_rows
from tidings.store.codec import hash64
from tidings.store.tables.received import deleted_stories, stories, versions

_SAMPLED_RUNS = 16  # enough to tell an edit from other news, and far too few to restore a text
_RUN_WORDS = 4  # unrelated stories share pairs of words, but hardly ever runs of this length


def remember_deleted(connection: Connection, story_ids: Collection[int]) -> None:
    """Under each story's key: the digest, the marks and a sample of the words of each version."""
    fields = *versions.c["title", "text"], *stories.c["external_id", "url", "published", "start"]
    query = select(stories.c.key, versions.c.digest, *fields).join_from(stories, versions)
    rows = []
    for key, digest, *values in connection.execute(
        query.where(among(connection, stories.c.id, story_ids))
    ):
        story = Story(**{field.name: value for field, value in zip(fields, values, strict=True)})
        hashes = digest, *_marks(story), *nsmallest(_SAMPLED_RUNS, _runs(story))
        rows += [(key, each) for each in hashes]
    replace_rows(connection, deleted_stories, rows)


def deleted_under(connection: Connection, keys: Collection[int]) -> dict[int, set[int]]:
    """The hashes that are remembered, for those keys that have any."""
    hashes = defaultdict(set)
    gone = select(deleted_stories).where(among(connection, deleted_stories.c.key, keys))
    for key, each in connection.execute(gone):
        hashes[key].add(each)
    return dict(hashes)


def is_edit_of_deleted(story: Story, hashes: set[int]) -> bool:
    runs = _runs(story)
    is_akin = len(runs & hashes) > EDIT_OVERLAP * min(len(runs), _SAMPLED_RUNS)
    return is_akin or not hashes.isdisjoint(_marks(story))


def _marks(story: Story) -> set[int]:
    return {hash64(*mark) for mark in edition_marks(story)}


def _runs(story: Story) -> set[int]:
    return {hash64(*run) for run in word_runs(story, _RUN_WORDS)}
