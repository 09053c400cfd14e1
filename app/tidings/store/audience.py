"""Keeping private stories, and all that is derived from them, from visitors."""

from typing import Literal

from sqlalchemy import ColumnElement, FromClause, true

Audience = Literal["members", "visitors"]


def visible(table: FromClause, audience: Audience) -> ColumnElement[bool]:
    """The rows for this audience, in a table with `private` or with audience columns."""
    if "private" in table.c:
        return true() if audience == "members" else ~table.c.private
    return table.c[f"for_{audience}"]
