"""The notices that each account has been given."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from datetime import datetime

from sqlalchemy import Connection, bindparam, func, select

from tidings.model.alerts import News, Notice
from tidings.model.channels import compose, one_line
from tidings.model.errors import NotFoundError
from tidings.model.paging import Page
from tidings.store.alerts.channels import queue_message, site_of
from tidings.store.tables.alerts import notices

_LONGEST_HEADLINE = 300
_COLUMNS = [notices.c[field.name] for field in fields(Notice)]
_UNREAD = select(func.count()).where(notices.c.account_id == bindparam("account"), ~notices.c.read)


@dataclass(frozen=True)
class Addressed:
    news: News
    account_id: int
    channel_ids: Sequence[int] = ()
    in_digest: bool = False
    story_id: int | None = None  # the one that its headline quotes


def tell(
    connection: Connection, told: Sequence[Addressed], now: datetime, site: str | None
) -> None:
    """Write notices, most important first, and one message for each channel that they go to."""
    by_account: defaultdict[int, list[Addressed]] = defaultdict(list)
    by_channel: defaultdict[tuple[int, bool], list[Addressed]] = defaultdict(list)
    for each in told:
        by_account[each.account_id].append(each)
        for channel_id in each.channel_ids:
            by_channel[channel_id, each.in_digest].append(each)
    rows = [
        vars(each.news) | {"account_id": each.account_id, "story_id": each.story_id}
        for own in by_account.values()
        for each in reversed(_one_per_page(own))  # lists show the last one on top
    ]
    if rows:
        connection.execute(notices.insert().values(at=now, read=False), rows)
    for (channel_id, in_digest), own in by_channel.items():
        news = [each.news for each in _one_per_page(own)]
        address = (site or site_of(connection, channel_id)).rstrip("/")
        queue_message(connection, channel_id, compose(news, address, is_digest=in_digest), now)


def _one_per_page(told: Sequence[Addressed]) -> list[Addressed]:
    """Alerts that tell of the same thing at the same moment share a notice, which names them."""
    pages: defaultdict[str, list[Addressed]] = defaultdict(list)
    for each in told:
        pages[each.news.path].append(each)
    shared = []
    for same in pages.values():
        news = replace(
            same[0].news,
            headline=one_line(same[0].news.headline[:_LONGEST_HEADLINE]),
            detail=one_line(same[0].news.detail),
            reason=", ".join(dict.fromkeys(each.news.reason for each in same)),
        )
        shared.append(replace(same[0], news=news))
    return shared


def page_of_notices(
    connection: Connection, account_id: int, page: int, size: int, *, only_unread: bool = False
) -> Page[Notice]:
    """Newest first."""
    own = [notices.c.account_id == account_id, *([~notices.c.read] if only_unread else [])]
    total = connection.execute(select(func.count()).where(*own)).scalar_one()
    wanted = select(*_COLUMNS).where(*own).order_by(notices.c.id.desc())
    rows = connection.execute(wanted.limit(size).offset((page - 1) * size))
    return Page([Notice(*row) for row in rows], total, page, size)


def count_unread(connection: Connection, account_id: int) -> int:
    return connection.execute(_UNREAD, {"account": account_id}).scalar_one()


def open_notice(connection: Connection, account_id: int, notice_id: int) -> Notice:
    own = notices.update().where(notices.c.id == notice_id, notices.c.account_id == account_id)
    row = connection.execute(own.values(read=True).returning(*_COLUMNS)).first()
    if row is None:
        raise NotFoundError("There is no such notice.")
    return Notice(*row)


def mark_read(connection: Connection, account_id: int, through: int) -> None:
    """Notices after the one numbered `through` have not been seen yet, and stay unread."""
    seen = notices.c.account_id == account_id, ~notices.c.read, notices.c.id <= through
    connection.execute(notices.update().where(*seen).values(read=True))
