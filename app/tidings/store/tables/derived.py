"""Derived data: all of it can be computed again from the rest."""

from sqlalchemy import JSON, Boolean, Column, Double, Index, Integer, LargeBinary, Table, Text, text

from tidings.store.tables.base import (
    Group,
    Hash,
    Moment,
    audience_columns,
    derived_table,
    group_id,
)


def _story_id() -> Column[int]:
    return Column("story_id", Integer, primary_key=True, autoincrement=False)


# Stories that wait for disclosure. An undated story's `window_day` is the day it arrived.
pending = derived_table(
    "pending",
    _story_id(),
    Column("window_day", Integer, nullable=False),
    Column("published", Moment, nullable=False),
    Column("job_id", Integer, index=True),
    Column("queued", Moment, nullable=False),
    Index(None, "window_day", "published", "story_id"),
)

analyses = derived_table(
    "analyses",
    _story_id(),
    Column("analysis", LargeBinary, nullable=False),  # model.analysis.Analysis as MessagePack
)

# One narrow row per placed story, with all that counting and filtering need.
placements = derived_table(
    "placements",
    _story_id(),
    group_id("dossier_id", "dossier", nullable=False),
    Column("day", Integer),  # NULL when undated
    Column("window_day", Integer, nullable=False, index=True),
    Column("published", Moment, nullable=False),
    Column("source_id", Integer, nullable=False),
    Column("private", Boolean, nullable=False),
    Column("medium", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("copy_of", Integer),
    Column("confidence", Double, nullable=False),
    Index(None, "dossier_id", "day", "private", "copy_of", "source_id", "medium"),
    Index(None, "day", "dossier_id", "private", "copy_of", "source_id"),
)

day_counts = derived_table(
    "day_counts",
    Column("day", Integer, primary_key=True, autoincrement=False),
    Column("private", Boolean, primary_key=True),
    Column("stories", Integer, nullable=False),
    sqlite_with_rowid=False,
)

evidence = derived_table(
    "evidence",
    _story_id(),
    Column("evidence", LargeBinary, nullable=False),
)

dossiers = derived_table(
    "dossiers",
    group_id("id", "dossier", primary_key=True),
    group_id("storyline_id", "storyline", index=True),
    Column("first_window_day", Integer, nullable=False),
    Column("last_window_day", Integer, nullable=False, index=True),
    Column("size", Integer, nullable=False),
    Column("related", JSON, nullable=False),  # dossier ids, closest first; some may redirect
    Column("outline", LargeBinary, nullable=False),
)

# Dossiers and storylines whose labels the worker has yet to refresh.
stale = derived_table(
    "stale",
    Column("kind", Text, primary_key=True),
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("correction", Integer, nullable=False),  # that counter, when it was last changed
)

# Days whose bursts the worker has yet to refresh.
stale_days = derived_table(
    "stale_days",
    Column("day", Integer, primary_key=True, autoincrement=False),
    Column("correction", Integer, nullable=False),
)


def _cards(group: Group) -> Table:
    """What a page shows of a dossier or storyline, as one audience may see it."""
    return derived_table(
        f"{group}_cards",
        group_id("id", group, primary_key=True),
        *audience_columns(),
        Column("first_day", Integer),  # NULL if every story is undated
        Column("last_day", Integer),
        Column("first", Moment, nullable=False),
        Column("last", Moment, nullable=False),
        Column("size", Integer, nullable=False),
        Column("reports", Integer, nullable=False),  # stories that are not copies
        Column("sources", Integer, nullable=False),
        Column("headline", Text, nullable=False),  # an analyst's, if there is one
        Column("keywords", Text, nullable=False),  # case-folded, each between line breaks
        # model.labels.Labels as MessagePack; NULL between a correction and the worker's next turn
        Column("labels", LargeBinary),
        Index(None, "last_day", "first_day", "reports", "for_members", "for_visitors", "id"),
    )


dossier_cards = _cards("dossier")
storyline_cards = _cards("storyline")
CARD_TABLES: dict[Group, Table] = {"dossier": dossier_cards, "storyline": storyline_cards}

# What lets the worker bring a storyline's card up to date without reading all its stories. A
# storyline that has none is read whole, as after a correction.
storyline_tallies = derived_table(
    "storyline_tallies",
    group_id("id", "storyline", primary_key=True),
    *audience_columns(),
    Column("tally", LargeBinary, nullable=False),  # a Tally, and the stories behind the labels
)

# A row for each assigned topic and for each topic above it.
dossier_topics = derived_table(
    "dossier_topics",
    group_id("dossier_id", "dossier", primary_key=True),
    Column("topic", Text, primary_key=True),  # the path's labels, joined by TOPIC_SEPARATOR
    *audience_columns(),
    Index(None, "topic", "for_visitors"),
    sqlite_with_rowid=False,
)
TOPIC_SEPARATOR = " > "

COMMON_NAME = 100  # stories; an index of all names by their count would slow every batch
IS_COMMON_NAME = text(f"stories >= {COMMON_NAME}")

names = derived_table(
    "names",
    Column("id", Hash, primary_key=True, autoincrement=False),  # store.names.name_id(key)
    Column("key", Text, nullable=False, index=True),  # query.words.name_key(text)
    Column("text", Text, nullable=False),
    Column("type", Text, nullable=False),
    Column("stories", Integer, nullable=False),
    Column("public_stories", Integer, nullable=False),
    Index(None, "stories", sqlite_where=IS_COMMON_NAME, postgresql_where=IS_COMMON_NAME),
)

mentions = derived_table(
    "mentions",
    _story_id(),
    Column("name_id", Hash, primary_key=True, autoincrement=False),
    Column("day", Integer),
    Column("private", Boolean, nullable=False),
    Index(None, "name_id", "day", "private", "story_id"),
    sqlite_with_rowid=False,
)

# What spaCy said of spellings that the rules were unsure about.
verdicts = derived_table(
    "verdicts",
    Column("spelling", Text, primary_key=True),
    Column("verdict", Text, nullable=False),
    sqlite_with_rowid=False,
)
