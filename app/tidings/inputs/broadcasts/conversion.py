"""Making what a browser shows: a playable copy of a recording, and a thumbnail."""

from fractions import Fraction
from pathlib import Path
from typing import Any

import av
from av.audio.stream import AudioStream
from av.container import OutputContainer
from av.video.stream import VideoStream

from tidings.inputs.broadcasts.media import (
    Mixer,
    decoded,
    first_second,
    open_media,
    picture_stream,
)

SAMPLE_RATE = 48_000
SOUND_BITS_PER_SECOND = 96_000  # transparent for speech
PICTURE_WIDTH = 960  # the player is no wider
THUMBNAIL_WIDTH = 480
_CLOCK = Fraction(1, 90_000)  # MPEG's own, which suits every frame rate


def convert(source: Path, target: Path) -> None:
    """Writes the recording as MP4 with H.264 and AAC, its clock starting at zero."""
    with (
        open_media(source) as original,
        # With the index in front, a browser seeks without fetching the end first.
        av.open(str(target), "w", format="mp4", options={"movflags": "faststart"}) as copy,
    ):
        zero = first_second(original)
        tracks: dict[av.stream.Stream, _Picture | _Sound] = {}
        if picture := picture_stream(original):
            tracks[picture] = _Picture(copy, picture)
        if original.streams.audio:
            tracks[original.streams.audio[0]] = _Sound(copy)
        for packet in original.demux(list(tracks)):
            for frame in decoded(packet):
                seconds = None if frame.time is None else frame.time - zero
                copy.mux(tracks[packet.stream].encode(frame, seconds))
        for track in tracks.values():
            copy.mux(track.stream.encode(None))


def thumbnail(source: Path, seconds: float) -> bytes | None:
    """A JPEG of the picture at that time, or of the last one before it."""
    with open_media(source) as container:
        picture = picture_stream(container)
        if picture is None:
            return None
        wanted = first_second(container) + seconds
        container.seek(int(wanted * av.time_base))
        frame = None
        for frame in (each for packet in container.demux(picture) for each in decoded(packet)):
            if frame.time is not None and frame.time >= wanted:
                break
        if not isinstance(frame, av.VideoFrame):
            return None
        encoder = av.CodecContext.create("mjpeg", "w")
        encoder.width, encoder.height = _fitted(picture, THUMBNAIL_WIDTH)
        encoder.pix_fmt, encoder.time_base, encoder.qmax = "yuvj420p", _CLOCK, 5
        return b"".join(map(bytes, encoder.encode(frame) + encoder.encode(None)))


def _fitted(picture: VideoStream, widest: int) -> tuple[int, int]:
    """The size in square pixels, both sides even as H.264 requires."""
    shown = picture.width * float(picture.sample_aspect_ratio or 1)
    scale = min(1, widest / shown)
    return max(2, round(shown * scale / 2) * 2), max(2, round(picture.height * scale / 2) * 2)


class _Picture:
    def __init__(self, copy: OutputContainer, original: VideoStream) -> None:
        self._rate = original.guessed_rate or Fraction(25)
        self._next = 0.0
        self._last_tick = -1
        self.stream: VideoStream = copy.add_stream(
            "h264", self._rate, options={"preset": "superfast", "crf": "27"}
        )
        self.stream.width, self.stream.height = _fitted(original, PICTURE_WIDTH)
        self.stream.pix_fmt = "yuv420p"
        self.stream.codec_context.time_base = _CLOCK

    def encode(self, frame: av.VideoFrame, seconds: float | None) -> list[Any]:
        seconds = self._next if seconds is None else seconds
        self._next = seconds + 1 / self._rate
        tick = round(seconds / _CLOCK)
        if tick <= self._last_tick:
            return []
        frame.pts, frame.time_base, self._last_tick = tick, _CLOCK, tick
        frame.pict_type = av.video.frame.PictureType.NONE  # the encoder chooses its own key frames
        return self.stream.encode(frame)


class _Sound:
    def __init__(self, copy: OutputContainer) -> None:
        self._mixer = Mixer("fltp", "stereo", SAMPLE_RATE)
        self._samples = 0
        self.stream: AudioStream = copy.add_stream(
            "aac", SAMPLE_RATE, layout="stereo", options={"aac_coder": "fast"}
        )
        self.stream.bit_rate = SOUND_BITS_PER_SECOND

    def encode(self, frame: av.AudioFrame, seconds: float | None) -> list[Any]:
        # Silence stands in for lost sound, or all that follows would run ahead of the captions.
        lost = round((seconds or 0) * SAMPLE_RATE) - self._samples
        frames = [_silence(lost)] if SAMPLE_RATE // 10 < lost < 60 * SAMPLE_RATE else []
        packets = []
        for each in frames + self._mixer.mix(frame):
            each.pts, each.time_base = self._samples, Fraction(1, SAMPLE_RATE)
            self._samples += each.samples
            packets += self.stream.encode(each)
        return packets


def _silence(samples: int) -> av.AudioFrame:
    frame = av.AudioFrame("fltp", "stereo", samples)
    frame.sample_rate = SAMPLE_RATE
    for plane in frame.planes:
        plane.update(bytes(plane.buffer_size))
    return frame
