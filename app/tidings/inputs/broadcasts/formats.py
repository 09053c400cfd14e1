"""Captions, transcripts and recordings as formats, and how files of one name make one show."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from tidings.inputs.broadcasts import captions
from tidings.inputs.broadcasts.naming import show_named
from tidings.inputs.broadcasts.transcripts import read_transcript
from tidings.inputs.document import Document, Format, Item, leaves
from tidings.inputs.markup import parse_xml, root_name
from tidings.model.errors import InputError
from tidings.model.recording import Cue, Untranscribed

_VIDEO = ".mp4 .m4v .webm .mkv .mov .avi .wmv .flv .mpg .mpeg .ts .m2ts .mts .mxf .ogv .3gp .wtv"
_AUDIO = ".m4a .mp3 .opus .ogg .oga .flac .wav .aac .mp2 .wma .aif .aiff .ac3 .amr .caf .au .mka"
RECORDING_SUFFIXES = (*_VIDEO.split(), *_AUDIO.split())  # in order of preference
CAPTION_SUFFIXES = (".vtt", ".srt", ".ttml", ".dfxp", ".xml", ".json")

_RECORDING_MAGIC = re.compile(
    rb"ID3[\x02-\x04]|OggS\0|fLaC[\0\x80]|RIFF....(?:WAVE|AVI )|FORM....AIF|\x1aE\xdf\xa3|FLV\x01"
    rb"|\0...ftyp(?!hei|mif|avi)|\0\0\x01\xba|0&\xb2u|\xff[\xf1\xf3\xf9\xfb]",
    re.DOTALL,
)
_SUBRIP = re.compile(r"WEBVTT\b|(?:\d+\s+)?\d+:\d\d:\d\d[,.]\d+ *-->")
_TRANSCRIPT = re.compile(
    r'"segments"\s*:\s*\[\s*\{[^{}]{0,2000}"(?:start|seek|end)"\s*:\s*\d'
    r'|"transcription"\s*:\s*\[\s*\{\s*"timestamps"|"chunks"\s*:\s*\[\s*\{[^{}]{0,2000}"timestamp"'
    r'|"results"\s*:\s*\{[^\[\]]{0,200}"transcripts"'
)
# Whisper writes the whole text first, which for a long show is more than a document's head.
_TEXT_FIRST = re.compile(r'\{\s*"text"\s*:\s*"(?:[^"\\]++|\\.)*+\\?\Z')
_LONGEST_TEXT = 5_000_000  # characters: twelve hours of speech, with every letter escaped
# What may stand between a show's name and the suffix: show.en.srt, show.mp3.words.json.
_QUALIFIER = re.compile(
    rf"(?:{'|'.join(map(re.escape, RECORDING_SUFFIXES))})?(?:\.words|\.[a-z]{{2,3}}(?:-\w+)?)?$",
    re.IGNORECASE,
)


def _is_transcript(document: Document) -> bool:
    head = document.head
    if _TEXT_FIRST.match(head):
        with document.open_text() as file:
            head = file.read(_LONGEST_TEXT)
    return head.startswith("{") and bool(_TRANSCRIPT.search(head)) and "}\n{" not in head


def _transcript(document: Document) -> list[Cue]:
    try:
        return read_transcript(json.loads(document.read_text().lstrip("\ufeff")))
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error}") from None


def _cue_reader(document: Document) -> Callable[[], list[Cue]] | None:
    if _SUBRIP.match(document.head):
        return lambda: captions.read_subrip(document.read_text())
    if root_name(document.head) == "tt":
        return lambda: captions.read_ttml(parse_xml(document.read_bytes()))
    return (lambda: _transcript(document)) if _is_transcript(document) else None


def _stem(path: Path) -> str:
    """The name that a show's files share."""
    is_recording = path.suffix.lower() in RECORDING_SUFFIXES
    return path.stem if is_recording else _QUALIFIER.sub("", path.stem, count=1)


def _files_of_show(document: Document) -> list[Path]:
    """A folder's files are read one after another, so it is listed only once."""
    folder = document.path.parent
    if folder not in document.shows:
        document.shows.clear()
        document.shows[folder] = defaultdict(list)
        for path in sorted(folder.iterdir()):
            document.shows[folder][_stem(path)].append(path)
    return document.shows[folder][_stem(document.path)]


def _companions(document: Document, suffixes: tuple[str, ...]) -> list[Document]:
    folder, origin = document.path.parent, document.origin.removesuffix(document.name)
    found = [
        document
        if path == document.path
        else replace(document, path=path, origin=origin + path.name)
        for path in _files_of_show(document)
        if path.suffix.lower() in suffixes and path.is_file() and not leaves(path, folder)
    ]
    return sorted(found, key=lambda each: suffixes.index(each.suffix))


def _read_captions(document: Document) -> Iterator[Item]:
    # Whisper writes one transcript in several formats.
    copies = _companions(document, CAPTION_SUFFIXES) if document.suffix in CAPTION_SUFFIXES else []
    best = next(
        (d for d in copies if d.path.stem == document.path.stem and _cue_reader(d)), document
    )
    if best is document or not document.in_folder:
        yield from _read_show(best, next(iter(_companions(document, RECORDING_SUFFIXES)), None))


def _read_recording(document: Document) -> Iterator[Item]:
    beside = next(filter(_cue_reader, _companions(document, CAPTION_SUFFIXES)), None)
    if beside is None:
        yield Untranscribed(
            show_named(_stem(document.path), document.options, document, needs_sound=True)
        )
    elif not document.in_folder:
        yield from _read_show(beside, document)


def _read_show(text: Document, recording: Document | None) -> Iterator[Item]:
    from tidings.inputs.broadcasts.stories import stories_of

    read = _cue_reader(text)
    cues = read() if read else captions.read_subrip(text.read_text())
    if not cues:
        raise InputError("it holds no timed captions")
    try:
        show = show_named(_stem(text.path), text.options, recording)
    except InputError as error:
        if recording is None:
            raise
        yield recording.reject(str(error))
        show = show_named(_stem(text.path), text.options, None)
    if show.recording is None:
        show.medium = "audio" if text.head.startswith("{") else "video"
    if show.external_id:
        show.external_id = text.path.stem  # with its language, if there are several
    yield from stories_of(show, cues)


FORMATS = (
    Format(
        "captions",
        _read_captions,
        lambda document: _cue_reader(document) is not None,
        (".srt", ".vtt", ".ttml", ".dfxp"),
        may_be_silent=True,
    ),
    Format(
        "recording",
        _read_recording,
        lambda document: bool(_RECORDING_MAGIC.match(document.magic)),
        RECORDING_SUFFIXES,
        may_be_silent=True,
    ),
)
