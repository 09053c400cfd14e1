"""Human data that constrains disclosure."""

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Integer, Table, Text

from tidings.store.tables.base import Moment, metadata

corrections = Table(
    "corrections",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("dossier_id", Integer, nullable=False, index=True),
    Column("other_id", Integer),  # the second dossier, or the storyline
    Column("account_id", Integer),
    Column("at", Moment, nullable=False),
    Column("details", JSON, nullable=False),  # what history shows and what undo restores
    Column("undone", Boolean, nullable=False),
    sqlite_autoincrement=True,
)

story_pins = Table(
    "story_pins",
    metadata,
    Column("story_id", ForeignKey("stories.id", ondelete="CASCADE"), primary_key=True),
    Column("dossier_id", Integer, nullable=False, index=True),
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
