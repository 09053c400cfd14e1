"""A show's sentences to its segments."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from tidings.inputs.broadcasts.boundaries import story_starts
from tidings.inputs.broadcasts.cohesion import sentence_vectors, unit
from tidings.inputs.broadcasts.interruptions import ADVERT, LONGEST_ADVERT, TEASER, interruptions
from tidings.inputs.broadcasts.utterances import Utterance

LONGEST_MARKED = 900  # seconds; if marks are rarer on average, the captioner does not keep them up
LONGEST_HEADLINES, LONGEST_TEASER = 100, 20  # seconds
TELLING_WORDS = 6  # a shorter sentence seldom shows its topic
# In cosine. Opening headlines measure 0.37 and up, first stories under 0.2.
HEADLINES_MARGIN, TEASER_MARGIN = 0.3, 0.2

StartFinder = Callable[[Sequence[Utterance], Sequence[int]], list[int]]


@dataclass
class Segment:
    speech: list[Utterance]
    excluded: str | None = None

    @property
    def seconds(self) -> float:
        return self.speech[-1].end - self.speech[0].start


def segments(speech: Sequence[Utterance], find_starts: StartFinder = story_starts) -> list[Segment]:
    if not speech:
        return []
    reasons = interruptions(speech)
    places = [at for at, reason in enumerate(reasons) if reason is None]
    news = [speech[at] for at in places]
    starts = [n for n, at in enumerate(places) if speech[at].marked or (at and reasons[at - 1])]
    marks = sum(each.marked for each in speech)
    if news and speech[-1].end - speech[0].start >= marks * LONGEST_MARKED:
        starts = find_starts(news, starts)

    opening = {places[n] for n in starts}
    numbers = np.cumsum([at in opening for at in range(len(speech))])
    found = [
        Segment([speech[at] for at in run], reason)
        for (reason, _), run in groupby(range(len(speech)), lambda at: (reasons[at], numbers[at]))
    ]
    _exclude_headlines(found)
    for before, segment, after in zip(found, found[1:], found[2:], strict=False):
        is_in_break = before.excluded in (TEASER, ADVERT) and after.excluded == ADVERT
        if is_in_break and segment.seconds <= LONGEST_ADVERT and not segment.speech[0].marked:
            segment.excluded = segment.excluded or ADVERT
    return found


def _exclude_headlines(show: Sequence[Segment]) -> None:
    """Headlines and teasers are more like the show's other stories than like themselves."""
    told = [
        (number, each.text)
        for number, segment in enumerate(show)
        for each in segment.speech
        if not segment.excluded and len(each.text.split()) >= TELLING_WORDS
    ]
    owners = np.array([number for number, _ in told])
    stories = np.unique(owners).tolist()
    if len(stories) < 3:
        return
    vectors = unit(sentence_vectors([text for _, text in told]))
    for number in reversed(stories):
        segment, own = show[number], owners == number
        before_break = number + 1 < len(show) and show[number + 1].excluded in (TEASER, ADVERT)
        if before_break and segment.seconds <= LONGEST_TEASER and number != stories[-1]:
            others, margin = owners > number, TEASER_MARGIN
        elif (
            number in (stories[0], stories[-1])
            and segment.seconds <= LONGEST_HEADLINES
            and own.sum() > 1
        ):
            others, margin = ~own, HEADLINES_MARGIN
        else:
            continue
        within = vectors[own] @ vectors[own].T
        np.fill_diagonal(within, 0)
        elsewhere = vectors[own] @ vectors[others].T
        if elsewhere.max(axis=1).mean() - within.max(axis=1).mean() >= margin:
            segment.excluded = TEASER
