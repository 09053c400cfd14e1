"""The values that fields take. A ValueError says what is wrong with one."""

import re
from datetime import date, timedelta
from typing import cast, get_args

from tidings.model.story import Medium
from tidings.query.tree import Days, Field, Filter, Node, Within

_DATE = re.compile(r"([0-9]{4})(?:[-/]([0-9]{1,2})(?:[-/]([0-9]{1,2}))?)?")
_ID = re.compile(r"[0-9]{1,9}")
# Copies of one link differ in their scheme, fragment and campaign parameters.
_LINK_EXTRAS = re.compile(r"^https?://(www\.)?|/?([?&]utm_.*|#.*)?$", re.IGNORECASE)


def condition(field: str, value: str, *, whole: bool, prefix: bool) -> Node:
    match field:
        case "after":
            return Days(first=_first_day(value))
        case "before":
            return Days(last=_first_day(value) - timedelta(1))
        case "dossier" | "storyline":
            if not _ID.fullmatch(value):
                raise ValueError(f"{field}: takes the number in the {field}'s address.")
            return Within(field, int(value))
        case "medium" if value.lower() not in get_args(Medium):
            raise ValueError("medium: takes text, audio or video.")
        case "url":
            return Filter("url", _LINK_EXTRAS.sub("", value) or value)
    return Filter(cast(Field, field), value, whole, prefix)


def _first_day(value: str) -> date:
    written = _DATE.fullmatch(value)
    if not written or int(written[1]) < 1000:
        raise ValueError("Write a date as 2017-03-15, 2017-03 or 2017.")
    try:
        return date(*(int(part or 1) for part in written.groups()))
    except ValueError:
        raise ValueError("There is no such date.") from None
