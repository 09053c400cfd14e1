"""The parameters with which pages and their JSON twins choose stories."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Annotated

from fastapi import Depends, Form, Path, Query
from pydantic import BeforeValidator

from tidings.query import tree
from tidings.query.parser import parse
from tidings.store.browsing.scope import Scope, find_scope
from tidings.store.database import Connection
from tidings.web.access import Viewer
from tidings.web.addresses import LARGEST_ID

# A form sends a field that was left blank as an empty text.
_Day = Annotated[date | None, BeforeValidator(lambda value: value or None)]

Q = Annotated[str, Query(description="A filter in the query language.")]
From = Annotated[_Day, Query(alias="from", description="The first day.")]
To = Annotated[_Day, Query(alias="to", description="The last day, which is included.")]
VersionNumber = Annotated[int | None, Query(ge=1, le=LARGEST_ID)]
BurstId = Annotated[int, Path(ge=0, lt=2**63)]
NameId = Annotated[int, Path(ge=0, lt=2**53)]
FormText = Annotated[str, Form()]
PageSize = Annotated[int, Query(ge=1, le=200)]


@dataclass(frozen=True)
class Selection:
    text: str
    query: tree.Query
    first: date | None
    last: date | None

    @property
    def days(self) -> tuple[date | None, date | None]:
        return self.first, self.last

    @property
    def whole(self) -> tree.Query:
        """The filter and the days together."""
        return tree.all_of(self.query, tree.between(self.first, self.last))

    def scope(self, connection: Connection, viewer: Viewer, only_undated: bool = False) -> Scope:
        audience = viewer.audience
        return find_scope(connection, audience, self.query, self.days, today(viewer), only_undated)


def today(viewer: Viewer) -> date:
    return datetime.now(viewer.time_zone).date()


async def _selection(q: Q = "", first: From = None, last: To = None) -> Selection:
    if first and last and first > last:
        first, last = last, first
    return Selection(q.strip(), parse(q), first, last)


Selected = Annotated[Selection, Depends(_selection)]
