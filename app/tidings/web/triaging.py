"""The parameters and actions that the triage page and its JSON twin share."""

from typing import Annotated

from fastapi import Query
from pydantic import Field

from tidings.query.tree import Query as Filter
from tidings.store.database import Connection
from tidings.store.triage.listing import HIGHEST_RANK, Triage
from tidings.store.triage.marks import mark_read
from tidings.store.triage.visits import arrived_through
from tidings.web.access import SignedIn
from tidings.web.following import visit_of
from tidings.web.parameters import NameId

SubjectId = NameId  # the ids of dossiers and storylines are smaller
Cursor = Annotated[int, Field(ge=0, lt=2**53)]
Since = Annotated[
    Cursor | None,
    Query(description="An earlier `through`; 0 is all that is unread. Default: the last visit."),
]
After = Annotated[int | None, Query(ge=1, le=HIGHEST_RANK, description="The previous `next`.")]


def triage_of(connection: Connection, viewer: SignedIn, query: Filter, since: int | None) -> Triage:
    visit = visit_of(connection, viewer)
    since = visit.since if since is None else since
    return Triage(connection, viewer.account.id, visit, query, since)


def mark_all_read(triage: Triage, through: int | None) -> tuple[int, int]:
    """All that the list held when the counter stood at `through`. Returns marking and count."""
    shown = arrived_through(triage.connection, triage.fresh, through)
    return mark_read(triage.connection, triage.account_id, shown.ids)
