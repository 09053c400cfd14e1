"""Notices for bursts among the stories that matched.

A burst's id can change as it grows, so it is known again by its stories and linked by its days.
"""

from collections import defaultdict
from collections.abc import Collection
from datetime import date, datetime
from typing import Any
from urllib.parse import urlencode

from sqlalchemy import Connection, Row, select

from tidings.model.alerts import BURST_REPORTS, NEWS_FOR, News, is_own_burst
from tidings.query.writing import quoted
from tidings.store.alerts.notices import Addressed
from tidings.store.alerts.telling import PLACED_MATCHES, Ready, addressed, mark
from tidings.store.audience import visible
from tidings.store.bulk import among
from tidings.store.tables.alerts import alert_matches
from tidings.store.tables.bursts import burst_stories, bursts
from tidings.store.tables.derived import placements

_Row = Row[*tuple[Any, ...]]
_FEATURES_NAMED = 3
_KNOWN_BY = BURST_REPORTS - 1  # stories of a burst that was told; it may shed one as it grows


def tell_bursts(connection: Connection, ready: Ready, now: datetime) -> list[Addressed]:
    """Strongest first."""
    recent = select(*bursts.c["id", "first_day", "last_day", "stories", "features"]).where(
        visible(bursts, "members"), bursts.c.last_day >= (now - NEWS_FOR).toordinal()
    )
    found = connection.execute(recent.order_by(bursts.c.score.desc())).all()
    matched = _matches_by_burst(connection, [burst.id for burst in found])
    told = []
    marked: set[tuple[int, int]] = set()
    for burst in found:
        for alert_id, own in matched[burst.id].items():
            if alert_id not in ready or not (rule := ready[alert_id].alert.rule).on_burst:
                continue
            fresh = {(row.story_id, alert_id) for row in own if not row.in_burst} - marked
            if len(own) - len(fresh) < _KNOWN_BY:
                sources = len({row.source_id for row in own if row.copy_of is None})
                if not is_own_burst(len(own), burst.stories) or sources < rule.min_sources:
                    continue
                news = _news(burst, len(own), rule.name)
                told.append(addressed(ready[alert_id], news, own[0].story_id))
            marked |= fresh
    mark(connection, marked, in_burst=True)
    return told


def _matches_by_burst(
    connection: Connection, burst_ids: Collection[int]
) -> dict[int, dict[int, list[_Row]]]:
    """By burst, and then by alert."""
    rows = connection.execute(
        select(burst_stories.c.burst_id, alert_matches, *placements.c["source_id", "copy_of"])
        .join_from(PLACED_MATCHES, burst_stories, burst_stories.c.story_id == placements.c.story_id)
        .where(visible(burst_stories, "members"))
        .where(among(connection, burst_stories.c.burst_id, burst_ids))
    )
    groups: dict[int, dict[int, list[_Row]]] = {each: defaultdict(list) for each in burst_ids}
    for row in rows:
        groups[row.burst_id][row.alert_id].append(row)
    return groups


def _news(burst: _Row, matched: int, reason: str) -> News:
    first, last = date.fromordinal(burst.first_day), date.fromordinal(burst.last_day)
    where = urlencode({"q": quoted(burst.features[0]), "from": first, "to": last})
    headline = ", ".join(burst.features[:_FEATURES_NAMED])
    detail = f"A burst of {burst.stories:,} reports, of which {matched:,} match"
    return News("burst", headline, detail, f"/bursts?{where}", reason)
