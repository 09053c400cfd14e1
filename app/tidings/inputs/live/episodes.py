"""A podcast's episode to its segments, or to a recording that is still to be transcribed."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from tidings.inputs.broadcasts.media import probe
from tidings.inputs.document import Item
from tidings.inputs.live.fetching import FILE, PAGE, Limit, fetch
from tidings.inputs.live.guard import Guard
from tidings.inputs.reading import read
from tidings.model.errors import InputError
from tidings.model.live import Link
from tidings.model.recording import Untranscribed
from tidings.model.story import ReadOptions, Story


def fetch_episode(guard: Guard, link: Link, folder: Path) -> list[Item]:
    """What is returned refers to a recording in `folder`. A transcript alone will do."""
    # Readers go by content. The suffixes only make these the two files of one show.
    recording, captions = folder / "episode.mp3", folder / "episode.vtt"
    failure = None
    try:
        _download(guard, link.url, FILE, recording)
        medium = probe(recording).medium
    except InputError as error:
        recording.unlink(missing_ok=True)
        failure, medium = error, "audio"
    show = replace(link.story, text="", medium=medium)
    if link.transcript:
        with suppress(InputError):  # then the speech is recognised
            _download(guard, link.transcript, PAGE, captions)
            if segments := list(_segments(captions, show)):
                return [*segments]
    if failure:
        raise failure
    return [Untranscribed(replace(show, recording=str(recording)))]


def _download(guard: Guard, url: str, limit: Limit, target: Path) -> None:
    with target.open("wb") as file:
        fetch(guard, url, limit, into=file)


def _segments(captions: Path, show: Story) -> Iterator[Story]:
    for segment in read(captions, ReadOptions()):
        if isinstance(segment, Story) and segment.start is not None:
            edition = show.external_id and f"{show.external_id}#t={segment.start:.0f}"
            own = ("title", "text", "excluded", "recording", "start", "end", "cues")
            yield replace(
                show,
                external_id=edition or segment.external_id,
                metadata={**show.metadata, "programme": show.title},
                **{name: getattr(segment, name) for name in own},
            )
