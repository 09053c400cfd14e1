"""Values as the pages write them."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from tidings.inputs.live.addresses import is_web_address
from tidings.web.charts import sparkline
from tidings.web.current import current_zone
from tidings.web.dates import day, day_and_time, days, time_code
from tidings.web.links import changed, clause, filter_url, here, quote_url


def number(value: float) -> str:
    return f"{value:,.0f}"


def counted(count: int, singular: str, plural: str | None = None) -> str:
    """'1 story', '2,300 stories'."""
    regular = singular[:-1] + "ies" if singular.endswith("y") else singular + "s"
    return f"{number(count)} {singular if count == 1 else plural or regular}"


def moment(value: datetime) -> str:
    return day_and_time(value.astimezone(current_zone()))


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


FILTERS: dict[str, Callable[..., Any]] = {
    each.__name__: each for each in (number, counted, day, days, moment, time_code, sentence_case)
}
GLOBALS: dict[str, Callable[..., Any]] = {
    each.__name__: each
    for each in (changed, clause, filter_url, here, quote_url, is_web_address, sparkline)
}
