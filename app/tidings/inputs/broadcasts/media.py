"""Opening audio and video files, and reading their properties and sound."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.video.stream import VideoStream
from numpy.typing import NDArray

from tidings.model.errors import InputError
from tidings.model.story import Medium

LONGEST_HOURS = 12  # twice an election night
MOST_PIXELS = 4096 * 2304

# Containers that hold their own data. Playlists (HLS, DASH, concat) name other files and URLs.
_CONTAINERS = (
    "aac,ac3,aiff,amr,asf,au,avi,caf,dv,flac,flv,matroska,mov,mp3,mpeg,mpegts,mxf,ogg,rm,"
    "w64,wav,wtv"
)
# By container: the suffix to serve it under, and the codecs that current browsers play in it.
_PLAYABLE = {
    "mp3": (".mp3", {"mp3"}),
    "flac": (".flac", {"flac"}),
    "wav": (".wav", {"pcm_s16le"}),
    "ogg": (".ogg", {"opus", "vorbis"}),
    "mov": (".mp4", {"h264", "aac", "mp3"}),
    "matroska": (".webm", {"vp8", "vp9", "opus", "vorbis"}),
}


@dataclass(frozen=True)
class Properties:
    medium: Medium
    has_sound: bool
    tags: dict[str, str]  # keys in lower case
    playable_as: str | None  # a suffix; None if it needs converting


@contextmanager
def open_media(path: Path) -> Iterator[InputContainer]:
    """FFmpeg gets an open file and no protocol, so it can reach nothing else."""
    guards = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "none"}
    try:
        with (
            path.open("rb") as file,
            av.open(file, "r", container_options=guards, metadata_errors="replace") as container,
        ):
            yield container
    except av.FFmpegError as error:
        raise InputError(
            f"not an audio or video file that can be read: {error.strerror}"
        ) from error


def picture_stream(container: InputContainer) -> VideoStream | None:
    """The moving picture; a podcast's cover is none."""
    cover = av.stream.Disposition.attached_pic
    return next((s for s in container.streams.video if not s.disposition & cover), None)


def first_second(container: InputContainer) -> float:
    """Where the file's clock starts: a capture from the air begins anywhere."""
    return (container.start_time or 0) / av.time_base


def probe(path: Path) -> Properties:
    with open_media(path) as container:
        picture, sound = picture_stream(container), next(iter(container.streams.audio), None)
        streams = [stream for stream in (picture, sound) if stream is not None]
        if not streams or not all(stream.codec_context for stream in streams):
            raise InputError("the file holds no sound or picture that can be decoded")
        if (container.duration or 0) / av.time_base > LONGEST_HOURS * 3600:
            raise InputError(f"the recording is longer than {LONGEST_HOURS} hours; split it")
        if picture and picture.width * picture.height > MOST_PIXELS:
            raise InputError("the picture is larger than 4K; scale it down")
        suffix, codecs = _PLAYABLE.get(container.format.name.split(",")[0], ("", set()))
        playable = all(stream.codec_context.codec.canonical_name in codecs for stream in streams)
        if picture and picture.codec_context.pix_fmt not in ("yuv420p", "yuvj420p"):
            playable = False
        # Ogg keeps its tags on the stream.
        tags = (sound.metadata if sound else {}) | container.metadata
        return Properties(
            medium="video" if picture else "audio",
            has_sound=sound is not None,
            tags={key.lower(): value for key, value in tags.items()},
            playable_as=suffix if playable else None,
        )


def decoded(packet: "av.Packet[Any]") -> list[Any]:
    """The packet's frames, or none if it is damaged, as some are in any capture from the air."""
    try:
        return list(packet.decode())
    except av.InvalidDataError:
        return []


def sound_frames(path: Path, rate: int) -> Iterator[NDArray[np.float32]]:
    """The sound as mono samples, a few milliseconds at a time."""
    with open_media(path) as container:
        mixer = Mixer("flt", "mono", rate)
        for packet in container.demux(container.streams.audio[0]):
            for frame in decoded(packet):
                for mono in mixer.mix(frame):
                    yield mono.to_ndarray()[0]


class Mixer:
    """A resampler that follows a broadcast from stereo to surround sound and back."""

    def __init__(self, sample_format: str, layout: str, rate: int) -> None:
        self._target = sample_format, layout, rate
        self._source: object = None
        self._resampler = av.AudioResampler(*self._target)

    def mix(self, frame: av.AudioFrame) -> list[av.AudioFrame]:
        source = frame.format.name, frame.layout.name, frame.sample_rate
        if source != self._source:
            self._source, self._resampler = source, av.AudioResampler(*self._target)
        return self._resampler.resample(frame)
