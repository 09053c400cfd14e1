"""The team's briefings, and the frozen parts of those that were sent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from msgspec import json
from sqlalchemy import Connection, Row, func, select

from tidings.model.briefings import LONGEST_LEAD, LONGEST_TITLE, Edition, Format, Pick
from tidings.model.errors import InputError, NotFoundError
from tidings.model.paging import Page
from tidings.model.period import Period
from tidings.store.tables.accounts import accounts
from tidings.store.tables.briefings import briefing_parts, briefings

_UNTITLED = "Briefing"
_WITH_AUTHOR = select(briefings, accounts.c.name).join_from(briefings, accounts)


@dataclass(frozen=True)
class Briefing:
    """`sent` is null for a draft."""

    id: int
    title: str
    lead: str
    period: Period
    author: str
    edited: datetime
    sent: datetime | None
    previous: int | None
    picks: list[Pick]

    @property
    def path(self) -> str:
        return f"/briefings/{self.id}"


def get_briefing(connection: Connection, briefing_id: int) -> Briefing:
    row = connection.execute(_WITH_AUTHOR.where(briefings.c.id == briefing_id)).first()
    if row is None:
        raise NotFoundError(f"There is no briefing {briefing_id}.")
    return _briefing(row)


def get_draft(connection: Connection, briefing_id: int) -> Briefing:
    briefing = get_briefing(connection, briefing_id)
    if briefing.sent:
        raise InputError("This briefing was sent and stays as it is. Start the next one from it.")
    return briefing


def page_of_briefings(
    connection: Connection, number: int, size: int, *, only_drafts: bool = False
) -> Page[Briefing]:
    """Drafts first, each kind from the latest."""
    is_draft = briefings.c.sent.is_(None)
    wanted = _WITH_AUTHOR.where(is_draft) if only_drafts else _WITH_AUTHOR
    total = connection.scalar(select(func.count()).select_from(wanted.subquery())) or 0
    ordered = wanted.order_by(is_draft.desc(), briefings.c.edited.desc(), briefings.c.id)
    rows = connection.execute(ordered.limit(size).offset((number - 1) * size))
    return Page([_briefing(row) for row in rows], total, number, size)


def add_draft(
    connection: Connection,
    account_id: int,
    title: str,
    period: Period,
    previous: Briefing | None = None,
) -> int:
    """A draft that starts from `previous` has its items and summaries, but not its quotes."""
    picks = [replace(pick, quotes=[]) for pick in previous.picks] if previous else []
    first, last = period.ordinals
    added = briefings.insert().values(
        account_id=account_id,
        previous_id=previous.id if previous else None,
        title=one_line(title) or _UNTITLED,
        lead="",
        first_day=first,
        last_day=last,
        picks=json.encode(picks),
        edited=datetime.now(UTC),
    )
    briefing_id: int = connection.execute(added.returning(briefings.c.id)).scalar_one()
    return briefing_id


def set_text(connection: Connection, briefing_id: int, title: str, lead: str) -> None:
    lead = "\n".join(lead.strip().splitlines())
    if len(lead) > LONGEST_LEAD:
        raise InputError(f"A lead has at most {LONGEST_LEAD:,} characters.")
    _change(connection, briefing_id, title=one_line(title) or _UNTITLED, lead=lead)


def set_period(connection: Connection, briefing_id: int, period: Period) -> None:
    first, last = period.ordinals
    _change(connection, briefing_id, first_day=first, last_day=last)


def set_picks(connection: Connection, briefing_id: int, picks: Sequence[Pick]) -> None:
    _change(connection, briefing_id, picks=json.encode(picks))


def delete_briefing(connection: Connection, briefing_id: int) -> None:
    connection.execute(briefings.delete().where(briefings.c.id == briefing_id))


def freeze(
    connection: Connection,
    draft: Briefing,
    edition: Edition,
    covered: Sequence[int],
    files: Mapping[Format, bytes],
) -> None:
    """`edition` and `files` were made from `draft`, which must not have changed since."""
    if get_draft(connection, draft.id) != draft:
        raise InputError("Someone has just changed this draft. Look at it again before sending.")
    _change(connection, draft.id, sent=edition.as_of)
    parts = [("edition", json.encode(edition)), ("covered", json.encode(covered)), *files.items()]
    rows = [{"briefing_id": draft.id, "name": name, "content": part} for name, part in parts]
    connection.execute(briefing_parts.insert(), rows)


def sent_edition(connection: Connection, briefing_id: int) -> Edition:
    return json.decode(sent_part(connection, briefing_id, "edition"), type=Edition)


def covered_stories(connection: Connection, briefing_id: int) -> list[int]:
    return json.decode(sent_part(connection, briefing_id, "covered"), type=list[int])


def sent_part(connection: Connection, briefing_id: int, name: str) -> bytes:
    wanted = select(briefing_parts.c.content).filter_by(briefing_id=briefing_id, name=name)
    content: bytes = connection.execute(wanted).scalar_one()
    return content


def _change(connection: Connection, briefing_id: int, **values: object) -> None:
    get_draft(connection, briefing_id)
    change = briefings.update().values(edited=datetime.now(UTC), **values)
    connection.execute(change.where(briefings.c.id == briefing_id))


def one_line(typed: str) -> str:
    """A title or a heading."""
    title = " ".join(typed.split())
    if len(title) > LONGEST_TITLE:
        raise InputError(f"A title has at most {LONGEST_TITLE} characters.")
    return title


def _briefing(row: Row[*tuple[Any, ...]]) -> Briefing:
    period = Period.of_ordinals(row.first_day, row.last_day)
    picks = json.decode(row.picks, type=list[Pick])
    return Briefing(
        row.id, row.title, row.lead, period, row.name, row.edited, row.sent, row.previous_id, picks
    )
