"""A show's air date and source, from its file name, its recording's tags and the user."""

import re

from tidings.inputs.dates import date_or_none
from tidings.inputs.document import Document, Draft
from tidings.model.errors import InputError
from tidings.model.story import ReadOptions

_YEAR, _MONTH, _DAY = r"(?:19|20)\d\d", r"(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])"
# A time of day after the date is passed over: the name does not give its zone.
_CLOCK = r"(?:[ T-]?[0-2]\d[.:h -]?[0-5]\d(?:[.: -]?[0-5]\d)?)?"
_YEAR_FIRST = re.compile(rf"(?<!\d)({_YEAR})([ .-]?)({_MONTH})\2({_DAY}){_CLOCK}(?!\d)")
_YEAR_LAST = re.compile(rf"(?<!\d)([0-3]?\d([ .-])[0-3]?\d\2{_YEAR}){_CLOCK}(?!\d)")
_IN_WORDS = (
    re.compile(rf"\b\d\d?(?:\.|st|nd|rd|th)?[ -][^\W\d]{{3,10}}\.?[ -]{_YEAR}\b"),
    re.compile(rf"\b[^\W\d]{{3,10}}\.?[ -]\d\d?(?:st|nd|rd|th)?,?[ -]{_YEAR}\b"),
)
_AIRED_TAGS = ("date", "tdrl", "date_released", "origination_date")
_SOURCE_TAGS = ("network", "service_name", "publisher", "show", "album", "artist")


def show_named(
    stem: str, options: ReadOptions, recording: Document | None, needs_sound: bool = False
) -> Draft:
    """What the segments of this show have in common."""
    date, name = _date_and_rest(stem.replace("_", " "))
    # Only a name with a date in it tells one edition from the next.
    show = Draft(external_id=stem if date else None)
    tags: dict[str, str] = {}
    if recording:
        from tidings.inputs.broadcasts.media import probe

        properties = probe(recording.path)
        if needs_sound and not properties.has_sound:
            raise InputError("the video has no sound, and no captions beside it")
        tags = properties.tags
        show.medium, show.recording = properties.medium, str(recording.lasting_path())
    aired = (tags[key] for key in _AIRED_TAGS if date_or_none(tags.get(key)))
    # A file's creation may be a later copy's, so it counts only if nothing else is known.
    created = tags.get("creation_time", "")
    created = created if re.match(r"19[89]|20", created) and date_or_none(created) else ""
    show.date = date or next(aired, None) or options.date or created or None
    show.source = options.source or next(filter(None, map(tags.get, _SOURCE_TAGS)), name)
    show.title = tags.get("title", "")
    return show


def _date_and_rest(name: str) -> tuple[str | None, str]:
    def without(match: re.Match[str]) -> str:
        rest = f"{name[: match.start()].rstrip(' -.,([')} {name[match.end() :].lstrip(' -.,)]')}"
        return rest.strip()

    if match := _YEAR_FIRST.search(name):
        return f"{match[1]}-{match[3]}-{match[4]}", without(match)
    if match := _YEAR_LAST.search(name):
        return match[1], without(match)
    for pattern in _IN_WORDS:
        if (match := pattern.search(name)) and date_or_none(words := match[0].replace("-", " ")):
            return words, without(match)
    return None, name
