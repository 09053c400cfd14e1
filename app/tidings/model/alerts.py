"""Alerts, the notices that they give, and the rules for when one is due."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta, tzinfo
from typing import Literal, NamedTuple

# A story that was older than this when it came in is history. A feed may be down for a weekend.
NEWS_FOR = timedelta(days=3)
# An alert ignores what was published before it, allowing for dates without a time, in any zone.
BEFORE_ALERT = timedelta(hours=36)
GROWTH = 3  # new reports; fewer are the usual trickle of follow-ups
QUIET = timedelta(days=1)  # sooner than this after a notice, a dossier must also have doubled
BURST_REPORTS = 3  # fewer are a passing mention in a burst about something else
BURST_SHARE = 1 / 3  # a burst often spans a few dossiers, of which one is watched

NoticeKind = Literal["match", "growth", "burst", "trouble"]


@dataclass(frozen=True)
class Rule:
    """What an alert's owner chooses. Without `digest_hour`, notices come at once."""

    query: str = ""
    name: str = ""
    on_match: bool = True
    on_burst: bool = True
    min_sources: int = 1
    digest_hour: int | None = None
    channel_id: int | None = None
    paused: bool = False


@dataclass(frozen=True)
class Alert:
    """A saved search, or a watch if `watched` has the path of a dossier, storyline or name."""

    id: int
    rule: Rule
    watched: str | None
    created: datetime
    next_digest: datetime | None


@dataclass(frozen=True)
class News:
    """What a notice says. `path` is a page of Tidings, and `reason` the name of the alert."""

    kind: NoticeKind
    headline: str
    detail: str
    path: str
    reason: str


@dataclass(frozen=True)
class Notice(News):
    id: int
    at: datetime
    read: bool


class Match(NamedTuple):
    """A story that matched an alert."""

    story_id: int
    report: int  # the story that it is a copy of, or else itself
    told: datetime | None


def new_reports(matches: Sequence[Match]) -> int:
    return len({each.report for each in matches} - {each.report for each in matches if each.told})


def notice_due(matches: Sequence[Match], now: datetime) -> Literal["match", "growth"] | None:
    """For one alert and the stories that are now in one dossier, however they came together."""
    told = {each.report: each.told for each in matches if each.told}
    if not told:
        return "match"
    needed = GROWTH if now - max(told.values()) >= QUIET else max(GROWTH, len(told))
    return "growth" if new_reports(matches) >= needed else None


def is_own_burst(matched: int, stories: int) -> bool:
    return matched >= max(BURST_REPORTS, BURST_SHARE * stories)


def next_digest(hour: int | None, now: datetime, zone: tzinfo) -> datetime | None:
    if hour is None:
        return None
    today = now.astimezone(zone).date()
    days = (today, today + timedelta(days=1))
    moments = (datetime.combine(day, time(hour), zone).astimezone(UTC) for day in days)
    return next(moment for moment in moments if moment > now)
