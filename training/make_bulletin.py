"""Speaks bulletin.txt for the demo, with captions: python -m training.make_bulletin

The voice is Piper's en_US-ljspeech-medium, trained on the public-domain LJ Speech recordings.
"""

from pathlib import Path

import av
import numpy as np
from huggingface_hub import hf_hub_download
from piper import PiperVoice

from tidings.demo import BULLETIN

VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
NAME = "2017-03-16 Synthetic demo radio"
BETWEEN_SENTENCES, BETWEEN_STORIES = 0.25, 1.2  # seconds
# Spelt as the voice needs them.
PRONOUNCED = {"Rutte": "Rootta", "Geert": "Gairt", "Wilders": "Villders", "Bercow": "Burko"}


def clock(seconds: float) -> str:
    return f"{int(seconds // 60):02}:{seconds % 60:06.3f}"


def main() -> None:
    model, _ = (hf_hub_download("rhasspy/piper-voices", VOICE + end) for end in ("", ".json"))
    voice = PiperVoice.load(model)
    rate = voice.config.sample_rate
    sound = np.zeros(0, np.float32)
    captions = ["WEBVTT\n\nNOTE Written for the Tidings demo. No broadcaster aired it.\n"]
    for story in Path(__file__).with_name("bulletin.txt").read_text("utf-8").split("\n\n"):
        for number, sentence in enumerate(story.splitlines()):
            spoken = sentence
            for written, said in PRONOUNCED.items():
                spoken = spoken.replace(written, said)
            pause = np.zeros(int(rate * (BETWEEN_SENTENCES if number else BETWEEN_STORIES)), "f4")
            start = (len(sound) + len(pause)) / rate
            speech = [chunk.audio_float_array * 0.8 for chunk in voice.synthesize(spoken)]
            sound = np.concatenate([sound, pause, *speech])
            mark = "" if number else "&gt;&gt;&gt; "
            captions.append(f"{clock(start)} --> {clock(len(sound) / rate)}\n{mark}{sentence}\n")
    (BULLETIN / f"{NAME}.vtt").write_text("\n".join(captions), "utf-8")

    with av.open(str(BULLETIN / f"{NAME}.opus"), "w") as file:
        file.metadata["title"] = "Demo bulletin, written for Tidings and read by a synthetic voice"
        stream = file.add_stream("libopus", 24_000, layout="mono")
        stream.bit_rate = 16_000
        frame = av.AudioFrame.from_ndarray(sound[None], format="flt", layout="mono")
        frame.sample_rate = rate
        file.mux(stream.encode(frame) + stream.encode(None))


if __name__ == "__main__":
    main()
