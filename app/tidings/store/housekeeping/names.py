"""An admin's aliases and blocked names."""

from dataclasses import dataclass

from sqlalchemy import Connection, select

from tidings.model.errors import InputError
from tidings.query.parser import parse
from tidings.query.words import name_key
from tidings.query.writing import quoted
from tidings.store.mentions import name_id
from tidings.store.pending import requeue
from tidings.store.search.conditions import matching
from tidings.store.tables.corrections import name_rules
from tidings.store.tables.derived import mentions, placements
from tidings.store.tables.received import stories


@dataclass(frozen=True)
class NameRule:
    spelling: str
    canonical: str | None  # None blocks it


def list_rules(connection: Connection) -> list[NameRule]:
    query = select(name_rules).order_by(name_rules.c.canonical, name_rules.c.spelling)
    return [NameRule(*row) for row in connection.execute(query)]


def add_rule(connection: Connection, spelling: str, canonical: str | None) -> int:
    """Returns the number of stories that will be analysed again."""
    spelling, canonical = " ".join(spelling.split()), canonical and " ".join(canonical.split())
    if not name_key(spelling) or (canonical is not None and not name_key(canonical)):
        raise InputError("Give the name as stories write it and, for an alias, what it stands for.")
    for rule in list_rules(connection):
        if name_key(rule.spelling) == name_key(spelling):
            connection.execute(name_rules.delete().where(name_rules.c.spelling == rule.spelling))
        elif canonical and name_key(rule.spelling) == name_key(canonical):
            raise InputError(f"“{canonical}” is an alias or is blocked. Remove that rule first.")
        elif canonical and name_key(rule.canonical or "") == name_key(spelling):
            follows = name_rules.update().where(name_rules.c.spelling == rule.spelling)
            connection.execute(follows.values(canonical=canonical))
    connection.execute(name_rules.insert().values(spelling=spelling, canonical=canonical))
    return _analyse_again(connection, spelling)


def remove_rule(connection: Connection, spelling: str) -> int:
    removed = connection.execute(name_rules.delete().where(name_rules.c.spelling == spelling))
    return _analyse_again(connection, spelling) if removed.rowcount else 0


def _analyse_again(connection: Connection, spelling: str) -> int:
    """The stories that are known by the name, and those that merely have its words."""
    written = matching(connection, parse(quoted(spelling)), "members")
    named = select(mentions.c.story_id).where(mentions.c.name_id == name_id(spelling))
    affected = named.union(select(placements.c.story_id).where(written))
    return requeue(connection, stories.c.id.in_(affected))
