"""The bursts of a period, within a filter, with the counts that show them."""

from dataclasses import dataclass, replace
from datetime import date

from sqlalchemy import Connection

from tidings.model.bursts import Burst, Chart
from tidings.model.paging import Page
from tidings.model.period import Period
from tidings.store.audience import Audience
from tidings.store.browsing.scope import Scope
from tidings.store.browsing.story_rows import StoryRow, load_story_rows
from tidings.store.bursts import (
    bursts_about,
    count_bursts,
    get_burst,
    load_bursts,
    load_charts,
    ranked_bursts,
    stories_of_burst,
)

_RECENT_DAYS = 2  # a burst that lasted until yesterday may go on: today's news is not all in yet


@dataclass(slots=True)  # a page has thousands, and a frozen one is slow to make
class FeatureDay:
    day: date
    observed: int
    expected: float
    chi_square: float  # 0 where no more than expected was observed


@dataclass(frozen=True)
class BurstFeature:
    text: str
    is_name: bool
    days: list[FeatureDay]  # those with news, in and around the burst


@dataclass(frozen=True)
class LinkedDossier:
    id: int
    headline: str
    stories: int  # of the burst


@dataclass(frozen=True)
class ShownBurst:
    id: int
    headline: str
    start: date
    end: date
    score: float
    stories: int
    features: list[BurstFeature]  # strongest first
    dossiers: list[LinkedDossier]  # closest first


def page_of_bursts(
    connection: Connection, scope: Scope, number: int, size: int
) -> Page[ShownBurst]:
    """Strongest first. Under a filter, only the bursts that are about its stories."""
    audience, period, matches = scope.audience, scope.period, scope.matches
    if period is None:
        return Page([], 0, number, size)
    offset, days = (number - 1) * size, (period.first, period.last)
    if matches is None:
        found = ranked_bursts(connection, audience, *days, limit=size, offset=offset)
        total = count_bursts(connection, audience, *days)
    else:
        ids = bursts_about(connection, audience, *days, matches.ids)
        found = load_bursts(connection, audience, ids[offset : offset + size])
        total = len(ids)
    return Page(_shown(connection, audience, found), total, number, size)


def bursting_now(connection: Connection, scope: Scope, most: int) -> list[ShownBurst]:
    """Now is the stream's: the last day with news of the period on show."""
    if scope.period is None or not len(scope.hits):
        return []
    recent = Period.ending(date.fromordinal(scope.hits.days.max()), _RECENT_DAYS)
    return page_of_bursts(connection, replace(scope, period=recent), 1, most).items


def find_burst(connection: Connection, audience: Audience, burst_id: int) -> ShownBurst:
    return _shown(connection, audience, [get_burst(connection, audience, burst_id)])[0]


def page_of_burst_stories(
    connection: Connection, audience: Audience, burst_id: int, number: int, size: int
) -> Page[StoryRow]:
    ids = stories_of_burst(connection, audience, burst_id)
    rows = load_story_rows(connection, audience, ids[(number - 1) * size : number * size])
    return Page(rows, len(ids), number, size)


def _shown(connection: Connection, audience: Audience, found: list[Burst]) -> list[ShownBurst]:
    charts = load_charts(connection, audience, [burst.id for burst in found])
    return [
        ShownBurst(
            burst.id,
            burst.headline,
            burst.start,
            burst.end,
            burst.score,
            burst.stories,
            _features(charts[burst.id]),
            [LinkedDossier(each.id, each.headline, each.stories) for each in burst.dossiers],
        )
        for burst in found
    ]


def _features(chart: Chart) -> list[BurstFeature]:
    days = [date.fromordinal(day) for day in chart.days]
    return [
        BurstFeature(
            each.text,
            each.is_name,
            list(map(FeatureDay, days, each.observed, each.expected, each.chi_square)),
        )
        for each in chart.features
    ]
