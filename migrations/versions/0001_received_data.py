"""Stories, inputs, jobs and the ids that last."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

HASH = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "arrivals",
        sa.Column("story_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("story_id"),
    )
    op.create_index("ix_arrivals_number", "arrivals", ["number"])
    op.create_table(
        "counters",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "deleted_stories",
        sa.Column("key", HASH, autoincrement=False, nullable=False),
        sa.Column("digest", HASH, autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("key", "digest"),
    )
    op.create_table(
        "inputs",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("location", sa.Text(), nullable=False),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.Column("private", sa.Boolean()),
        sa.Column("created", sa.Double(), nullable=False),
        sa.Column("last_read", sa.Double()),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "installation",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "redirects",
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("old_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("new_id", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("kind", "old_id"),
    )
    op.create_index("ix_redirects_new_id", "redirects", ["new_id"])
    op.create_table(
        "revision_changes",
        sa.Column("revision", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("dossier_ids", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("revision"),
    )
    op.create_table(
        "sources",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text()),
        sa.Column("country", sa.Text()),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "feed_problems",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("input_id", sa.Integer(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("place", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["input_id"], ["inputs.id"], name="fk_feed_problems_input_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_feed_problems_input_id", "feed_problems", ["input_id"])
    op.create_table(
        "fetches",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("input_id", sa.Integer(), nullable=False),
        sa.Column("key", HASH, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("server", sa.Text(), nullable=False),
        sa.Column("due", sa.Double(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("patience", sa.Double()),
        sa.Column("teaser_stored", sa.Boolean(), nullable=False),
        sa.Column("link", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["input_id"], ["inputs.id"], name="fk_fetches_input_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_fetches_input_id", "fetches", ["input_id", "key"])
    op.create_index("ix_fetches_kind", "fetches", ["kind", "due", "server"])
    op.create_index("ix_fetches_patience", "fetches", ["patience"])
    op.create_table(
        "input_tags",
        sa.Column("tag", sa.Text(), nullable=False),
        sa.Column("input_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["input_id"], ["inputs.id"], name="fk_input_tags_input_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("tag", "input_id"),
    )
    op.create_table(
        "jobs",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("input_id", sa.Integer()),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.Column("message", sa.Text(), nullable=False),
        sa.Column("done", sa.Integer(), nullable=False),
        sa.Column("total", sa.Integer(), nullable=False),
        sa.Column("added", sa.Integer(), nullable=False),
        sa.Column("updated", sa.Integer(), nullable=False),
        sa.Column("known", sa.Integer(), nullable=False),
        sa.Column("rejected", sa.Integer(), nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
        sa.Column("finished", sa.Double()),
        sa.ForeignKeyConstraint(
            ["input_id"], ["inputs.id"], name="fk_jobs_input_id", ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_jobs_input_id", "jobs", ["input_id"])
    op.create_index("ix_jobs_state", "jobs", ["state"])
    op.create_table(
        "live_inputs",
        sa.Column("input_id", sa.Integer(), nullable=False),
        sa.Column("server", sa.Text(), nullable=False),
        sa.Column("site", sa.Text()),
        sa.Column("moved_from", sa.Text()),
        sa.Column("paused", sa.Boolean(), nullable=False),
        sa.Column("minutes", sa.Integer(), nullable=False),
        sa.Column("follows_links", sa.Boolean(), nullable=False),
        sa.Column("next_poll", sa.Double(), nullable=False),
        sa.Column("last_poll", sa.Double()),
        sa.Column("last_success", sa.Double()),
        sa.Column("last_news", sa.Double()),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("error", sa.Text(), nullable=False),
        sa.Column("throttled", sa.Boolean(), nullable=False),
        sa.Column("etag", sa.Text()),
        sa.Column("modified", sa.Text()),
        sa.Column("digest", HASH),
        sa.ForeignKeyConstraint(
            ["input_id"], ["inputs.id"], name="fk_live_inputs_input_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("input_id"),
    )
    op.create_index("ix_live_inputs_next_poll", "live_inputs", ["next_poll"])
    op.create_table(
        "live_memories",
        sa.Column("input_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("hashes", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["input_id"], ["inputs.id"], name="fk_live_memories_input_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("input_id", "name"),
    )
    op.create_table(
        "source_spellings",
        sa.Column("spelling", sa.Text(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["source_id"], ["sources.id"], name="fk_source_spellings_source_id"
        ),
        sa.PrimaryKeyConstraint("spelling"),
    )
    op.create_table(
        "stories",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("key", HASH, nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("published", sa.Double(), nullable=False),
        sa.Column("day", sa.Integer()),
        sa.Column("day_only", sa.Boolean(), nullable=False),
        sa.Column("private", sa.Boolean(), nullable=False),
        sa.Column("medium", sa.Text(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("excluded", sa.Text()),
        sa.Column("received", sa.Double(), nullable=False),
        sa.Column("external_id", sa.Text()),
        sa.Column("url", sa.Text()),
        sa.Column("author", sa.Text()),
        sa.Column("section", sa.Text()),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("recording", sa.Text()),
        sa.Column("start", sa.Double()),
        sa.Column("end", sa.Double()),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name="fk_stories_source_id"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_stories_day", "stories", ["day"])
    op.create_index("ix_stories_key", "stories", ["key"])
    op.create_index("ix_stories_source_id", "stories", ["source_id"])
    op.create_table(
        "input_stories",
        sa.Column("story_id", sa.Integer(), nullable=False),
        sa.Column("input_id", sa.Integer(), nullable=False),
        sa.Column("private", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["input_id"], ["inputs.id"], name="fk_input_stories_input_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["story_id"], ["stories.id"], name="fk_input_stories_story_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("story_id", "input_id"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_input_stories_input_id", "input_stories", ["input_id", "story_id"])
    op.create_table(
        "rejects",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("place", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["job_id"], ["jobs.id"], name="fk_rejects_job_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_rejects_job_id", "rejects", ["job_id"])
    op.create_table(
        "story_tags",
        sa.Column("story_id", sa.Integer(), nullable=False),
        sa.Column("tag", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["story_id"], ["stories.id"], name="fk_story_tags_story_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("story_id", "tag"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_story_tags_tag", "story_tags", ["tag", "story_id"])
    op.create_table(
        "versions",
        sa.Column("story_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("digest", HASH, nullable=False),
        sa.Column("received", sa.Double(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("extras", sa.LargeBinary()),
        sa.ForeignKeyConstraint(
            ["story_id"], ["stories.id"], name="fk_versions_story_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("story_id", "number"),
    )
    op.create_index("ix_versions_digest", "versions", ["digest"])
