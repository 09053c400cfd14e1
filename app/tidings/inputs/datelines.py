"""Finding the date in a line of a document's heading, or in its file name."""

import re

from tidings.inputs.dates import CLOCK, AmbiguousDateError, parse_date
from tidings.model.errors import InputError

_MONTH = r"[^\W\d]{3,10}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|er|\.)?"
_DATE = re.compile(
    rf"(?<![\w./-])(?:{_DAY} (?:de )?{_MONTH},? (?:de )?\d{{4}}|{_MONTH} {_DAY},? ?\d{{4}}"
    r"|\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})(?!\d)"
)
_IN_NAME = re.compile(r"(?<!\d)((?:19|20)\d\d)([-_.]?)(\d\d)\2(\d\d)(?!\d)")


def date_in(line: str) -> str | None:
    """The date with its time, if any: "May 2, 2019 Thursday 9:33 AM" without the weekday."""
    for day in _DATE.finditer(line):
        clock = CLOCK.search(line, day.end())
        for text in (f"{day[0]} {clock[0].removeprefix('T')}" if clock else "", day[0]):
            if text and _is_date(text):
                return text
    return None


def date_in_name(name: str) -> str | None:
    days = (f"{found[1]}-{found[3]}-{found[4]}" for found in _IN_NAME.finditer(name))
    return next(filter(_is_date, days), None)


def _is_date(text: str) -> bool:
    try:
        return parse_date(text) is not None
    except InputError as error:
        return isinstance(error, AmbiguousDateError)
