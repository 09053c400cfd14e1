"""Human data of the working day: notes, and each account's desks, watches, mutes and read marks.

A `subject_id` stays as written and readers follow `redirects`, so a merge can be undone.
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
)

from tidings.store.tables.base import Moment, metadata


def _owner(*, in_key: bool) -> Column[int]:
    account = ForeignKey("accounts.id")
    return Column("account_id", account, nullable=False, primary_key=in_key, index=not in_key)


notes = Table(
    "notes",
    metadata,
    Column("id", Integer, primary_key=True),
    _owner(in_key=False),
    Column("kind", Text, nullable=False),
    Column("subject_id", Integer, nullable=False),
    Column("headline", Text, nullable=False),  # at the time, for when the subject is gone
    Column("text", Text, nullable=False),
    Column("created", Moment, nullable=False),
    Column("edited", Moment),
    Index(None, "subject_id", "kind"),
    sqlite_autoincrement=True,
)

watches = Table(
    "watches",
    metadata,
    Column("id", Integer, primary_key=True),
    _owner(in_key=False),
    Column("kind", Text, nullable=False),
    Column("subject_id", BigInteger, nullable=False),
    Column("label", Text, nullable=False),  # the name, or the headline at the time
    Column("arrival", BigInteger, nullable=False),  # that counter, when the watch began
    Column("created", Moment, nullable=False),
    sqlite_autoincrement=True,
)

mutes = Table(
    "mutes",
    metadata,
    _owner(in_key=True),
    Column("kind", Text, primary_key=True),
    Column("value", Text, primary_key=True),  # an id, a source's name or a topic's path
    Column("label", Text, nullable=False),
    Column("created", Moment, nullable=False),
)

desks = Table(
    "desks",
    metadata,
    Column("id", Integer, primary_key=True),
    _owner(in_key=False),
    Column("name", Text, nullable=False),
    Column("query", Text, nullable=False),
    Column("home", Text),  # on at most one of an account's desks: the page that opens first
    sqlite_autoincrement=True,
)

# `since` and `seen` are values of the arrival counter, and the days are the stream's.
visits = Table(
    "visits",
    metadata,
    _owner(in_key=True),
    Column("began", Moment, nullable=False),  # the first visit
    Column("first_day", Integer, nullable=False),  # what was published before is history
    Column("since", BigInteger, nullable=False),  # where the visit before the latest ended
    Column("since_at", Moment),
    Column("seen", BigInteger, nullable=False),
    Column("seen_at", Moment, nullable=False),
)

# Marks are on stories, so that no merge, split or rebuild of dossiers can disturb them.
read_marks = Table(
    "read_marks",
    metadata,
    _owner(in_key=True),
    Column("stories", LargeBinary, nullable=False),  # a compressed bit for each story id
)

# What each recent action added to the read marks, so that it can be undone.
markings = Table(
    "markings",
    metadata,
    Column("id", Integer, primary_key=True),
    _owner(in_key=False),
    Column("at", Moment, nullable=False),
    Column("by_opening", Boolean, nullable=False),
    Column("stories", LargeBinary, nullable=False),
    sqlite_autoincrement=True,
)
