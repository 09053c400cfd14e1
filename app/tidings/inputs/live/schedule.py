"""When to ask again."""

from datetime import datetime, timedelta

_SPREAD = 0.1  # of the interval, so that feeds that were imported together drift apart
_FIRST_RETRY = timedelta(minutes=2)  # a laptop that wakes without its network soon has it
_LONGEST_BACK_OFF = timedelta(hours=4)
_LONGEST_RETRY_AFTER = timedelta(days=1)
_DOUBLINGS = 20  # more would overflow, and change nothing
FETCH_ATTEMPTS = 5  # for an article or episode, within half an hour


def after_success(now: datetime, minutes: int, chance: float) -> datetime:
    """`chance` is a random number from 0 to 1."""
    return now + timedelta(minutes=minutes * (1 - _SPREAD * chance))


def after_failure(now: datetime, earlier_failures: int, retry_after: float = 0) -> datetime:
    back_off: timedelta = _FIRST_RETRY * 2 ** min(earlier_failures, _DOUBLINGS)
    asked = timedelta(seconds=min(retry_after, _LONGEST_RETRY_AFTER.total_seconds()))
    if asked and not earlier_failures:
        return now + asked
    return now + max(min(back_off, _LONGEST_BACK_OFF), asked)
