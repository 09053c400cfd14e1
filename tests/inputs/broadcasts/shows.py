"""Shows written for the tests, and recordings to go with them."""

import av
import numpy as np

from tidings.inputs.broadcasts.captions import read_subrip
from tidings.inputs.reading import read
from tidings.model.story import ReadOptions

FERRY = [
    "A passenger ferry ran aground off the coast of Norway this morning in thick fog.",
    "Lifeboats took all three hundred passengers off the ferry before noon.",
    "The coast guard says the ship's hull is damaged, but no fuel has leaked into the sea.",
    "Tugs will try to pull the ferry off the rocks at high tide.",
]
RATES = [
    "The central bank raised interest rates by half a point today to fight inflation.",
    "It is the third rise in interest rates since the spring.",
    "Banks are expected to pass the higher rates on to mortgage borrowers within days.",
    "The bank's governor warned that inflation would stay high until next year.",
]
CUP = [
    "Brazil won the football cup final last night with a goal in extra time.",
    "The striker scored with a header after the goalkeeper had saved a penalty.",
    "Thousands of football fans cheered the team as it lifted the cup in the stadium.",
    "The coach called it the best match that his players had ever played.",
]
NEWS = [*FERRY, *RATES, *CUP]
MARKED = [line for first, *rest in (FERRY, RATES, CUP) for line in (f">>> {first}", *rest)]


def clock(seconds):
    return f"00:{int(seconds // 60):02}:{seconds % 60:06.3f}"


def timed(lines, seconds=5):
    """A number among the lines is a pause."""
    now = 0
    for line in lines:
        if isinstance(line, str):
            yield now, now + seconds - 0.1, line
        now += seconds if isinstance(line, str) else line


def srt(lines, seconds=5):
    return "".join(
        f"{number}\n{clock(start)} --> {clock(end)}\n".replace(".", ",") + f"{line}\n\n"
        for number, (start, end, line) in enumerate(timed(lines, seconds), 1)
    )


def cues(lines):
    return read_subrip(srt(lines))


def read_all(path, media=None, **options):
    return list(read(path, ReadOptions(**options), media))


def record(path, seconds=2, sound="aac", picture=None, tags=None, zero=0, **options):
    """A tone and, with a codec for `picture`, a grey that grows lighter from black to white."""
    with av.open(str(path), "w", **options) as file:
        file.metadata.update(tags or {})
        video = picture and file.add_stream(picture, 25, width=64, height=48, pix_fmt="yuv420p")
        audio = sound and file.add_stream(sound, 48_000, layout="mono")
        for number in range(25 * seconds if video else 0):
            grey = np.full((48, 64, 3), 255 * number // (25 * seconds), np.uint8)
            frame = av.VideoFrame.from_ndarray(grey, format="rgb24")
            frame.pts = 25 * zero + number
            file.mux(video.encode(frame))
        if video:
            file.mux(video.encode(None))
        if audio:
            tone = np.sin(np.arange(48_000 * seconds, dtype=np.float32) / 20) / 4
            frame = av.AudioFrame.from_ndarray(tone[None], format="flt", layout="mono")
            frame.sample_rate, frame.pts = 48_000, 48_000 * zero
            file.mux(audio.encode(frame) + audio.encode(None))
    return path
