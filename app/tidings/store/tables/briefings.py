"""Briefings, which are human data. Nothing here points at a story, so no deletion reaches it."""

from sqlalchemy import Column, ForeignKey, Integer, LargeBinary, Table, Text

from tidings.store.tables.base import Moment, metadata

briefings = Table(
    "briefings",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("account_id", ForeignKey("accounts.id"), nullable=False),
    Column("previous_id", ForeignKey("briefings.id", ondelete="SET NULL")),
    Column("title", Text, nullable=False),
    Column("lead", Text, nullable=False),
    Column("first_day", Integer, nullable=False),
    Column("last_day", Integer, nullable=False),
    Column("picks", LargeBinary, nullable=False),  # model.briefings.Pick, in order, as JSON
    Column("edited", Moment, nullable=False),
    Column("sent", Moment),  # NULL for a draft
    sqlite_autoincrement=True,
)

# What was sent: the edition as JSON, the ids of the stories it covered, and a file per format.
briefing_parts = Table(
    "briefing_parts",
    metadata,
    Column("briefing_id", ForeignKey("briefings.id", ondelete="CASCADE"), primary_key=True),
    Column("name", Text, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)
