"""Desks: filters that an account has named, and works within."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from sqlalchemy import Connection, bindparam, select

from tidings.model.errors import InputError, NotFoundError
from tidings.query.parser import parse
from tidings.query.tree import Filter, Node, Not, Or, conjuncts
from tidings.query.writing import filter_text, narrowed
from tidings.store.tables.desks import desks
from tidings.store.tables.received import input_tags

HomePage = Literal["overview", "triage"]

LONGEST_NAME = 60
MOST_DESKS = 50  # every page lists them

_OWN = select(*desks.c["id", "name", "query", "home"]).where(
    desks.c.account_id == bindparam("account")
)


@dataclass(frozen=True)
class Desk:
    """`home` is the page of this desk that `/` leads to, if it leads to this desk."""

    id: int
    name: str
    query: str
    home: HomePage | None

    @property
    def conditions(self) -> tuple[Node, ...]:
        return _conditions(self.query)

    @property
    def muted(self) -> list[Filter]:
        """The sources and topics that `muting` can take back."""
        denied = (each.part for each in self.conditions if isinstance(each, Not))
        filters = (f for f in denied if isinstance(f, Filter) and f.field in ("source", "topic"))
        return [each for each in filters if _muting_clause(each.field, each.value) in self.query]

    def searching(self, text: str) -> str:
        """The query for `text` within this desk."""
        return narrowed(
            text, f"({self.query})" if isinstance(parse(self.query), Or) else self.query
        )

    def muting(self, field: str, value: str, *, muted: bool) -> str:
        clause = _muting_clause(field, value)
        if muted:
            return narrowed(self.query, clause)
        return self.query.replace(f" {clause}", "").replace(clause, "").strip()


def desks_of(connection: Connection, account_id: int) -> list[Desk]:
    rows = connection.execute(_OWN, {"account": account_id})
    return sorted((Desk(*row) for row in rows), key=lambda desk: desk.name.casefold())


def get_desk(connection: Connection, account_id: int, desk_id: int) -> Desk:
    for desk in desks_of(connection, account_id):
        if desk.id == desk_id:
            return desk
    raise NotFoundError(f"You have no desk {desk_id}.")


def save_desk(
    connection: Connection,
    account_id: int,
    name: str,
    query: str,
    home: HomePage | None,
    desk_id: int | None = None,
) -> Desk:
    """A new one, unless `desk_id` is given."""
    name, query = " ".join(name.split()), query.strip()
    if desk_id is not None:
        get_desk(connection, account_id, desk_id)
    _check(name, query, [each for each in desks_of(connection, account_id) if each.id != desk_id])
    if home:
        connection.execute(desks.update().where(desks.c.account_id == account_id).values(home=None))
    change = desks.insert() if desk_id is None else desks.update().where(desks.c.id == desk_id)
    saved = change.values(account_id=account_id, name=name, query=query, home=home)
    return Desk(connection.execute(saved.returning(desks.c.id)).scalar_one(), name, query, home)


def delete_desk(connection: Connection, account_id: int, desk_id: int) -> Desk:
    desk = get_desk(connection, account_id, desk_id)
    connection.execute(desks.delete().where(desks.c.id == desk_id))
    return desk


def tags_of_inputs(connection: Connection) -> list[str]:
    return sorted(connection.scalars(select(input_tags.c.tag).distinct()))


def _check(name: str, query: str, others: list[Desk]) -> None:
    if not name or len(name) > LONGEST_NAME:
        raise InputError(f"A desk needs a name of at most {LONGEST_NAME} characters.")
    if any(each.name.casefold() == name.casefold() for each in others):
        raise InputError(f"You already have a desk called “{name}”.")
    if parse(query) is None:
        raise InputError("A desk needs a filter: without one it would be all the news.")
    if len(others) >= MOST_DESKS:
        raise InputError(f"An account can have at most {MOST_DESKS} desks.")


def _muting_clause(field: str, value: str) -> str:
    return f"-{filter_text(field, value)}"


@lru_cache(maxsize=1000)
def _conditions(query: str) -> tuple[Node, ...]:
    return conjuncts(parse(query))
