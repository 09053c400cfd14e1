"""Speech recognition with Whisper, through faster-whisper: the optional extra `speech`."""

from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tidings.inputs.broadcasts.media import sound_frames
from tidings.model.errors import MissingError
from tidings.model.recording import Cue

RATE = 16_000  # samples per second, as Whisper was trained
STRETCH_SECONDS = 600  # recognised at a time, so that memory does not grow with the recording
SLACK_SECONDS = 20  # long enough to hold a pause at which to cut

Samples = NDArray[np.float32]


def require_speech() -> None:
    if find_spec("faster_whisper") is None:
        raise MissingError(
            "Transcribing needs the speech extra. In the Tidings folder, run: "
            'pip install ".[speech]"'
        )


def recognise(path: Path, model_name: str, cache: Path) -> list[Cue]:
    """Each word spoken in the recording, with its time."""
    require_speech()
    from faster_whisper import WhisperModel

    from tidings.inputs.broadcasts.whisper_weights import prepared

    model = WhisperModel(str(prepared(model_name, cache)), device="cpu", compute_type="int8")
    cues: list[Cue] = []
    for offset, samples in stretches(sound_frames(path, RATE)):
        phrases, _ = model.transcribe(
            samples,
            # Whisper invents speech in music and silence, and repeats it when prompted with it.
            vad_filter=True,
            condition_on_previous_text=False,
            word_timestamps=True,
            temperature=0,  # sampling would make a second run differ
        )
        cues += (
            Cue(round(offset + float(w.start), 2), round(offset + float(w.end), 2), w.word)
            for phrase in phrases
            for w in phrase.words
        )
    return cues


def stretches(frames: Iterable[Samples]) -> Iterator[tuple[float, Samples]]:
    """The sound in pieces that end at a quiet moment, each with its start in seconds."""
    held: list[Samples] = []
    count = done = 0
    for frame in frames:
        held.append(frame)
        count += len(frame)
        if count >= STRETCH_SECONDS * RATE:
            samples = np.concatenate(held)
            quarters = samples[-SLACK_SECONDS * RATE :].reshape(-1, RATE // 4)
            quietest = int(np.abs(quarters).mean(axis=1).argmin())
            cut = count - quarters.size + quietest * (RATE // 4) + RATE // 8
            yield done / RATE, samples[:cut]
            held, count, done = [samples[cut:]], count - cut, done + cut
    if count:
        yield done / RATE, np.concatenate(held)
