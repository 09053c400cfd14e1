"""Tallies, which the worker fills in as storylines change."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    is_private = sa.column("private", sa.Boolean()) == sa.true()
    op.create_index(
        "ix_stories_private",
        "stories",
        ["id"],
        sqlite_where=is_private,
        postgresql_where=is_private,
    )
    op.create_table(
        "storyline_tallies",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("for_members", sa.Boolean(), nullable=False),
        sa.Column("for_visitors", sa.Boolean(), nullable=False),
        sa.Column("tally", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", "for_members"),
    )
    # Years of bursts are ranked without reading their charts.
    ranked_by = ["last_day", "first_day", "score", "for_members", "for_visitors", "id"]
    op.create_index("ix_bursts_last_day", "bursts", ranked_by)
    common = sa.text("stories >= 100")
    op.create_index(
        "ix_names_stories", "names", ["stories"], sqlite_where=common, postgresql_where=common
    )
