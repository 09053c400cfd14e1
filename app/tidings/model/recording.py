"""Timed speech, and a recording that has none written down yet."""

from msgspec import Struct

from tidings.model.story import Story


class Cue(Struct, array_like=True, gc=False):
    """One caption, or one recognised phrase or word."""

    start: float  # seconds into the recording
    end: float
    text: str  # may have several lines
    speaker: str = ""  # any label that differs between voices


class Untranscribed(Struct):
    """A recording without captions: it gives stories once its speech is recognised."""

    show: Story  # without text; each segment inherits its date, source, origin and recording


def thumbnail_name(recording: str, start: float) -> str:
    """Within the media folder, beside the recording."""
    return f"{recording.rpartition('/')[0]}/{round(start * 1000)}.jpg"
