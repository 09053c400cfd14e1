"""A query as an SQL condition on `placements`. `hits.find` gives the same stories as columns."""

from datetime import date

from sqlalchemy import ColumnElement, Connection, Select, and_, false, or_, true

from tidings.query.tree import And, Days, Node, Not, Or, Query, all_of, between, split_text
from tidings.store.audience import Audience, visible
from tidings.store.bulk import among
from tidings.store.search.memberships import having_text, membership
from tidings.store.tables.derived import placements


def matching(
    connection: Connection,
    query: Query,
    audience: Audience,
    first: date | None = None,
    last: date | None = None,
) -> ColumnElement[bool]:
    """The rows that the audience may see and that match, within the period."""
    whole = all_of(query, between(first, last))
    if query and connection.dialect.name == "postgresql":
        # With less, a long list of ids under OR or NOT is read again for every row.
        connection.exec_driver_sql("SET LOCAL work_mem = '128MB'")
    compiled = _condition(connection, whole, audience) if whole else true()
    return visible(placements, audience) & compiled


def _condition(connection: Connection, node: Node, audience: Audience) -> ColumnElement[bool]:
    match node:
        case And():
            text, rest = split_text(node)
            worded = [placements.c.story_id.in_(having_text(connection, text))] if text else []
            return and_(*worded, *(_condition(connection, part, audience) for part in rest))
        case Or(parts):
            return or_(false(), *(_condition(connection, part, audience) for part in parts))
        case Not(part):
            return ~_condition(connection, part, audience)
        case Days():
            return placements.c.day.is_not(None) & placements.c.day.between(*node.ordinals)
    wanted = membership(connection, node, audience)
    if isinstance(wanted.members, Select):
        return wanted.column.in_(wanted.members)
    return among(connection, wanted.column, wanted.members)
