"""Notices for what has arrived. The cursor moves in the transaction that writes them."""

from datetime import datetime

from msgspec import Struct, json

from tidings.store import counters
from tidings.store.alerts import rules, telling
from tidings.store.alerts.bursting import tell_bursts
from tidings.store.alerts.matching import arrived_between, find_matches
from tidings.store.alerts.notices import tell
from tidings.store.database import Connection
from tidings.store.installation import get_value, set_value
from tidings.worker.context import Context

ARRIVALS_AT_ONCE = 2_000  # keeps the transaction short


class _Cursor(Struct):
    arrival: int = 0
    revision: int = 0  # bursts and merges come without an arrival


def give_notices(context: Context, now: datetime) -> bool:
    """Whether more is waiting."""
    rules.adopt_watches(context.database)
    with context.database.read() as snapshot:
        if rules.has_new_watches(snapshot):
            return True  # the cursor must not pass a watch that began a moment ago
        done, latest = _stored(snapshot), _latest(snapshot)
        if done == latest and not rules.has_due_digests(snapshot, now):
            return False
        alerts = rules.active_alerts(snapshot)
        after = max(done.arrival, min((each.arrival for each in alerts), default=latest.arrival))
        reached = _Cursor(min(after + ARRIVALS_AT_ONCE, latest.arrival), latest.revision)
        arrived = arrived_between(snapshot, after, reached.arrival)
        matches = list(find_matches(snapshot, alerts, arrived))

    caught_up = reached == latest  # a digest waits for that, or it would be incomplete
    with context.database.write() as connection:
        telling.add_matches(connection, matches, now)
        ready = {
            each.alert.id: each
            for each in rules.active_alerts(connection)
            if not (due := each.alert.next_digest) or (due <= now and caught_up)
        }
        news = [story.story_id for story in arrived if story.is_news]
        told = tell_bursts(connection, ready, now)
        told += telling.tell_dossiers(connection, ready, news, now)
        tell(connection, told, now, context.settings.base_url)
        if caught_up:
            rules.schedule_digests(connection, now)
        set_value(connection, "alerts_cursor", json.encode(reached))
    return not caught_up


def _stored(connection: Connection) -> _Cursor:
    return json.decode(get_value(connection, "alerts_cursor") or b"{}", type=_Cursor)


def _latest(connection: Connection) -> _Cursor:
    return _Cursor(
        counters.current(connection, "arrival"), counters.current(connection, "revision")
    )
