"""What the overview and its JSON twin are asked for."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends

from tidings.store.browsing.ranking import Grouping, Order, Ranking, Sizes
from tidings.store.browsing.scope import Scope
from tidings.store.database import Connection
from tidings.web.access import Viewer
from tidings.web.parameters import Selected, Selection


@dataclass(frozen=True)
class Outlook:
    selection: Selection
    by: Grouping
    sort: Order
    sizes: Sizes
    undated: bool

    def rank(self, connection: Connection, viewer: Viewer) -> tuple[Scope, Ranking]:
        scope = self.selection.scope(connection, viewer, self.undated)
        return scope, Ranking(connection, viewer.audience, scope.hits, self.by)


async def _outlook(
    selection: Selected,
    by: Grouping = "events",
    sort: Order = "size",
    sizes: Sizes = "several",
    undated: bool = False,
) -> Outlook:
    return Outlook(selection, by, sort, sizes, undated)


AskedOutlook = Annotated[Outlook, Depends(_outlook)]
