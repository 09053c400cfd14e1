"""Bursts, and the daily counts from which they are found."""

from sqlalchemy import JSON, BigInteger, Column, Double, Index, Integer, LargeBinary

from tidings.store.tables.base import audience_columns, derived_table

# A day with private stories has a row for each audience.
daily_features = derived_table(
    "daily_features",
    Column("day", Integer, primary_key=True, autoincrement=False),
    *audience_columns(),
    Column("features", LargeBinary, nullable=False),  # model.bursts.DayFeatures as MessagePack
)

# Each audience has bursts of its own: one private story changes the baseline of weeks.
bursts = derived_table(
    "bursts",
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    *audience_columns(),
    Column("first_day", Integer, nullable=False, index=True),
    Column("last_day", Integer, nullable=False),
    Column("score", Double, nullable=False),
    Column("stories", Integer, nullable=False),
    Column("features", JSON, nullable=False),  # their spellings, strongest first
    Column("chart", LargeBinary, nullable=False),  # model.bursts.Chart as MessagePack
    Index(None, "last_day", "first_day", "score", "for_members", "for_visitors", "id"),
)

# Bursts reach their dossiers through their stories, so they follow a correction at once.
burst_stories = derived_table(
    "burst_stories",
    Column("burst_id", BigInteger, primary_key=True, autoincrement=False),
    *audience_columns(),
    Column("story_id", Integer, primary_key=True, autoincrement=False),
    Column("features", Integer, nullable=False),  # a bit for each of the burst's that it has
    Index(None, "story_id", "for_members", "for_visitors", "burst_id", "features"),
    sqlite_with_rowid=False,
)
