"""What disclosure computes."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

HASH = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "analyses",
        sa.Column("story_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("analysis", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("story_id"),
    )
    op.create_table(
        "burst_stories",
        sa.Column("burst_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("for_members", sa.Boolean(), nullable=False),
        sa.Column("for_visitors", sa.Boolean(), nullable=False),
        sa.Column("story_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("features", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("burst_id", "for_members", "story_id"),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "ix_burst_stories_story_id",
        "burst_stories",
        ["story_id", "for_members", "for_visitors", "burst_id", "features"],
    )
    op.create_table(
        "bursts",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("for_members", sa.Boolean(), nullable=False),
        sa.Column("for_visitors", sa.Boolean(), nullable=False),
        sa.Column("first_day", sa.Integer(), nullable=False),
        sa.Column("last_day", sa.Integer(), nullable=False),
        sa.Column("score", sa.Double(), nullable=False),
        sa.Column("stories", sa.Integer(), nullable=False),
        sa.Column("features", sa.JSON(), nullable=False),
        sa.Column("chart", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", "for_members"),
    )
    op.create_index("ix_bursts_first_day", "bursts", ["first_day"])
    op.create_table(
        "daily_features",
        sa.Column("day", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("for_members", sa.Boolean(), nullable=False),
        sa.Column("for_visitors", sa.Boolean(), nullable=False),
        sa.Column("features", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("day", "for_members"),
    )
    op.create_table(
        "day_counts",
        sa.Column("day", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("private", sa.Boolean(), nullable=False),
        sa.Column("stories", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("day", "private"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "dossier_cards",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("for_members", sa.Boolean(), nullable=False),
        sa.Column("for_visitors", sa.Boolean(), nullable=False),
        sa.Column("first_day", sa.Integer()),
        sa.Column("last_day", sa.Integer()),
        sa.Column("first", sa.Double(), nullable=False),
        sa.Column("last", sa.Double(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("reports", sa.Integer(), nullable=False),
        sa.Column("sources", sa.Integer(), nullable=False),
        sa.Column("headline", sa.Text(), nullable=False),
        sa.Column("keywords", sa.Text(), nullable=False),
        sa.Column("labels", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("id", "for_members"),
    )
    op.create_index(
        "ix_dossier_cards_last_day",
        "dossier_cards",
        ["last_day", "first_day", "reports", "for_members", "for_visitors", "id"],
    )
    op.create_table(
        "dossier_topics",
        sa.Column("dossier_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("topic", sa.Text(), nullable=False),
        sa.Column("for_members", sa.Boolean(), nullable=False),
        sa.Column("for_visitors", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("dossier_id", "topic", "for_members"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_dossier_topics_topic", "dossier_topics", ["topic", "for_visitors"])
    op.create_table(
        "dossiers",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("storyline_id", sa.Integer(), autoincrement=False),
        sa.Column("first_window_day", sa.Integer(), nullable=False),
        sa.Column("last_window_day", sa.Integer(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("related", sa.JSON(), nullable=False),
        sa.Column("outline", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_dossiers_last_window_day", "dossiers", ["last_window_day"])
    op.create_index("ix_dossiers_storyline_id", "dossiers", ["storyline_id"])
    op.create_table(
        "evidence",
        sa.Column("story_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("evidence", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("story_id"),
    )
    op.create_table(
        "mentions",
        sa.Column("story_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("name_id", HASH, autoincrement=False, nullable=False),
        sa.Column("day", sa.Integer()),
        sa.Column("private", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("story_id", "name_id"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_mentions_name_id", "mentions", ["name_id", "day", "private", "story_id"])
    op.create_table(
        "names",
        sa.Column("id", HASH, autoincrement=False, nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("stories", sa.Integer(), nullable=False),
        sa.Column("public_stories", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_names_key", "names", ["key"])
    op.create_table(
        "pending",
        sa.Column("story_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("window_day", sa.Integer(), nullable=False),
        sa.Column("published", sa.Double(), nullable=False),
        sa.Column("job_id", sa.Integer()),
        sa.Column("queued", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("story_id"),
    )
    op.create_index("ix_pending_job_id", "pending", ["job_id"])
    op.create_index("ix_pending_window_day", "pending", ["window_day", "published", "story_id"])
    op.create_table(
        "placements",
        sa.Column("story_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("dossier_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("day", sa.Integer()),
        sa.Column("window_day", sa.Integer(), nullable=False),
        sa.Column("published", sa.Double(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("private", sa.Boolean(), nullable=False),
        sa.Column("medium", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("copy_of", sa.Integer()),
        sa.Column("confidence", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("story_id"),
    )
    op.create_index(
        "ix_placements_day", "placements", ["day", "dossier_id", "private", "copy_of", "source_id"]
    )
    op.create_index(
        "ix_placements_dossier_id",
        "placements",
        ["dossier_id", "day", "private", "copy_of", "source_id", "medium"],
    )
    op.create_index("ix_placements_window_day", "placements", ["window_day"])
    op.create_table(
        "stale",
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("correction", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("kind", "id"),
    )
    op.create_table(
        "stale_days",
        sa.Column("day", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("correction", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("day"),
    )
    op.create_table(
        "storyline_cards",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("for_members", sa.Boolean(), nullable=False),
        sa.Column("for_visitors", sa.Boolean(), nullable=False),
        sa.Column("first_day", sa.Integer()),
        sa.Column("last_day", sa.Integer()),
        sa.Column("first", sa.Double(), nullable=False),
        sa.Column("last", sa.Double(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("reports", sa.Integer(), nullable=False),
        sa.Column("sources", sa.Integer(), nullable=False),
        sa.Column("headline", sa.Text(), nullable=False),
        sa.Column("keywords", sa.Text(), nullable=False),
        sa.Column("labels", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("id", "for_members"),
    )
    op.create_index(
        "ix_storyline_cards_last_day",
        "storyline_cards",
        ["last_day", "first_day", "reports", "for_members", "for_visitors", "id"],
    )
    op.create_table(
        "verdicts",
        sa.Column("spelling", sa.Text(), nullable=False),
        sa.Column("verdict", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("spelling"),
        sqlite_with_rowid=False,
    )
