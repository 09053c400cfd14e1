"""Bursts as readers see them, with the dossiers and stories that they are about."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from msgspec import msgpack
from sqlalchemy import ColumnElement, Connection, Select, Table, func, select

from tidings.model.bursts import Burst, BurstDossier, Chart
from tidings.model.errors import NotFoundError
from tidings.store.audience import Audience, visible
from tidings.store.bulk import among
from tidings.store.lookups import KeyedQuery, Lookup
from tidings.store.search.arrays import Ints, fetch_columns, is_among
from tidings.store.tables.bursts import burst_stories, bursts
from tidings.store.tables.derived import dossier_cards, placements

MOST_DOSSIERS = 10
DOSSIER_SHARE = 0.25  # of a dossier's reports that must have a feature for it to be the dossier's
DOSSIER_FEATURES = 6
_EXPORT_PAGE = 500
_FEW_STORIES = 5000  # whose bursts are looked up sooner than a year of them is read
# A burst is within some stories if more than a stray few of its own are among them.
_FEWEST_MATCHES = 2
_LEAST_SHARE = 0.1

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
    ranked = _touching(audience, first, last).order_by(bursts.c.score.desc(), bursts.c.id)
    ids = connection.scalars(ranked.limit(limit).offset(offset)).all()
    return load_bursts(connection, audience, ids)


def count_bursts(
    connection: Connection, audience: Audience, first: date = date.min, last: date = date.max
) -> int:
    counted = _touching(audience, first, last).with_only_columns(func.count())
    return connection.scalar(counted) or 0


def load_bursts(connection: Connection, audience: Audience, ids: Sequence[int]) -> list[Burst]:
    """In the order of the ids, without those that the audience cannot see."""
    rows = {row.id: row for row in _bursts(connection, ids, audience)}
    dossiers = _dossiers(connection, audience, rows)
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
        # A burst has no dossiers if its stories were deleted or made private a moment ago.
        for row in (rows[each] for each in ids if dossiers[each])
    ]


def get_burst(connection: Connection, audience: Audience, burst_id: int) -> Burst:
    found = load_bursts(connection, audience, [burst_id])
    if not found:
        raise NotFoundError("There is no such burst.")
    return found[0]


def all_bursts(connection: Connection, audience: Audience) -> Iterator[Burst]:
    """In order of their first day."""
    every = select(bursts.c.id).where(visible(bursts, audience))
    ids = connection.scalars(every.order_by(bursts.c.id)).all()
    for start in range(0, len(ids), _EXPORT_PAGE):
        yield from load_bursts(connection, audience, ids[start : start + _EXPORT_PAGE])


def bursts_about(
    connection: Connection, audience: Audience, first: date, last: date, story_ids: Ints
) -> list[int]:
    """The period's bursts within these stories, each by its score and its share among them."""
    touching = _touching(audience, first, last)
    links = select(*burst_stories.c["burst_id", "story_id"]).where(visible(burst_stories, audience))
    if len(story_ids) <= _FEW_STORIES:
        links = links.where(among(connection, burst_stories.c.story_id, story_ids.tolist()))
    owners, stories = fetch_columns(connection, links.where(burst_stories.c.burst_id.in_(touching)))
    ids, counts = np.unique(owners[is_among(stories, story_ids)], return_counts=True)
    enough = counts >= _FEWEST_MATCHES
    matches = dict(zip(ids[enough].tolist(), counts[enough].tolist(), strict=True))
    weights = {
        each: score * matches[each] / size
        for each, score, size in _strengths(connection, matches, audience)
        if matches[each] >= _LEAST_SHARE * size
    }
    return sorted(weights, key=lambda each: (-weights[each], each))


def load_charts(
    connection: Connection, audience: Audience, ids: Collection[int]
) -> dict[int, Chart]:
    """By burst: each feature's observed and expected stories and its χ², day by day."""
    return {each: _unpack_chart(chart) for each, chart in _charts(connection, ids, audience)}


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
    rows = _counted_links(connection, dossier_ids, audience, "dossier_id")
    linked = _bursts(connection, {row[0] for row in rows}, audience)
    by_id = {burst.id: (-burst.score, burst.id, burst.features) for burst in linked}
    having: defaultdict[int, dict[int, list[int]]] = defaultdict(dict)
    for burst_id, dossier, bits, count in rows:
        counts = having[dossier].setdefault(burst_id, [0] * len(by_id[burst_id][2]))
        for place in _places(bits):
            counts[place] += count
    features = {}
    for dossier, _, reports in _cards(connection, having, audience):
        totals: dict[str, int] = {}
        for _, burst_id, spellings in sorted(by_id[each] for each in having[dossier]):
            for feature, count in zip(spellings, having[dossier][burst_id], strict=True):
                totals[feature] = totals.get(feature, 0) + count
        own = [feature for feature, count in totals.items() if count >= DOSSIER_SHARE * reports]
        features[dossier] = own[:DOSSIER_FEATURES]
    return features


@lru_cache(maxsize=4096)
def _places(bits: int) -> tuple[int, ...]:
    return tuple(place for place in range(bits.bit_length()) if bits >> place & 1)


def _touching(audience: Audience, first: date, last: date) -> Select[int]:
    during = bursts.c.first_day <= last.toordinal(), bursts.c.last_day >= first.toordinal()
    return select(bursts.c.id).where(visible(bursts, audience), *during)


def _by_id(table: Table, *names: str) -> Lookup:
    columns = select(table.c.id, *table.c[names])
    return Lookup(lambda audience: (table.c.id, columns.where(visible(table, audience))))


_bursts = _by_id(bursts, "first_day", "last_day", "score", "stories", "features")
_strengths = _by_id(bursts, "score", "stories")
_charts = _by_id(bursts, "chart")
_cards = _by_id(dossier_cards, "headline", "reports")


def _links(audience: Audience, *columns: ColumnElement[Any]) -> Select[*tuple[Any, ...]]:
    return (
        select(*columns)
        .join_from(burst_stories, placements, placements.c.story_id == burst_stories.c.story_id)
        .where(visible(burst_stories, audience), visible(placements, audience))
    )


@Lookup
def _counted_links(audience: Audience, key: Literal["burst_id", "dossier_id"]) -> KeyedQuery:
    """How many stories each burst has in each dossier, by which of its features they have."""
    grouped = burst_stories.c.burst_id, placements.c.dossier_id, burst_stories.c.features
    counted = _links(audience, *grouped, func.count()).group_by(*grouped).order_by(*grouped)
    return counted.selected_columns[key], counted


def _dossiers(
    connection: Connection, audience: Audience, burst_ids: Collection[int]
) -> defaultdict[int, list[BurstDossier]]:
    """Closest is the dossier that has the most of the burst's features, and little else."""
    closeness: defaultdict[int, Counter[int]] = defaultdict(Counter)
    stories: defaultdict[tuple[int, int], int] = defaultdict(int)
    for burst, dossier, bits, count in _counted_links(connection, burst_ids, audience, "burst_id"):
        closeness[burst][dossier] += count * (bits.bit_count() + (bits & 1))  # the leader twice
        stories[burst, dossier] += count
    likely = {burst: each.most_common(2 * MOST_DOSSIERS) for burst, each in closeness.items()}
    ids = {dossier for each in likely.values() for dossier, _ in each}
    cards = {card.id: card for card in _cards(connection, ids, audience)}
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
