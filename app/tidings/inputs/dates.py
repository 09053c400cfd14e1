"""Dates as people and programs write them. Nothing is guessed: a wrong date is worse than none."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from tidings.model.errors import InputError


class Moment(NamedTuple):
    time: datetime  # in UTC
    day_only: bool


class AmbiguousDateError(InputError):
    """01/02/2024 or 24/03/14, and nothing says which comes first."""


_NO_DATE = {"", "-", "--", "?", "0", "n/a", "#n/a", "na", "nan", "nat", "none", "null", "unknown"}
_NO_DATE |= {"undated", "0000-00-00", "0000-00-00 00:00:00", "0001-01-01t00:00:00z"}
_YEARS = range(1600, 2200)  # from the first newspapers; outside it lie placeholders such as 0001
_LAST_TWO_DIGIT_YEAR = 68  # as in POSIX: 69 is 1969
_SPREADSHEET_DAYS = range(20_000, 80_000)  # 1954 to 2119; lower numbers may be years or counts
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LANGUAGES = [
    *("en", "nl", "de", "fr", "es", "it", "pt", "sv", "da", "nb", "fi", "pl", "cs"),
    *("ro", "hu", "tr", "el", "ru", "uk", "ca", "id", "ar", "he", "zh", "ja", "ko"),
]
# Hours east of UTC. A name with several common meanings (IST) is left out, and counts as no zone.
_ZONES = {
    **dict.fromkeys(("z", "ut", "utc", "gmt", "wet"), 0.0),
    **dict.fromkeys(("cet", "mez", "bst", "west", "wat"), 1),
    **dict.fromkeys(("cest", "mesz", "eet", "sast", "cat"), 2),
    **dict.fromkeys(("eest", "msk", "eat"), 3),
    **{"pkt": 5, "wib": 7, "sgt": 8, "hkt": 8, "awst": 8, "jst": 9, "kst": 9, "acst": 9.5},
    **{"aest": 10, "acdt": 10.5, "aedt": 11, "nzst": 12, "nzdt": 13, "brt": -3, "hst": -10},
    **{"edt": -4, "est": -5, "cdt": -5, "cst": -6, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8},
}
_REGIONS = {"et": "America/New_York", "ct": "America/Chicago", "pt": "America/Los_Angeles"}

_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:$|[T ])|\d{8}T")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
CLOCK = re.compile(
    r"(?:(?<=\d)T|\b(?:at|om|um|à|a las|alle|às|kl\.?) )?"
    r"(?<![\d+])(?P<hour>\d\d?)[:h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r"(?: ?(?P<half>[ap])\.?m\b\.?)?(?: ?(?:uhr|uur|hrs|h|u)\b)?"
    rf"(?: ?(?P<zone>{'|'.join([*_ZONES, *_REGIONS])})\b)?"
    r"(?: ?(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?\b)?(?: \([\w ]+\)|\[[\w/]+\])?",
    re.IGNORECASE,
)
_DOTTED_CLOCK = re.compile(r"(?<=\d{4} )(\d\d?)\.(\d\d)(?![.\d])")
_WEEKDAY = re.compile(r"^[^\W\d]+\.?,? (?=\d\d?[-/.]\d)|^[^\W\d]+\.?, ?(?=\d\d?\.? ?[^\W\d]{3})")
_YEAR_FIRST = re.compile(r"(\d{4})[-/. ] ?(\d\d?)[-/. ] ?(\d\d?)")
_YEAR_LAST = re.compile(r"(?<![\d:/.-])(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?(\d{4}|\d\d)(?![\d:])")


def parse_date(value: object, day_first: bool | None = None) -> Moment | None:
    """None for an empty value; InputError for one that is not a whole, certain date."""
    try:
        moment = _parse(value, day_first)
    except (ValueError, OverflowError):
        raise InputError(f"cannot read the date “{str(value)[:80]}”") from None
    if moment and moment.time.year not in _YEARS:
        raise InputError(f"the date “{value}” is not between {_YEARS[0]} and {_YEARS[-1]}")
    return moment


def date_or_none(value: object) -> Moment | None:
    with suppress(InputError):
        return parse_date(value)
    return None


def shows_day_first(value: object) -> bool | None:
    """True for 31/01/2024, False for 01/31/2024, None for a value that does not tell."""
    if isinstance(value, str) and (match := _YEAR_LAST.search(value)):
        first, second = int(match[1]), int(match[2])
        if min(first, second) <= 12 < max(first, second) <= 31:
            return first > second
    return None


def may_start_with_year(value: object) -> tuple[int, int] | None:
    """The outer numbers of a date like 24/03/14, either of which can be its year."""
    if isinstance(value, str) and (match := _YEAR_LAST.search(value)) and len(match[1]) == 2:
        first, second, last = map(int, match.groups())
        if 1 <= second <= 12 and 1 <= last <= 31:
            return first, last
    return None


def _parse(value: object, day_first: bool | None) -> Moment | None:
    if value is None:
        return None
    text = str(value).strip()
    if text.lower() in _NO_DATE:
        return None
    if _ISO.match(text):
        try:
            return Moment(_in_utc(datetime.fromisoformat(text)), len(text) == len("2024-01-31"))
        except ValueError:
            pass  # "2024-01-31 9:05 PM EST" is read below
    if len(text) > 100:
        raise ValueError
    if _NUMBER.fullmatch(text):
        return _from_number(float(text.replace(",", ".")))
    text = _DOTTED_CLOCK.sub(r"\1:\2", " ".join(text.split()))
    clock = CLOCK.search(text)
    if clock is None:
        return Moment(datetime.combine(_day(text, day_first), time(), UTC), True)
    day = _day(f"{text[: clock.start()]} {text[clock.end() :]}".strip(), day_first)
    return Moment(_in_utc(_at(day, clock)), False)


def _in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _from_number(number: float) -> Moment:
    digits = str(int(number))
    if int(number) in _SPREADSHEET_DAYS:
        since = timedelta(seconds=round(number * 86_400))
        return Moment(_SPREADSHEET_EPOCH + since, number.is_integer())
    if len(digits) in (8, 12, 14) and digits.startswith(("19", "20")):
        stamp = f"{digits[:8]}T{digits[8:] or '00'}Z"
        return Moment(datetime.fromisoformat(stamp), len(digits) == 8)
    per_second = {9: 1, 10: 1, 12: 1e3, 13: 1e3, 16: 1e6, 19: 1e9}.get(len(digits))
    if per_second is None:
        raise ValueError
    return Moment(_UNIX_EPOCH + timedelta(seconds=number / per_second), False)


def _at(day: date, clock: re.Match[str]) -> datetime:
    hour, minute, second = (int(clock[part] or 0) for part in ("hour", "minute", "second"))
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"].lower() == "p" else 0)
    if hour > 24 or minute > 59 or second > 60:
        raise ValueError
    since = timedelta(hours=hour, minutes=minute, seconds=second)
    return datetime.combine(day, time(), _zone(clock)) + since


def _zone(clock: re.Match[str]) -> tzinfo:
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        return timezone(offset if clock["sign"] == "+" else -offset)
    name = (clock["zone"] or "utc").lower()
    return ZoneInfo(_REGIONS[name]) if name in _REGIONS else timezone(timedelta(hours=_ZONES[name]))


def _day(text: str, day_first: bool | None) -> date:
    # The weekday goes first: "mar" is Tuesday in three languages and March in three more.
    text = _WEEKDAY.sub("", text).strip(" ,.|·–-")
    if match := _YEAR_FIRST.fullmatch(text):
        return date(*map(int, match.groups()))
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year = map(int, match.groups())
        if day_first is None and first != year and may_start_with_year(text):
            raise AmbiguousDateError(f"“{text}” can be read year first or year last")
        if year < 100:
            year += 2000 if year <= _LAST_TWO_DIGIT_YEAR else 1900
        if day_first is None:
            day_first = shows_day_first(text)
        if day_first is None and first != second and max(first, second) <= 12:
            raise AmbiguousDateError(f"“{text}” can be read day first or month first")
        return date(year, second, first) if day_first else date(year, first, second)
    if day := _day_in_words(text):
        return day
    raise ValueError


@lru_cache(maxsize=20_000)  # a file has far fewer days than rows, and dateparser is slow
def _day_in_words(text: str) -> date | None:
    has_day_and_year = len(re.findall(r"\d+", text)) >= 2
    if not has_day_and_year or not re.search(r"[^\W\d]", text) or _YEAR_LAST.search(text):
        return None
    import dateparser

    found: datetime | None = dateparser.parse(
        text,
        languages=_LANGUAGES,
        settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"], "DATE_ORDER": "DMY"},
    )
    return found.date() if found else None
