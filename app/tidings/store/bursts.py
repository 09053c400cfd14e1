"""Bursts as readers see them, with the dossiers and stories that they are about."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from typing import Any

from msgspec import msgpack
from sqlalchemy import ColumnElement, Connection, Row, Select, func, select

from tidings.model.bursts import Burst, BurstDossier, Chart
from tidings.model.errors import NotFoundError
from tidings.store.audience import Audience, visible
from tidings.store.bulk import among
from tidings.store.tables.bursts import burst_stories, bursts
from tidings.store.tables.derived import dossier_cards, placements

MOST_DOSSIERS = 10
DOSSIER_SHARE = 0.25  # of a dossier's reports that must have a feature for it to be the dossier's
DOSSIER_FEATURES = 6
_EXPORT_PAGE = 500

_unpack_chart = msgpack.Decoder(Chart).decode


def ranked_bursts(
    connection: Connection,
    audience: Audience,
    first: date = date.min,
    last: date = date.max,
    *,
    limit: int = 50,
    offset: int = 0,
) -> list[Burst]:
    """The bursts that touch the period, strongest first."""
    chosen = (
        _bursts(audience).where(_touching(first, last)).order_by(bursts.c.score.desc(), bursts.c.id)
    )
    return _load(connection, audience, chosen.limit(limit).offset(offset))


def count_bursts(
    connection: Connection, audience: Audience, first: date = date.min, last: date = date.max
) -> int:
    counted = select(func.count()).where(visible(bursts, audience), _touching(first, last))
    return connection.scalar(counted) or 0


def load_bursts(connection: Connection, audience: Audience, ids: Sequence[int]) -> list[Burst]:
    """In the order of the ids, without those that the audience cannot see."""
    chosen = _bursts(audience).where(among(connection, bursts.c.id, ids))
    by_id = {burst.id: burst for burst in _load(connection, audience, chosen)}
    return [by_id[each] for each in ids if each in by_id]


def get_burst(connection: Connection, audience: Audience, burst_id: int) -> Burst:
    found = load_bursts(connection, audience, [burst_id])
    if not found:
        raise NotFoundError("There is no such burst.")
    return found[0]


def all_bursts(
    connection: Connection, audience: Audience, first: date = date.min, last: date = date.max
) -> Iterator[Burst]:
    """In order of their first day."""
    after = 0
    chosen = (
        _bursts(audience).where(_touching(first, last)).order_by(bursts.c.id).limit(_EXPORT_PAGE)
    )
    while page := _load(connection, audience, chosen.where(bursts.c.id > after)):
        yield from page
        after = page[-1].id


def load_charts(
    connection: Connection, audience: Audience, ids: Collection[int]
) -> dict[int, Chart]:
    """By burst: each feature's observed and expected stories and its χ², day by day."""
    rows = select(bursts.c.id, bursts.c.chart).where(
        visible(bursts, audience), among(connection, bursts.c.id, ids)
    )
    return {burst_id: _unpack_chart(chart) for burst_id, chart in connection.execute(rows)}


def stories_of_burst(connection: Connection, audience: Audience, burst_id: int) -> list[int]:
    """Those with the most of its features first."""
    rows = connection.execute(
        _links(audience, burst_stories.c.story_id, burst_stories.c.features).where(
            burst_stories.c.burst_id == burst_id
        )
    )
    return [story for story, _ in sorted(rows, key=lambda row: (-row[1].bit_count(), row[0]))]


