"""Names and topics."""

from dataclasses import dataclass

from fastapi import APIRouter

from tidings.model.period import Period
from tidings.store.browsing.names import NameProfile, profile_name
from tidings.store.browsing.ranking import Order
from tidings.store.browsing.topics import Topic, topic_tree
from tidings.web.access import Db, Reader
from tidings.web.api.paging import Paged
from tidings.web.parameters import NameId, Selected

router = APIRouter(prefix="/api", tags=["Names and topics"])


@dataclass(frozen=True)
class Topics:
    period: Period | None
    items: list[Topic]


@router.get("/names/{name_id}")
def name(
    viewer: Reader,
    db: Db,
    name_id: NameId,
    selection: Selected,
    paging: Paged,
    sort: Order = "size",
) -> NameProfile:
    """A name's mentions per day, its dossiers, and the names that appear with it."""
    with db.read() as connection:
        return profile_name(connection, viewer.audience, name_id, selection.whole, sort, *paging)


@router.get("/topics")
def topics(viewer: Reader, db: Db, selection: Selected) -> Topics:
    """The tree of topics with counts. Without `from` and `to`, of the latest period with news."""
    with db.read() as connection:
        scope = selection.scope(connection, viewer)
        return Topics(scope.period, topic_tree(connection, viewer.audience, scope.hits))
