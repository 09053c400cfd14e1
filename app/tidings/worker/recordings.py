"""The media folder: a folder per recording, named by its content, with all that is made from it."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from uuid import uuid4

import msgspec
from msgspec.structs import replace

from tidings.inputs.document import Item, content_name
from tidings.model.errors import TidingsError
from tidings.model.recording import Cue, Untranscribed, thumbnail_name
from tidings.model.story import Reject, Story
from tidings.settings import Settings

THUMBNAIL_SECONDS = 20  # into the segment: by then the presenter has given way to pictures
_KEPT = re.compile(r"[0-9a-f]{32}/playable\.\w+")


def kept(items: Iterable[Item], media: Path) -> Iterator[Item]:
    """With their recordings in the media folder."""
    for item in items:
        story = item.show if isinstance(item, Untranscribed) else item
        if isinstance(story, Reject) or not story.recording:
            yield item
            continue
        try:
            yield keep(story, media) if story is item else Untranscribed(keep(story, media))
        except TidingsError as error:
            yield Reject(story.origin, "", str(error))


def keep(story: Story, media: Path) -> Story:
    """The story with `recording` as the name of a playable copy in the media folder."""
    if story.recording is None or _KEPT.fullmatch(story.recording):
        return story
    source = Path(story.recording)
    status = source.stat()
    folder = media / _digest(source, status.st_size, status.st_mtime_ns)
    playable = next(folder.glob("playable.*"), None) or _make_playable(source, folder)
    story = replace(story, recording=f"{folder.name}/{playable.name}")
    _make_thumbnail(story, media)
    return story


def transcribe(item: Untranscribed, settings: Settings) -> list[Story]:
    """The stories of a recording that has been kept. Its speech is recognised once per model."""
    from tidings.inputs.broadcasts.speech import recognise
    from tidings.inputs.broadcasts.stories import stories_of

    recording = settings.media / str(item.show.recording)
    model = hashlib.sha256(settings.whisper_model.encode()).hexdigest()[:8]
    transcript = recording.with_name(f"transcript-{model}.json")
    if not transcript.exists():
        cues = recognise(recording, settings.whisper_model, settings.cache)
        with _whole_or_nothing(transcript) as draft:
            draft.write_bytes(msgspec.json.encode(cues))
    stories = stories_of(item.show, msgspec.json.decode(transcript.read_bytes(), type=list[Cue]))
    for story in stories:
        _make_thumbnail(story, settings.media)
    return stories


def discard(recording: str, media: Path) -> None:
    """Removes a recording that no story has any more, with its transcript and thumbnails."""
    folder = (media / recording).parent
    if folder.parent == media and folder.is_dir():
        shutil.rmtree(folder)


@lru_cache(maxsize=16)  # a show's stories come one after another
def _digest(path: Path, _size: int, _changed: int) -> str:
    return content_name(path)


def _make_playable(source: Path, folder: Path) -> Path:
    from tidings.inputs.broadcasts.conversion import convert
    from tidings.inputs.broadcasts.media import probe

    suffix = probe(source).playable_as
    playable = folder / f"playable{suffix or '.mp4'}"
    folder.mkdir(parents=True, exist_ok=True)
    if suffix:
        _copy(source, playable)
    else:
        _copy(source, folder / f"original{source.suffix.lower()}")
        with _whole_or_nothing(playable) as draft:
            convert(source, draft)
    return playable


def _copy(source: Path, target: Path) -> None:
    with _whole_or_nothing(target) as draft:
        if source.parent == target.parent:  # unpacked here from an archive
            with suppress(OSError):  # not every file system has links
                os.link(source, draft)
        if not draft.exists():
            shutil.copyfile(source, draft)


def _make_thumbnail(story: Story, media: Path) -> None:
    if story.medium != "video" or story.excluded or not story.recording or story.start is None:
        return
    from tidings.inputs.broadcasts.conversion import thumbnail

    target = media / thumbnail_name(story.recording, story.start)
    seconds = story.start + min(THUMBNAIL_SECONDS, ((story.end or 0) - story.start) / 2)
    if not target.exists() and (picture := thumbnail(media / story.recording, seconds)):
        with _whole_or_nothing(target) as draft:
            draft.write_bytes(picture)


@contextmanager
def _whole_or_nothing(target: Path) -> Iterator[Path]:
    draft = target.with_name(f".{uuid4().hex}")
    try:
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
