"""A show and its cues to one story per segment."""

import re
from collections.abc import Sequence
from hashlib import sha256

from msgspec.structs import replace

from tidings.inputs.broadcasts import phrases
from tidings.inputs.broadcasts.media import LONGEST_HOURS
from tidings.inputs.broadcasts.segmentation import Segment, segments
from tidings.inputs.broadcasts.utterances import utterances
from tidings.model.errors import InputError
from tidings.model.recording import Cue
from tidings.model.story import Story

MOST_CHARACTERS = LONGEST_HOURS * 3600 * 60  # fast speech, with every line shown three times
TITLE_LENGTH = 120
PARAGRAPH_LENGTH = 500
LAST_WORD_SECONDS = 0.3  # played beyond the last caption, so that no word is clipped

_CLAUSE_END = re.compile(r"[,;:] | (?:--|–|—|after|as|because|but|following|when|while|who|which) ")
_FILLER = re.compile(r"^(?:(?:and|well|so|now|finally(?: tonight)?|next),? )+", re.IGNORECASE)


def stories_of(show: Story, cues: Sequence[Cue]) -> list[Story]:
    """Each inherits from `show`. If that has an `external_id`, corrected captions are edits."""
    if sum(len(cue.text) + 1 for cue in cues) > MOST_CHARACTERS:
        raise InputError(f"it holds more than {LONGEST_HOURS} hours of speech; split it")
    speech = utterances(cues)
    if not speech:
        raise InputError("it holds no speech")
    words = " ".join(each.text for each in speech).lower().encode(errors="replace")
    identity = show.external_id or sha256(words).hexdigest()[:16]
    found = segments(speech)
    limits = [each.speech[0].start for each in found[1:]] + [float("inf")]
    return [_story(show, identity, *each) for each in zip(found, limits, strict=True)]


def _story(show: Story, identity: str, segment: Segment, limit: float) -> Story:
    parts, cues = [], []
    length = paragraph = 0
    for each in segment.speech:
        if parts:
            is_new = each.turn or length - paragraph > PARAGRAPH_LENGTH
            parts.append("\n\n" if is_new else " ")
            length += len(parts[-1])
            paragraph = length if is_new else paragraph
        cues.append((length, each.start))
        parts.append(each.text)
        length += len(each.text)
    start = segment.speech[0].start
    return replace(
        show,
        title=_title([each.text for each in segment.speech]),
        text="".join(parts),
        external_id=f"{identity}#t={start:.0f}",
        metadata={**show.metadata, "programme": show.title} if show.title else show.metadata,
        excluded=segment.excluded,
        start=start,
        end=round(max(start, min(limit, segment.speech[-1].end + LAST_WORD_SECONDS)), 2),
        cues=tuple(cues),
    )


def _title(sentences: Sequence[str]) -> str:
    """The first sentence that tells news, cut after a clause if it is long."""
    chatter = (phrases.FORMALITY, phrases.THANKS, phrases.HANDOVER, phrases.PERSONAL)

    def faults(sentence: str) -> int:
        return 2 * (len(sentence.split()) < 6) + sum(
            bool(each.search(sentence)) for each in chatter
        )

    title = min(sentences[:4], key=faults)
    title = _FILLER.sub("", title) or title
    if len(title) > TITLE_LENGTH:
        clauses = [m.start() for m in _CLAUSE_END.finditer(title, TITLE_LENGTH // 3, TITLE_LENGTH)]
        title = title[: clauses[-1]] if clauses else title[:TITLE_LENGTH].rsplit(" ", 1)[0] + "…"
    return title[0].upper() + re.sub(r"(?<=\w\w)\.$", "", title[1:])
