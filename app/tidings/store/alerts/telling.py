"""From the stories that matched to the notices that are due. It marks what it tells."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Connection, bindparam, func, select

from tidings.model.alerts import (
    NEWS_FOR,
    Match,
    News,
    new_reports,
    notice_due,
)
from tidings.store.alerts.notices import Addressed
from tidings.store.alerts.rules import OwnedAlert
from tidings.store.bulk import among, insert_rows
from tidings.store.cards import Card, load_brief_cards
from tidings.store.tables.alerts import alert_matches as matches
from tidings.store.tables.alerts import alerts
from tidings.store.tables.derived import placements
from tidings.store.tables.identity import redirects
from tidings.store.tables.received import stories

_REMEMBERED = timedelta(days=90)  # dossiers stop growing long before
PLACED_MATCHES = matches.join(placements, placements.c.story_id == matches.c.story_id)

Ready = Mapping[int, OwnedAlert]  # by id: the alerts that may give notices now


def add_matches(connection: Connection, pairs: Collection[tuple[int, int]], now: datetime) -> None:
    """Leaves out stories and alerts that were deleted since the pairs were found."""
    is_paired = among(connection, stories.c.id, {story_id for story_id, _ in pairs})
    story_ids = set(connection.scalars(select(stories.c.id).where(is_paired)))
    alert_ids = set(connection.scalars(select(alerts.c.id)))
    rows = (
        (story_id, alert_id, now.timestamp(), None, False)
        for story_id, alert_id in pairs
        if story_id in story_ids and alert_id in alert_ids
    )
    insert_rows(connection, matches, rows, "ON CONFLICT DO NOTHING")
    connection.execute(matches.delete().where(matches.c.matched < now - _REMEMBERED))


def tell_dossiers(
    connection: Connection, ready: Ready, arrived: Collection[int], now: datetime
) -> list[Addressed]:
    """Those with the most independent sources first. `arrived` are the stories just come in."""
    ready = {each: owned for each, owned in ready.items() if owned.alert.rule.on_match}
    groups = _matches_by_dossier(connection, _candidates(connection, ready, arrived, now))
    due = {key: kind for key, found in groups.items() if (kind := notice_due(found, now))}
    ids = sorted({dossier_id for _, dossier_id in due})
    sources = _independent_sources(connection, ids)
    cards = {card.id: card for card in load_brief_cards(connection, "members", "dossier", ids)}
    told, marked = [], []
    for key in sorted(due, key=lambda key: (-sources[key[1]], key)):
        owned, card, found = ready[key[0]], cards[key[1]], groups[key]
        if sources[card.id] < owned.alert.rule.min_sources:
            continue
        detail = _describe(card, new_reports(found), sources[card.id])
        name = owned.alert.rule.name
        reason = "Watched" if owned.watch and name == card.headline else name
        news = News(due[key], card.headline, detail, card.path, reason)
        quoted = card.headline_source.story if card.headline_source else found[0].story_id
        told.append(addressed(owned, news, quoted))
        marked += [(each.story_id, key[0]) for each in found if not each.told]
    mark(connection, marked, told=now)
    return told


def _candidates(
    connection: Connection, ready: Ready, arrived: Collection[int], now: datetime
) -> set[tuple[int, int]]:
    """Pairs of an alert and a dossier with an untold match, where something may have changed."""
    dossier, alert = placements.c.dossier_id, matches.c.alert_id
    new = placements.alias()
    grown = select(new.c.dossier_id).where(among(connection, new.c.story_id, arrived))
    merged = select(redirects).where(redirects.c.kind == "dossier", redirects.c.new_id == dossier)
    demanding = [each for each, owned in ready.items() if owned.alert.rule.min_sources > 1]
    digests = [each for each, owned in ready.items() if owned.alert.next_digest]
    reasons: list[ColumnElement[bool]] = [
        dossier.in_(grown),
        among(connection, alert, digests),
        # A merge can bring a dossier to its minimum of sources without any new story.
        among(connection, alert, demanding)
        & (matches.c.matched > now - NEWS_FOR)
        & merged.exists(),
    ]
    untold = (
        select(alert, dossier)
        .select_from(PLACED_MATCHES)
        .where(matches.c.told.is_(None))
        .distinct()
    )
    pairs = (pair for reason in reasons for pair in connection.execute(untold.where(reason)))
    return {(alert_id, dossier_id) for alert_id, dossier_id in pairs if alert_id in ready}


def _matches_by_dossier(
    connection: Connection, pairs: set[tuple[int, int]]
) -> dict[tuple[int, int], list[Match]]:
    report = func.coalesce(placements.c.copy_of, placements.c.story_id)
    rows = connection.execute(
        select(
            matches.c.alert_id, placements.c.dossier_id, matches.c.story_id, report, matches.c.told
        )
        .select_from(PLACED_MATCHES)
        .where(among(connection, placements.c.dossier_id, {each for _, each in pairs}))
    )
    groups = defaultdict(list)
    for alert_id, dossier_id, *match in rows:
        if (alert_id, dossier_id) in pairs:
            groups[alert_id, dossier_id].append(Match(*match))
    return groups


def _independent_sources(connection: Connection, ids: Collection[int]) -> dict[int, int]:
    """A source that only copies another's report does not count."""
    counted = (
        select(placements.c.dossier_id, func.count(placements.c.source_id.distinct()))
        .where(among(connection, placements.c.dossier_id, ids), placements.c.copy_of.is_(None))
        .group_by(placements.c.dossier_id)
    )
    return dict.fromkeys(ids, 1) | dict(connection.execute(counted).all())


def _describe(card: Card, new: int, sources: int) -> str:
    reports = f"{new:,} new report{'s' if new > 1 else ''}"
    if card.size == 1:
        return reports
    independent = f"{sources:,} independent source{'s' if sources > 1 else ''}"
    if new == card.size:
        return f"{reports} from {independent}"
    return f"{reports}; {card.size:,} stories in all, from {independent}"


def addressed(owned: OwnedAlert, news: News, story_id: int) -> Addressed:
    rule = owned.alert.rule
    channel_ids = [rule.channel_id] if rule.channel_id else []
    return Addressed(news, owned.account_id, channel_ids, rule.digest_hour is not None, story_id)


def mark(connection: Connection, pairs: Iterable[tuple[int, int]], **values: object) -> None:
    if keys := [{"story": story_id, "alert": alert_id} for story_id, alert_id in pairs]:
        one = matches.c.story_id == bindparam("story"), matches.c.alert_id == bindparam("alert")
        connection.execute(matches.update().where(*one).values(values), keys)
