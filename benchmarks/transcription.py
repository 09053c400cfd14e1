"""Speed and word errors of speech recognition: python benchmarks/transcription.py [MODEL...]

The recording is the demo's bulletin: one clear synthetic voice, so real broadcasts fare worse.
"""

import sys
import time

from tidings.demo import BULLETIN
from tidings.inputs.broadcasts.captions import read_subrip
from tidings.inputs.broadcasts.speech import recognise
from tidings.inputs.broadcasts.whisper_weights import prepared
from tidings.query.words import split_words
from tidings.settings import load_settings


def edit_distance(said: list[str], heard: list[str]) -> int:
    costs = list(range(len(heard) + 1))
    for row, word in enumerate(said, 1):
        above, costs = costs, [row]
        for at, other in enumerate(heard):
            costs.append(min(above[at] + (word != other), above[at + 1] + 1, costs[at] + 1))
    return costs[-1]


def main(models: list[str]) -> None:
    settings = load_settings()
    [recording] = BULLETIN.glob("*.opus")
    captions = read_subrip(recording.with_suffix(".vtt").read_text("utf-8"))
    said = split_words(" ".join(cue.text for cue in captions))
    for model in models or [settings.whisper_model]:
        prepared(model, settings.cache)
        began = time.process_time()
        cues = recognise(recording, model, settings.cache)
        minutes = (time.process_time() - began) / captions[-1].end * 60
        errors = edit_distance(said, split_words("".join(cue.text for cue in cues))) / len(said)
        print(f"{model}: {minutes:.1f} CPU minutes per hour, {errors:.1%} word errors")


if __name__ == "__main__":
    main(sys.argv[1:])
