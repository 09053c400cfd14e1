"""The JSON that speech recognisers write, to cues: Whisper and its ports, and Amazon Transcribe."""

import math
from collections.abc import Iterator
from typing import Any

from tidings.model.errors import InputError
from tidings.model.recording import Cue

# Whisper's own test for a phrase heard in silence.
LIKELY_SILENCE, DOUBTFUL_LOGPROB = 0.6, -1.0


def read_transcript(transcript: Any) -> list[Cue]:
    try:
        if "segments" in transcript:
            return list(_whisper(transcript["segments"]))
        if "transcription" in transcript:  # whisper.cpp
            return [
                _cue(each["offsets"]["from"] / 1000, each["offsets"]["to"] / 1000, each["text"])
                for each in transcript["transcription"]
            ]
        if "chunks" in transcript:  # Transformers, which leaves the last end open
            return [
                _cue(each["timestamp"][0], each["timestamp"][1] or 0, each["text"])
                for each in transcript["chunks"]
            ]
        return _amazon(transcript["results"])
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise InputError(f"a transcript with a missing or unreadable field: {error}") from error


def _whisper(segments: list[dict[str, Any]]) -> Iterator[Cue]:
    for segment in segments:
        silent = (
            segment.get("no_speech_prob", 0) > LIKELY_SILENCE
            and segment.get("avg_logprob", 0) < DOUBTFUL_LOGPROB
        )
        if not silent:
            yield _cue(segment["start"], segment["end"], segment["text"], segment.get("speaker"))


def _amazon(results: dict[str, Any]) -> list[Cue]:
    turns = (results.get("speaker_labels") or {}).get("segments", [])
    speakers = {
        item["start_time"]: turn["speaker_label"] for turn in turns for item in turn["items"]
    }
    cues: list[Cue] = []
    for item in results["items"]:
        word = item["alternatives"][0]["content"]
        if start := item.get("start_time"):
            cues.append(_cue(start, item["end_time"], word, speakers.get(start)))
        elif cues:
            cues[-1].text += word  # punctuation has no time
    return cues


def _cue(start: Any, end: Any, text: str, speaker: object = None) -> Cue:
    if not math.isfinite(float(start) + float(end)):
        raise ValueError("a time is not a number")
    return Cue(float(start), float(end), text.strip(), str(speaker or ""))
