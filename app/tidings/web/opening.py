"""Opening a dossier or storyline, for a page and its JSON twin alike."""

from fastapi import HTTPException, Request

from tidings.query.tree import Query, Within, all_of
from tidings.store.audience import Audience
from tidings.store.browsing.dossier import find_card
from tidings.store.browsing.ranking import Ranking
from tidings.store.cards import Card
from tidings.store.database import Connection
from tidings.store.tables.base import Group
from tidings.web.addresses import own_path, url


def open_card(
    request: Request, connection: Connection, audience: Audience, kind: Group, wanted: int
) -> Card:
    """Redirects if it was merged: temporarily, since a browser would remember it after an undo."""
    card, asked = find_card(connection, audience, kind, wanted), f"/{kind}s/{wanted}"
    if card.path != asked:
        path, query = own_path(request).replace(asked, card.path), request.url.query
        target = url(request, f"{path}?{query}" if query else path)
        raise HTTPException(302, "This was merged into another.", {"Location": target})
    return card


def open_storyline(
    request: Request, connection: Connection, audience: Audience, wanted: int, query: Query
) -> tuple[Card, Ranking]:
    """With those of its dossiers that have stories within the query."""
    card = open_card(request, connection, audience, "storyline", wanted)
    return card, Ranking.of(connection, audience, all_of(Within("storyline", card.id), query))