def bursty_features(
    connection: Connection, audience: Audience, dossier_ids: Collection[int]
) -> dict[int, list[str]]:
    """By dossier, the features of bursts that a fair share of its reports have, strongest first."""
    grouped = placements.c.dossier_id, burst_stories.c.burst_id, burst_stories.c.features
    links = _links(audience, *grouped, func.count()).group_by(*grouped)
    rows = connection.execute(links.where(among(connection, grouped[0], dossier_ids))).all()
    reports = {
        card.id: card.reports for card in _cards(connection, audience, {row[0] for row in rows})
    }
    linked = _bursts(audience).where(among(connection, bursts.c.id, {row[1] for row in rows}))
    by_id = {burst.id: (burst.score, burst.features) for burst in connection.execute(linked)}
    having: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for dossier, burst_id, bits, count in sorted(rows, key=lambda row: (-by_id[row[1]][0], row[1])):
        for place, feature in enumerate(by_id[burst_id][1]):
            having[dossier][feature] += count * (bits >> place & 1)
    features = {}
    for dossier in reports:
        fewest = DOSSIER_SHARE * reports[dossier]
        own = [feature for feature, count in having[dossier].items() if count and count >= fewest]
        features[dossier] = own[:DOSSIER_FEATURES]
    return features


def _bursts(audience: Audience) -> Select[*tuple[Any, ...]]:
    columns = (column for column in bursts.c if column is not bursts.c.chart)
    return select(*columns).where(visible(bursts, audience))


def _touching(first: date, last: date) -> ColumnElement[bool]:
    return (bursts.c.first_day <= last.toordinal()) & (bursts.c.last_day >= first.toordinal())


def _links(audience: Audience, *columns: ColumnElement[Any]) -> Select[*tuple[Any, ...]]:
    return (
        select(*columns)
        .join_from(burst_stories, placements, placements.c.story_id == burst_stories.c.story_id)
        .where(visible(burst_stories, audience), visible(placements, audience))
    )


def _cards(
    connection: Connection, audience: Audience, ids: Collection[int]
) -> Sequence[Row[int, str, int]]:
    cards = select(dossier_cards.c.id, dossier_cards.c.headline, dossier_cards.c.reports)
    wanted = visible(dossier_cards, audience), among(connection, dossier_cards.c.id, ids)
    return connection.execute(cards.where(*wanted)).all()


def _load(
    connection: Connection, audience: Audience, chosen: Select[*tuple[Any, ...]]
) -> list[Burst]:
    rows = connection.execute(chosen).all()
    dossiers = _dossiers(connection, audience, [row.id for row in rows])
    return [
        Burst(
            id=row.id,
            start=date.fromordinal(row.first_day),
            end=date.fromordinal(row.last_day),
            score=row.score,
            features=row.features,
            stories=row.stories,
            dossiers=dossiers[row.id],
        )
        for row in rows
        if dossiers[row.id]  # its stories were deleted or made private a moment ago
    ]


def _dossiers(
    connection: Connection, audience: Audience, burst_ids: Collection[int]
) -> defaultdict[int, list[BurstDossier]]:
    """Closest is the dossier that has the most of the burst's features, and little else."""
    grouped = burst_stories.c.burst_id, placements.c.dossier_id, burst_stories.c.features
    links = _links(audience, *grouped, func.count()).group_by(*grouped)
    closeness: defaultdict[int, Counter[int]] = defaultdict(Counter)
    stories: Counter[tuple[int, int]] = Counter()
    for burst, dossier, bits, count in connection.execute(
        links.where(among(connection, grouped[0], burst_ids)).order_by(grouped[1])
    ):
        closeness[burst][dossier] += count * (bits.bit_count() + (bits & 1))  # the leader twice
        stories[burst, dossier] += count
    likely = {burst: each.most_common(2 * MOST_DOSSIERS) for burst, each in closeness.items()}
    ids = {dossier for each in likely.values() for dossier, _ in each}
    cards = {card.id: card for card in _cards(connection, audience, ids)}
    found = defaultdict(list)
    for burst, each in likely.items():
        ranked = sorted(
            (-features * min(1, stories[burst, dossier] / cards[dossier].reports) ** 0.5, dossier)
            for dossier, features in each
            if dossier in cards
        )
        found[burst] = [
            BurstDossier(dossier, cards[dossier].headline, stories[burst, dossier])
            for _, dossier in ranked[:MOST_DOSSIERS]
        ]
    return found
