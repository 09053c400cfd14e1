"""Accounts, their credentials, and the log of what they did."""

from sqlalchemy import Boolean, Column, ForeignKey, Integer, Table, Text

from tidings.store.tables.base import Moment, metadata

# An account is disabled, never deleted: its notes and corrections keep their author.
accounts = Table(
    "accounts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("folded_name", Text, nullable=False, unique=True),
    Column("role", Text, nullable=False),
    Column("password_hash", Text),  # NULL until an invitation is accepted
    Column("disabled", Boolean, nullable=False),
    Column("created", Moment, nullable=False),
    Column("last_seen", Moment),
    sqlite_autoincrement=True,
)

credentials = Table(
    "credentials",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("account_id", ForeignKey("accounts.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("kind", Text, nullable=False),
    Column("digest", Text, nullable=False, unique=True),  # the secret itself is never stored
    Column("label", Text, nullable=False),
    Column("created", Moment, nullable=False),
    Column("last_used", Moment),
    Column("expires", Moment),
    sqlite_autoincrement=True,
)

sign_in_attempts = Table(
    "sign_in_attempts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name_digest", Text, nullable=False),  # people type passwords into the name field
    Column("address", Text, nullable=False),
    Column("at", Moment, nullable=False),
)

action_log = Table(
    "action_log",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", Moment, nullable=False),
    Column("account_id", ForeignKey("accounts.id"), index=True),  # NULL is the command line
    Column("action", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("link", Text),
    sqlite_autoincrement=True,
)
