"""Each account's alerts: its saved searches, and one for each of its watches."""

from dataclasses import asdict, dataclass, fields, replace
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Select, func, select

from tidings.model.alerts import Alert, Rule, next_digest
from tidings.model.channels import one_line
from tidings.model.errors import InputError, NotFoundError
from tidings.query.parser import parse
from tidings.store import counters
from tidings.store.alerts.channels import get_channel
from tidings.store.database import Database
from tidings.store.installation import time_zone
from tidings.store.tables.accounts import accounts
from tidings.store.tables.alerts import alert_matches, alerts
from tidings.store.tables.desks import watches
from tidings.store.watches import Watch, remove_watch, watches_of

MOST_SEARCHES = 200  # for each account
MOST_SOURCES = 100
LONGEST_NAME = 100


@dataclass(frozen=True)
class OwnedAlert:
    alert: Alert
    account_id: int
    arrival: int
    watch: Watch | None


def alerts_of(connection: Connection, account_id: int) -> list[Alert]:
    """Newest first."""
    return [owned.alert for owned in reversed(_read(connection, account_id))]


def active_alerts(connection: Connection) -> list[OwnedAlert]:
    disabled = set(connection.scalars(select(accounts.c.id).where(accounts.c.disabled)))
    found = _read(connection, None)
    return [o for o in found if not o.alert.rule.paused and o.account_id not in disabled]


def get_alert(connection: Connection, account_id: int, alert_id: int) -> Alert:
    return _own(connection, account_id, alert_id).alert


def add_alert(connection: Connection, account_id: int, rule: Rule) -> Alert:
    """Saving the same search in the same way again, as by a double click, adds nothing."""
    rule = _checked(connection, account_id, rule, is_watch=False)
    searches = [each for each in alerts_of(connection, account_id) if not each.watched]
    if same := next((each for each in searches if each.rule == rule), None):
        return same
    if len(searches) >= MOST_SEARCHES:
        raise InputError(f"An account has at most {MOST_SEARCHES} saved searches.")
    now = datetime.now(UTC)
    added = alerts.insert().values(
        **asdict(rule),
        account_id=account_id,
        arrival=counters.current(connection, "arrival"),
        created=now,
        next_digest=next_digest(rule.digest_hour, now, time_zone(connection)),
    )
    alert_id = connection.execute(added.returning(alerts.c.id)).scalar_one()
    return get_alert(connection, account_id, alert_id)


def change_alert(connection: Connection, account_id: int, alert_id: int, rule: Rule) -> Alert:
    old = get_alert(connection, account_id, alert_id)
    if old.watched:
        rule = replace(rule, query="", name=rule.name.strip() or old.rule.name)
    rule = _checked(connection, account_id, rule, is_watch=bool(old.watched))
    change = alerts.update().where(alerts.c.id == alert_id).values(asdict(rule))
    now = datetime.now(UTC)
    if rule.digest_hour != old.rule.digest_hour:
        # What a cancelled digest has gathered is told now.
        due = next_digest(rule.digest_hour, now, time_zone(connection)) or now
        change = change.values(next_digest=due)
    if rule.query != old.rule.query or rule.on_match > old.rule.on_match:
        untold = alert_matches.c.alert_id == alert_id, alert_matches.c.told.is_(None)
        connection.execute(alert_matches.delete().where(*untold))
    connection.execute(change)
    return get_alert(connection, account_id, alert_id)


def remove_alert(connection: Connection, account_id: int, alert_id: int) -> None:
    if watch := _own(connection, account_id, alert_id).watch:
        remove_watch(connection, account_id, watch.subject)
    connection.execute(alerts.delete().where(alerts.c.id == alert_id))


def has_new_watches(connection: Connection) -> bool:
    return connection.execute(_new_watches().limit(1)).first() is not None


def adopt_watches(database: Database) -> None:
    """Give each new watch its alert, which counts from when the watch began."""
    with database.read() as connection:
        if not has_new_watches(connection):
            return
    with database.write() as connection:
        for watch in connection.execute(_new_watches()).all():
            rule = Rule(name=one_line(watch.label)[:LONGEST_NAME])
            began = {"arrival": watch.arrival, "created": watch.created}
            owner = {"account_id": watch.account_id, "watch_id": watch.id}
            connection.execute(alerts.insert().values(asdict(rule) | began | owner))


def has_due_digests(connection: Connection, now: datetime) -> bool:
    return bool(connection.scalar(select(func.count()).where(alerts.c.next_digest <= now)))


def schedule_digests(connection: Connection, now: datetime) -> None:
    zone, is_due = time_zone(connection), alerts.c.next_digest <= now
    for hour in connection.scalars(select(alerts.c.digest_hour).where(is_due).distinct()).all():
        same = alerts.update().where(is_due, alerts.c.digest_hour == hour)
        connection.execute(same.values(next_digest=next_digest(hour, now, zone)))


def _checked(connection: Connection, account_id: int, rule: Rule, *, is_watch: bool) -> Rule:
    query, name = one_line(rule.query), one_line(rule.name)
    if not (rule.on_match or rule.on_burst):
        raise InputError("Choose to be told of matches, of bursts, or of both.")
    if not 1 <= rule.min_sources <= MOST_SOURCES:
        raise InputError(f"The minimum of sources is a number from 1 to {MOST_SOURCES}.")
    if rule.digest_hour is not None and not 0 <= rule.digest_hour < 24:
        raise InputError("The hour of a digest is a number from 0 to 23.")
    if len(name) > LONGEST_NAME:
        raise InputError(f"A name has at most {LONGEST_NAME} characters.")
    if not is_watch and parse(query) is None and rule.on_match and rule.min_sources == 1:
        raise InputError("Every story would match. Give a search, or a minimum of sources.")
    if rule.channel_id is not None:
        get_channel(connection, account_id, rule.channel_id)
    return replace(rule, query=query, name=name or query[:LONGEST_NAME] or "All news")


def _new_watches() -> Select[*tuple[Any, ...]]:
    return select(watches).where(~select(alerts).where(alerts.c.watch_id == watches.c.id).exists())


def _own(connection: Connection, account_id: int, alert_id: int) -> OwnedAlert:
    for owned in _read(connection, account_id):
        if owned.alert.id == alert_id:
            return owned
    raise NotFoundError("There is no such alert.")


def _read(connection: Connection, account_id: int | None) -> list[OwnedAlert]:
    """Of two watches that a merge made one, only the older has a say."""
    watched = {watch.id: watch for watch in watches_of(connection, account_id)}
    about = alerts.c["id", "watch_id", "account_id", "arrival", "created", "next_digest"]
    wanted = select(*about, *(alerts.c[field.name] for field in fields(Rule)))
    if account_id is not None:
        wanted = wanted.where(alerts.c.account_id == account_id)
    rows = connection.execute(wanted.order_by(alerts.c.created, alerts.c.id))
    found = []
    for alert_id, watch_id, owner, arrival, created, due, *rule in rows:
        if (watch := watched.get(watch_id)) or watch_id is None:
            alert = Alert(
                alert_id, Rule(*rule), watch.subject.path if watch else None, created, due
            )
            found.append(OwnedAlert(alert, owner, arrival, watch))
    return found
