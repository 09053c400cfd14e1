"""Each account's channels, and the outbox of messages on their way to them."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from sqlalchemy import Connection, func, select

from tidings.model.channels import Channel, Destination, Message
from tidings.model.errors import InputError, NotFoundError
from tidings.store.tables.accounts import accounts
from tidings.store.tables.alerts import channels, outbox

MOST_CHANNELS = 10  # for each account
# Together two days, so that a mail server may be down for a weekend.
RETRY_AFTER = tuple(timedelta(minutes=each) for each in (1, 5, 30, 120, 360, 900, 1500))
_TEST = Message("Tidings: a test", "Your notices from Tidings will arrive here.")


@dataclass(frozen=True)
class Delivery:
    id: int
    channel_id: int
    account_id: int
    label: str
    is_test: bool
    attempts: int
    message: Message
    address: str = field(repr=False)


def channels_of(connection: Connection, account_id: int) -> list[Channel]:
    queued = select(func.count()).where(outbox.c.channel_id == channels.c.id)
    wanted = select(
        *channels.c["id", "label", "for_trouble", "last_sent", "error"],
        queued.where(~outbox.c.is_test).label("waiting"),
        (queued.where(outbox.c.is_test).scalar_subquery() > 0).label("testing"),
    )
    own = wanted.where(channels.c.account_id == account_id).order_by(channels.c.id)
    return [Channel(**row._asdict()) for row in connection.execute(own)]


def get_channel(connection: Connection, account_id: int, channel_id: int) -> Channel:
    for channel in channels_of(connection, account_id):
        if channel.id == channel_id:
            return channel
    raise NotFoundError("There is no such channel.")


def add_channel(
    connection: Connection,
    account_id: int,
    destination: Destination,
    site: str,
    *,
    name: str = "",
    for_trouble: bool = False,
) -> int:
    if len(channels_of(connection, account_id)) >= MOST_CHANNELS:
        raise InputError(f"An account has at most {MOST_CHANNELS} channels.")
    added = channels.insert().values(
        account_id=account_id,
        address=destination.address,
        label=f"{name} · {destination.label}" if name else destination.label,
        site=site,
        for_trouble=for_trouble,
    )
    channel_id: int = connection.execute(added.returning(channels.c.id)).scalar_one()
    return channel_id


def remove_channel(connection: Connection, account_id: int, channel_id: int) -> None:
    get_channel(connection, account_id, channel_id)
    connection.execute(channels.delete().where(channels.c.id == channel_id))


def queue_test(connection: Connection, account_id: int, channel_id: int) -> None:
    if not get_channel(connection, account_id, channel_id).testing:
        queue_message(connection, channel_id, _TEST, datetime.now(UTC), is_test=True)


def queue_message(
    connection: Connection, channel_id: int, message: Message, now: datetime, is_test: bool = False
) -> None:
    values = {"title": message.title, "body": message.body, "is_test": is_test, "due": now}
    connection.execute(outbox.insert().values(channel_id=channel_id, **values))


def site_of(connection: Connection, channel_id: int) -> str:
    wanted = select(channels.c.site).where(channels.c.id == channel_id)
    site: str = connection.execute(wanted).scalar_one()
    return site


def trouble_channels(connection: Connection, account_id: int) -> list[int]:
    return [channel.id for channel in channels_of(connection, account_id) if channel.for_trouble]


def next_delivery(connection: Connection, now: datetime) -> Delivery | None:
    """Someone is waiting for a test, and a channel that is failing must not hold up the others."""
    row = connection.execute(
        select(outbox, *channels.c["account_id", "label", "address"])
        .select_from(outbox.join(channels).join(accounts))
        .where(outbox.c.due <= now, ~accounts.c.disabled)
        .order_by(outbox.c.is_test.desc(), channels.c.error != "", outbox.c.id)
        .limit(1)
    ).first()
    if row is None:
        return None
    about = row.id, row.channel_id, row.account_id, row.label, row.is_test, row.attempts
    return Delivery(*about, Message(row.title, row.body), row.address)


def record_success(connection: Connection, delivery: Delivery, now: datetime) -> None:
    """The channel works, so whatever waits for another attempt need wait no longer."""
    connection.execute(outbox.delete().where(outbox.c.id == delivery.id))
    waiting = outbox.update().where(outbox.c.channel_id == delivery.channel_id)
    connection.execute(waiting.values(due=now))
    channel = channels.update().where(channels.c.id == delivery.channel_id)
    connection.execute(channel.values(last_sent=now, error=""))


def record_failure(connection: Connection, delivery: Delivery, error: str, now: datetime) -> bool:
    """Whether it will be tried again."""
    channel = channels.update().where(channels.c.id == delivery.channel_id)
    connection.execute(channel.values(error=error))
    this = outbox.c.id == delivery.id
    if delivery.is_test or delivery.attempts >= len(RETRY_AFTER):
        connection.execute(outbox.delete().where(this))
        return False
    again = {"attempts": delivery.attempts + 1, "due": now + RETRY_AFTER[delivery.attempts]}
    connection.execute(outbox.update().where(this).values(again))
    return True
