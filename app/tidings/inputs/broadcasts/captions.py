"""SRT, WebVTT and TTML files to cues."""

import html
import re
from collections.abc import Iterator

from tidings.inputs.markup import Element
from tidings.model.errors import InputError
from tidings.model.recording import Cue

_TIME = r"(?:\d{1,3}:)?\d{1,2}:\d{1,2}(?:[.,]\d{1,3})?"
TIMING = re.compile(rf"^[ \t]*({_TIME})[ \t]*-->[ \t]*({_TIME}).*$", re.MULTILINE)
_MARKUP = re.compile(r"</?(?:[a-zA-Z][^<>]{0,200}|[\d:.]+)>|\{\\[^{}]{0,200}\}")
# Broadcasters give each speaker a voice tag or a colour.
_VOICE = re.compile(r"<(?:v[ .]|c\.(?!color)|font color=)([^<>]{1,80})>")
_PARAMETER = "{http://www.w3.org/ns/ttml#parameter}"
_CLOCK_TIME = re.compile(r"(\d{1,3}:\d\d:\d\d(?:\.\d+)?)(?::(\d{1,3})(?:\.\d+)?)?")
_OFFSET_TIME = re.compile(r"(\d{1,18}(?:\.\d+)?)(h|ms|m|s|f|t)")


def read_subrip(text: str) -> list[Cue]:
    """SRT, and WebVTT, which differs only in what it adds around the cues."""
    _, *parts = TIMING.split("\n".join(text.splitlines()))
    cues = []
    for start, end, after in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        body, blank, _ = after.partition("\n\n")
        if not blank and after.endswith("\n"):
            body = re.sub(r"\n\d+\s*$", "", body[:-1])  # the next cue's number
        voice = _VOICE.search(body)
        words = html.unescape(_MARKUP.sub("", body)).strip()
        cues.append(Cue(_seconds(start), _seconds(end), words, voice[1] if voice else ""))
    return cues


def read_ttml(root: Element) -> list[Cue]:
    frame_rate = _rate(root, "frameRate", 30)
    units = {"h": 3600, "m": 60, "s": 1, "ms": 0.001, "f": 1 / frame_rate}
    units["t"] = 1 / _rate(root, "tickRate", 1)

    def time(element: Element, attribute: str) -> float:
        value = element.get(attribute, "0s").strip()
        if clock := _CLOCK_TIME.fullmatch(value):
            return _seconds(clock[1]) + int(clock[2] or 0) / frame_rate
        if offset := _OFFSET_TIME.fullmatch(value):
            return float(offset[1]) * units[offset[2]]
        raise InputError(f"line {element.sourceline}: {value[:40]!r} is not a TTML time")

    cues = []
    for paragraph in root.iter("{*}p"):
        spans = list(paragraph.iter("{*}span"))
        timed = next((each for each in (paragraph, *spans) if each.get("begin")), paragraph)
        zero = sum(time(parent, "begin") for parent in timed.iterancestors())
        start = zero + time(timed, "begin")
        end = zero + time(timed, "end") if timed.get("end") else start + time(timed, "dur")
        speaker = paragraph.xpath("string(@*[local-name()='agent'] | */@style)")
        cues.append(Cue(start, end, "".join(_words(paragraph)).strip(), str(speaker)))

    # Tapes count from 10:00:00:00, and their subtitles with them.
    first = min((cue.start for cue in cues), default=0)
    tape = first // 3600 * 3600 if first >= 36_000 else 0
    return [Cue(cue.start - tape, cue.end - tape, cue.text, cue.speaker) for cue in cues]


def _words(element: Element) -> Iterator[str]:
    yield (element.text or "").replace("\n", " ")
    for child in element:
        name = str(child.tag).rpartition("}")[2]
        if name == "br":
            yield "\n"
        elif name == "span":
            yield from _words(child)
        yield (child.tail or "").replace("\n", " ")


def _rate(root: Element, name: str, default: int) -> int:
    value = root.get(_PARAMETER + name, str(default))
    if not re.fullmatch(r"[1-9]\d{0,11}", value):
        raise InputError(f"{name} {value[:40]!r} is not a positive whole number")
    return int(value)


def _seconds(clock: str) -> float:
    parts = reversed(clock.replace(",", ".").split(":"))
    return round(sum(float(part) * 60**power for power, part in enumerate(parts)), 3)
