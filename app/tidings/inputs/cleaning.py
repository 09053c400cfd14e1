"""The last step for every story: text that a database accepts, and a source."""

import re
import unicodedata
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from tidings.inputs.dates import Moment
from tidings.model.story import UNKNOWN_SOURCE, Story

_SURROGATE = re.compile("[\ud800-\udfff]")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def clean_story(story: Story, origin: str, source: str | None, moment: Moment | None) -> Story:
    """`source` is for a story that names none."""
    url = _line(story.url)
    return Story(
        title=_line(story.title) or "",
        text=_same_length(story.text) if story.cues else _text(story.text),
        external_id=_line(story.external_id),
        published=moment.time if moment else None,
        day_only=moment.day_only if moment else False,
        source=(_line(story.source) or "").removeprefix("www.")
        or source
        or host_of(url)
        or UNKNOWN_SOURCE,
        url=url,
        author=_line(story.author),
        section=_line(story.section),
        tags=tuple(dict.fromkeys(filter(None, map(_line, story.tags)))) if story.tags else (),
        metadata=storable(story.metadata) if story.metadata else {},
        origin=origin,
        private=story.private,
        excluded=story.excluded,
        medium=story.medium,
        recording=story.recording,
        start=story.start,
        end=story.end,
        cues=story.cues,
    )


def host_of(url: str | None) -> str:
    with suppress(ValueError):
        return (urlsplit(url or "").hostname or "").removeprefix("www.")
    return ""


def storable(value: Any) -> Any:
    """The value as it is, but for NULs, lone surrogates and types that JSON lacks."""
    if isinstance(value, str):
        text = value.replace("\0", "")
        return text if text.isascii() else _same_length(text)
    if isinstance(value, dict):
        return {storable(key): storable(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [storable(inner) for inner in value]
    if isinstance(value, int) and value.bit_length() > 63:
        return str(value)
    return value if value is None or isinstance(value, int | float) else str(value)


def _same_length(text: str) -> str:
    text = text.replace("\0", " ")
    try:
        text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text


def _text(text: str) -> str:
    text = text.replace("\0", "")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\x1b" in text:
        text = _TERMINAL_COLOUR.sub("", text)
    if not text.isascii():
        text = unicodedata.normalize("NFC", _same_length(text)).replace("\ufeff", "")
    return text.strip()


def _line(text: str | None) -> str | None:
    if not text:
        return None
    is_plain = text.isascii() and text.isprintable()
    return " ".join((text if is_plain else _text(text)).split()) or None
