"""The log of admin actions and corrections."""

from datetime import UTC, datetime

import msgspec
from sqlalchemy import Connection, select

from tidings.model.accounts import LogEntry
from tidings.store.tables.accounts import accounts, action_log


def log_action(
    connection: Connection,
    account_id: int | None,
    action: str,
    subject: str = "",
    link: str | None = None,
) -> None:
    """Call it in the transaction that does the action. No account means the command line."""
    connection.execute(
        action_log.insert().values(
            at=datetime.now(UTC), account_id=account_id, action=action, subject=subject, link=link
        )
    )


def log_entries(
    connection: Connection, limit: int, offset: int = 0, account_id: int | None = None
) -> list[LogEntry]:
    query = select(action_log, accounts.c.name.label("actor")).outerjoin(accounts)
    if account_id is not None:
        query = query.where(action_log.c.account_id == account_id)
    rows = connection.execute(query.order_by(action_log.c.id.desc()).limit(limit).offset(offset))
    return msgspec.convert(rows.all(), list[LogEntry], from_attributes=True)
