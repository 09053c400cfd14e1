"""Received data, which analysis never alters."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    true,
)

from tidings.store.tables.base import Hash, Moment, metadata

sources = Table(
    "sources",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("kind", Text),
    Column("country", Text),
)

# Every way in which inputs have written a source, case-folded. Merging sources repoints these.
source_spellings = Table(
    "source_spellings",
    metadata,
    Column("spelling", Text, primary_key=True),
    Column("source_id", ForeignKey("sources.id"), nullable=False),
)

inputs = Table(
    "inputs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("location", Text, nullable=False),
    Column("options", JSON, nullable=False),
    Column("private", Boolean),  # NULL leaves it to the format: mail and licensed exports are
    Column("created", Moment, nullable=False),
    Column("last_read", Moment),
    sqlite_autoincrement=True,
)

input_tags = Table(
    "input_tags",
    metadata,
    Column("tag", Text, primary_key=True),
    Column("input_id", ForeignKey("inputs.id", ondelete="CASCADE"), primary_key=True),
)

stories = Table(
    "stories",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("key", Hash, nullable=False, index=True),
    Column("source_id", ForeignKey("sources.id"), nullable=False, index=True),
    Column("published", Moment, nullable=False),  # the arrival time of an undated story
    Column("day", Integer, index=True),  # NULL when undated
    Column("day_only", Boolean, nullable=False),
    Column("private", Boolean, nullable=False),
    Column("medium", Text, nullable=False),
    Column("version", Integer, nullable=False),  # the current one
    Column("excluded", Text),
    Column("received", Moment, nullable=False),
    Column("external_id", Text),
    Column("url", Text),
    Column("author", Text),
    Column("section", Text),
    Column("origin", Text, nullable=False),
    Column("recording", Text),  # a name inside the media folder
    Column("start", Double),
    Column("end", Double),
)
_is_private = stories.c.private == true()
Index("ix_stories_private", stories.c.id, sqlite_where=_is_private, postgresql_where=_is_private)

versions = Table(
    "versions",
    metadata,
    Column("story_id", ForeignKey("stories.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),  # from 1
    Column("digest", Hash, nullable=False, index=True),
    Column("received", Moment, nullable=False),
    Column("title", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("extras", LargeBinary),  # model.story_extras.Extras as JSON, if there are any
)

is_current_version = (versions.c.story_id == stories.c.id) & (
    versions.c.number == stories.c.version
)

story_tags = Table(
    "story_tags",
    metadata,
    Column("story_id", ForeignKey("stories.id", ondelete="CASCADE"), primary_key=True),
    Column("tag", Text, primary_key=True),  # case-folded; the version keeps it as written
    Index(None, "tag", "story_id"),
    sqlite_with_rowid=False,
)

input_stories = Table(
    "input_stories",
    metadata,
    Column("story_id", ForeignKey("stories.id", ondelete="CASCADE"), primary_key=True),
    Column("input_id", ForeignKey("inputs.id", ondelete="CASCADE"), primary_key=True),
    Column(
        "private", Boolean, nullable=False
    ),  # by its format, which counts if the input is silent
    Index(None, "input_id", "story_id"),
    sqlite_with_rowid=False,
)

# Stories deleted for good, so that reading their input again does not bring them back.
deleted_stories = Table(
    "deleted_stories",
    metadata,
    Column("key", Hash, primary_key=True, autoincrement=False),
    Column("digest", Hash, primary_key=True, autoincrement=False),
)
