"""Alerts and channels (human data), and what has been told (identity data)."""

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Index, Integer, Table, Text

from tidings.store.tables.base import Moment, metadata

channels = Table(
    "channels",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("account_id", ForeignKey("accounts.id"), nullable=False, index=True),
    Column("address", Text, nullable=False),  # holds secrets
    Column("label", Text, nullable=False),
    Column("site", Text, nullable=False),  # where its owner reaches Tidings, for links
    Column("for_trouble", Boolean, nullable=False),
    Column("last_sent", Moment),
    Column("error", Text, nullable=False, default=""),
    sqlite_autoincrement=True,
)

alerts = Table(
    "alerts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("account_id", ForeignKey("accounts.id"), nullable=False, index=True),
    Column("watch_id", ForeignKey("watches.id", ondelete="CASCADE"), unique=True),
    Column("query", Text, nullable=False),  # empty for a watch
    Column("name", Text, nullable=False),
    Column("on_match", Boolean, nullable=False),
    Column("on_burst", Boolean, nullable=False),
    Column("min_sources", Integer, nullable=False),
    Column("digest_hour", Integer),
    Column("channel_id", ForeignKey("channels.id", ondelete="SET NULL")),
    Column("paused", Boolean, nullable=False),
    Column("arrival", BigInteger, nullable=False),  # that counter, when the alert began
    Column("created", Moment, nullable=False),
    Column("next_digest", Moment),
    sqlite_autoincrement=True,
)

# What was told is kept by story, so that no merge or rebuild of dossiers makes it news again.
alert_matches = Table(
    "alert_matches",
    metadata,
    Column("story_id", ForeignKey("stories.id", ondelete="CASCADE"), primary_key=True),
    Column("alert_id", ForeignKey("alerts.id", ondelete="CASCADE"), primary_key=True),
    Column("matched", Moment, nullable=False, index=True),
    Column("told", Moment),
    Column("in_burst", Boolean, nullable=False),  # one that has been told
    Index(None, "alert_id", "told"),
    sqlite_with_rowid=False,
)

notices = Table(
    "notices",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("account_id", ForeignKey("accounts.id"), nullable=False),
    # The story that the headline quotes: deleting it deletes the quotation.
    Column("story_id", ForeignKey("stories.id", ondelete="CASCADE"), index=True),
    Column("kind", Text, nullable=False),
    Column("headline", Text, nullable=False),
    Column("detail", Text, nullable=False),
    Column("path", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("at", Moment, nullable=False),
    Column("read", Boolean, nullable=False),
    Index(None, "account_id", "read", "id"),
    sqlite_autoincrement=True,
)

# Messages that have yet to reach their channel.
outbox = Table(
    "outbox",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("channel_id", ForeignKey("channels.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("title", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("is_test", Boolean, nullable=False),
    Column("attempts", Integer, nullable=False, default=0),
    Column("due", Moment, nullable=False),
    sqlite_autoincrement=True,
)
