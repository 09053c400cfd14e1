"""One name: when it is mentioned, in which dossiers, and with which other names."""

from dataclasses import dataclass

from sqlalchemy import Connection, select

from tidings.model.errors import NotFoundError
from tidings.model.paging import Page
from tidings.model.period import DayCounts
from tidings.query.tree import Filter, Query, all_of
from tidings.store.audience import Audience
from tidings.store.browsing.ranking import Order, Ranked, Ranking
from tidings.store.cards import NameCount
from tidings.store.mentions import name_id
from tidings.store.search.facets import count_names, top
from tidings.store.search.values import name_count
from tidings.store.tables.derived import names


@dataclass(frozen=True)
class NameProfile:
    """A companion's `count` is the number of stories that it shares with the name."""

    name: NameCount
    stories: int
    coverage: DayCounts
    dossiers: Page[Ranked]
    companions: list[NameCount]


def profile_name(
    connection: Connection,
    audience: Audience,
    wanted: int,
    query: Query,
    order: Order,
    number: int,
    size: int,
) -> NameProfile:
    name = find_name(connection, audience, wanted)
    ranking = Ranking.of(connection, audience, all_of(Filter("name", name.text, whole=True), query))
    companions = [
        NameCount(name_id(text), text, kind, count)
        for kind, counts in count_names(connection, ranking.hits).items()
        for text, count in top(counts)
        if text != name.text
    ]
    dossiers = ranking.listing(order, "all", number, size)
    return NameProfile(name, len(ranking.hits), ranking.hits.per_day(), dossiers, companions)


def find_name(connection: Connection, audience: Audience, wanted: int) -> NameCount:
    stories = name_count(audience)
    found = connection.execute(
        select(names.c.id, names.c.text, names.c.type, stories).where(
            names.c.id == wanted, stories > 0
        )
    ).first()
    if found is None:
        raise NotFoundError("No story has this name.")
    return NameCount(*found)
