"""Human data that constrains disclosure."""

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Integer, Table, Text

from tidings.store.tables.base import Moment, metadata

corrections = Table(
    "corrections",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("description", Text, nullable=False),
    Column("dossier_id", Integer, nullable=False),
    Column("account_id", Integer),
    Column("at", Moment, nullable=False),
    Column("before", JSON, nullable=False),  # store.correcting.arrangement.Arrangement
    Column("undone", Boolean, nullable=False),
    sqlite_autoincrement=True,
)

corrected_dossiers = Table(
    "corrected_dossiers",
    metadata,
    Column("correction_id", ForeignKey("corrections.id"), primary_key=True),
    Column("dossier_id", Integer, primary_key=True, autoincrement=False, index=True),
)

story_pins = Table(
    "story_pins",
    metadata,
    Column("story_id", ForeignKey("stories.id", ondelete="CASCADE"), primary_key=True),
    Column("dossier_id", Integer, nullable=False, index=True),
    Column("moved", Boolean, nullable=False),  # or merely in the dossier when that was corrected
)

storyline_pins = Table(
    "storyline_pins",
    metadata,
    Column("dossier_id", Integer, primary_key=True, autoincrement=False),
    Column("storyline_id", Integer),  # NULL keeps the dossier out of every storyline
)

renames = Table(
    "renames",
    metadata,
    Column("dossier_id", Integer, primary_key=True, autoincrement=False),
    Column("headline", Text, nullable=False),
)

name_rules = Table(
    "name_rules",
    metadata,
    Column("spelling", Text, primary_key=True),
    Column("canonical", Text),  # NULL blocks the name
)
