"""Speech recognition: `python -m benchmarks.transcription [--minutes 60] [MODEL...]`.

The recording is the demo's bulletin, repeated to that length. It has one clear synthetic voice, so
real broadcasts have more word errors.
"""

import argparse
import math
import resource
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np

from tidings.demo import BULLETIN
from tidings.inputs.broadcasts.captions import read_subrip
from tidings.inputs.broadcasts.speech import recognise
from tidings.inputs.broadcasts.stories import stories_of
from tidings.inputs.broadcasts.whisper_weights import prepared
from tidings.model.story import Story
from tidings.query.words import split_words
from tidings.settings import load_settings


def repeat(source: Path, target: Path, minutes: float) -> tuple[int, float]:
    """Copies the sound end to end for at least this long. Returns how often, and the seconds."""
    with av.open(source) as original, av.open(target, "w") as copy:
        sound = original.streams.audio[0]
        stream = copy.add_stream_from_template(sound)
        packets = [(bytes(each), each.duration) for each in original.demux(sound) if each.size]
        times = max(1, math.ceil(minutes * 60 / (sound.duration * sound.time_base)))
        tick = 0
        for content, duration in packets * times:
            packet = av.Packet(content)
            packet.stream, packet.time_base = stream, sound.time_base
            packet.pts = packet.dts = tick
            copy.mux(packet)
            tick += duration
        return times, float(tick * sound.time_base)


def edit_distance(said: list[str], heard: list[str]) -> int:
    words, steps = np.array(heard), np.arange(len(heard) + 1)
    costs = steps
    for row, word in enumerate(said, 1):
        kept = np.minimum(costs[:-1] + (words != word), costs[1:] + 1)
        costs = np.minimum.accumulate(np.append(row, kept) - steps) + steps
    return int(costs[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*")
    parser.add_argument("--minutes", type=float, default=0)
    options, settings = parser.parse_args(), load_settings()
    [bulletin] = BULLETIN.glob("*.opus")
    captions = read_subrip(bulletin.with_suffix(".vtt").read_text("utf-8"))
    with TemporaryDirectory() as folder:
        recording = Path(folder, bulletin.name)
        times, seconds = repeat(bulletin, recording, options.minutes)
        said = split_words(" ".join(cue.text for cue in captions)) * times
        for model in options.models or [settings.whisper_model]:
            prepared(model, settings.cache)
            clock, began = time.perf_counter(), time.process_time()
            cues = recognise(recording, model, settings.cache)
            recognised = time.process_time()
            stories = stories_of(Story(), cues)
            clock, cutting = time.perf_counter() - clock, time.process_time() - recognised
            errors = edit_distance(said, split_words("".join(cue.text for cue in cues)))
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            print(
                f"{model}: {seconds / 60:.1f} minutes of speech in {clock:.0f} s; "
                f"{(recognised - began) / seconds * 60:.1f} CPU minutes per hour, "
                f"{errors / len(said):.1%} word errors; {len(stories)} stories cut in "
                f"{cutting:.1f} CPU s; {peak / (1e6 if sys.platform == 'darwin' else 1e3):.0f} MB"
            )


if __name__ == "__main__":
    main()
