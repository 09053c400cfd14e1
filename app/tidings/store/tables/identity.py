"""Identity data, which outlasts a rebuild."""

from sqlalchemy import BigInteger, Column, Integer, LargeBinary, Table, Text

from tidings.store.tables.base import Moment, metadata

counters = Table(
    "counters",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", BigInteger, nullable=False),
)

# Always one hop: a redirect is repointed when its target is merged in turn.
redirects = Table(
    "redirects",
    metadata,
    Column("kind", Text, primary_key=True),  # "dissolved" leads from a storyline to a dossier
    Column("old_id", Integer, primary_key=True, autoincrement=False),
    Column("new_id", Integer, nullable=False, index=True),
)

# The order in which stories first became visible: a cursor for "what is new since".
arrivals = Table(
    "arrivals",
    metadata,
    Column("story_id", Integer, primary_key=True, autoincrement=False),
    Column("number", BigInteger, nullable=False, index=True),
    Column("at", Moment, nullable=False),
)

# Single values of the whole installation, such as its time zone.
installation = Table(
    "installation",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", LargeBinary, nullable=False),
)
