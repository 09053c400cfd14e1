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
from tidings.text.encoder import static_encoder

MOST_CHARACTERS = LONGEST_HOURS * 3600 * 60  # fast speech, with every line shown three times
TITLE_LENGTH = 120
OPENING_SENTENCES = 5
FAULT_COST, LATENESS_COST = 0.2, 0.06  # against a sentence's cosine with its story
PARAGRAPH_LENGTH = 500
LAST_WORD_SECONDS = 0.3  # played beyond the last caption, so that no word is clipped

_CHATTER = (
    phrases.FORMALITY,
    phrases.THANKS,
    phrases.HANDOVER,
    phrases.PERSONAL,
    phrases.CONTINUATION,
)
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
    stories: dict[str, Story] = {}
    for segment, limit in zip(found, limits, strict=True):
        key = f"{identity}#t={segment.speech[0].start:.0f}"
        key += f".{len(stories)}" if key in stories else ""
        stories[key] = _story(show, key, segment, limit)
    return list(stories.values())


def _story(show: Story, external_id: str, segment: Segment, limit: float) -> Story:
    parts: list[str] = []
    cues = []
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
        external_id=external_id,
        metadata={**show.metadata, "programme": show.title} if show.title else show.metadata,
        excluded=segment.excluded,
        start=start,
        end=round(max(start, min(limit, segment.speech[-1].end + LAST_WORD_SECONDS)), 2),
        cues=tuple(cues),
    )


def _title(sentences: Sequence[str]) -> str:
    """The opening sentence that best tells the story, cut after a clause if it is long."""
    opening = sentences[:OPENING_SENTENCES]
    whole, *vectors = static_encoder().encode([" ".join(sentences), *opening])

    def merit(at: int) -> float:
        sentence = opening[at]
        faults = sum(bool(each.search(sentence)) for each in _CHATTER)
        faults += (len(sentence.split()) < 6) + (not sentence.endswith("."))
        return float(whole @ vectors[at]) - FAULT_COST * faults - LATENESS_COST * at

    title = opening[max(range(len(opening)), key=merit)]
    title = _FILLER.sub("", title) or title
    if len(title) > TITLE_LENGTH:
        clauses = [m.start() for m in _CLAUSE_END.finditer(title, TITLE_LENGTH // 3, TITLE_LENGTH)]
        title = title[: clauses[-1]] if clauses else title[:TITLE_LENGTH].rsplit(" ", 1)[0] + "…"
    return title[0].upper() + re.sub(r"(?<=\w\w)\.$", "", title[1:])
