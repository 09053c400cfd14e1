"""Emptying the outbox. A message leaves it only after its channel has taken it."""

import logging
import os
import subprocess
import sys
from datetime import datetime

from msgspec import json

from tidings.model.alerts import News
from tidings.store.alerts.channels import Delivery, next_delivery, record_failure, record_success
from tidings.store.alerts.notices import Addressed, tell
from tidings.worker.alerts.courier import Errand
from tidings.worker.context import Context

COURIER = [sys.executable, "-P", "-m", "tidings.worker.alerts.courier"]
SECONDS = 60  # for one message, however slowly the other side answers

_log = logging.getLogger(__name__)


def deliver_next(context: Context, now: datetime) -> bool:
    with context.database.read() as snapshot:
        delivery = next_delivery(snapshot, now)
    if delivery is None:
        return False
    error = send(Errand(delivery.address, delivery.message, context.settings.allowed_networks))
    with context.database.write() as connection:
        if not error:
            record_success(connection, delivery, now)
        elif not record_failure(connection, delivery, error, now) and not delivery.is_test:
            tell(connection, [_given_up(delivery, error)], now, None)
    if error:
        _log.warning("A message was not delivered", extra={"channel": delivery.channel_id})
    return True


def send(errand: Errand) -> str:
    """Why it failed, or nothing. The address goes by pipe, where no list of processes shows it."""
    # The guard cannot see where a proxy connects, and .netrc holds the operator's passwords.
    environment = os.environ | {"no_proxy": "*", "NO_PROXY": "*", "NETRC": os.devnull}
    try:
        finished = subprocess.run(
            COURIER,
            input=json.encode(errand),
            env={name: value for name, value in environment.items() if not _is_proxy(name)},
            capture_output=True,
            timeout=SECONDS,
            check=True,
        )
    except subprocess.TimeoutExpired:
        return f"There was no answer within {SECONDS} seconds."
    except subprocess.CalledProcessError as error:
        return f"The process that sends it ended with status {error.returncode}."
    return finished.stdout.decode()


def _is_proxy(name: str) -> bool:
    return name.lower().endswith("_proxy") and name.lower() != "no_proxy"


def _given_up(delivery: Delivery, error: str) -> Addressed:
    headline = f"A message to {delivery.label} was given up"
    detail = f"{error} Its notices are all on this page."
    return Addressed(News("trouble", headline, detail, "/alerts", "Tidings"), delivery.account_id)
