"""Feeds and watched folders: their schedule and health, and what is yet to be fetched for them."""

from sqlalchemy import Boolean, Column, ForeignKey, Index, Integer, LargeBinary, Table, Text

from tidings.store.tables.base import Hash, Moment, metadata

live_inputs = Table(
    "live_inputs",
    metadata,
    Column("input_id", ForeignKey("inputs.id", ondelete="CASCADE"), primary_key=True),
    Column("server", Text, nullable=False),
    Column("site", Text),
    Column("moved_from", Text),  # so that an old list does not add it again
    Column("paused", Boolean, nullable=False, default=False),
    Column("minutes", Integer, nullable=False),
    Column("follows_links", Boolean, nullable=False, default=True),
    Column("next_poll", Moment, nullable=False, index=True),
    Column("last_poll", Moment),
    Column("last_success", Moment),
    Column("last_news", Moment),
    Column("failures", Integer, nullable=False, default=0),
    Column("error", Text, nullable=False, default=""),
    Column("throttled", Boolean, nullable=False, default=False),  # the last answer was 429
    Column("etag", Text),
    Column("modified", Text),
    Column("digest", Hash),
)

# Hashes of the items or files that have been dealt with, and of files that are still changing.
live_memories = Table(
    "live_memories",
    metadata,
    Column("input_id", ForeignKey("inputs.id", ondelete="CASCADE"), primary_key=True),
    Column("name", Text, primary_key=True),
    Column("hashes", LargeBinary, nullable=False),
)

fetches = Table(
    "fetches",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("input_id", ForeignKey("inputs.id", ondelete="CASCADE"), nullable=False),
    Column("key", Hash, nullable=False),  # the story's
    Column("kind", Text, nullable=False),
    Column("server", Text, nullable=False),
    Column("due", Moment, nullable=False),
    Column("attempts", Integer, nullable=False, default=0),
    Column("patience", Moment, index=True),  # when its teaser is stored, if it has not been yet
    Column("teaser_stored", Boolean, nullable=False, default=False),
    Column("link", LargeBinary, nullable=False),
    Index(None, "kind", "due", "server"),
    Index(None, "input_id", "key"),
    sqlite_autoincrement=True,
)

# What `rejects` is to a job: routine polls have none.
feed_problems = Table(
    "feed_problems",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("input_id", ForeignKey("inputs.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("at", Moment, nullable=False),
    Column("origin", Text, nullable=False),
    Column("place", Text, nullable=False),
    Column("reason", Text, nullable=False),
)
