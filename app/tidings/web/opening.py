"""Opening a dossier or storyline, for a page and its JSON twin alike."""

from fastapi import Request

from tidings.query.tree import Query, Within, all_of
from tidings.store.audience import Audience
from tidings.store.browsing.dossier import find_card
from tidings.store.browsing.ranking import Ranking
from tidings.store.cards import Card
from tidings.store.database import Connection
from tidings.store.tables.base import Group
from tidings.web.moving import follow_merge


def open_card(
    request: Request, connection: Connection, audience: Audience, kind: Group, wanted: int
) -> Card:
    """Redirects if it was merged."""
    card = find_card(connection, audience, kind, wanted)
    follow_merge(request, f"/{kind}s/{wanted}", card)
    return card


def open_storyline(
    request: Request, connection: Connection, audience: Audience, wanted: int, query: Query
) -> tuple[Card, Ranking]:
    """With those of its dossiers that have stories within the query."""
    card = open_card(request, connection, audience, "storyline", wanted)
    return card, Ranking.of(connection, audience, all_of(Within("storyline", card.id), query))
