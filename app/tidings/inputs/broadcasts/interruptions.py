"""What a show holds besides its stories: adverts, teasers, greetings and credits."""

from collections.abc import Sequence

import numpy as np

from tidings.inputs.broadcasts import phrases
from tidings.inputs.broadcasts.utterances import Utterance

ADVERT, TEASER, PRESENTATION = "advert", "teaser", "greeting or credits"

# In seconds.
BREAK = 15  # the shortest advert, which often has no captions
BETWEEN_ADVERTS = 3
LONGEST_TEASER = LONGEST_ADVERT = 60

FORMALITY_WORDS = 20  # a longer sentence with a greeting in it has news in it too
SWITCH = 6.0  # log odds against going from news to adverts, or back, in running speech

Reasons = list[str | None]


def interruptions(speech: Sequence[Utterance]) -> Reasons:
    """For each sentence, why it belongs to no story; None for news."""
    reasons: Reasons = [ADVERT if each else None for each in _adverts(speech)]
    for at, each in enumerate(speech):
        announces = reasons[at] is None and phrases.TEASER.search(each.text)
        if announces and (end := _next_break(speech, reasons, at)):
            reasons[at:end] = [TEASER] * (end - at)
        elif announces and phrases.PREVIEW.search(each.text):
            reasons[at] = TEASER
    if ADVERT in reasons and any(each.turn for each in speech):
        for at in range(1, len(speech)):
            if not reasons[at] and (reasons[at - 1] or speech[at].pause >= 2 * BREAK):
                end = _end_of_break(speech, reasons, at)
                reasons[at:end] = [ADVERT] * (end - at)
    news = [at for at, reason in enumerate(reasons) if reason is None]
    for inwards in (news, news[::-1]):
        for at in inwards[: _formalities([speech[at].text for at in inwards])]:
            reasons[at] = PRESENTATION
    return reasons


def _formalities(texts: Sequence[str]) -> int:
    """How many sentences are greetings and credits, or a station's name between them."""
    count = other_words = 0
    for at, text in enumerate(texts):
        words = len(text.split())
        if words <= FORMALITY_WORDS and phrases.FORMALITY.search(text):
            count = at + 1
        elif (other_words := other_words + words) > FORMALITY_WORDS // 2:
            break
    return count


def _next_break(speech: Sequence[Utterance], reasons: Reasons, start: int) -> int | None:
    for at in range(start + 1, len(speech)):
        if speech[at - 1].start - speech[start].start > LONGEST_TEASER or speech[at].marked:
            break
        if speech[at].pause >= BREAK or reasons[at] == ADVERT:
            return at
    return None


def _end_of_break(speech: Sequence[Utterance], reasons: Reasons, start: int) -> int:
    """Speech that no presenter begins, and that soon gives way to more break, is part of it."""
    for at in range(start, len(speech)):
        if at > start and (reasons[at] == ADVERT or speech[at].pause >= BETWEEN_ADVERTS):
            return at
        if speech[at].turn or speech[at].end - speech[start].start > LONGEST_ADVERT:
            break
    return start


def _adverts(speech: Sequence[Utterance]) -> list[bool]:
    """Viterbi over two states, since adverts come in blocks that begin and end at pauses."""
    scores = np.array([0.0, -3.0])  # of the best path that ends in news, and in an advert
    came_from = []
    for at, each in enumerate(speech):
        announced = at > 0 and phrases.TEASER.search(speech[at - 1].text)
        cost = SWITCH - 2 * np.log1p(each.pause) - 2 * bool(announced) - each.turn
        paths = scores - (1 if each.marked else max(2, cost)) * (1 - np.eye(2))
        came_from.append(paths.argmax(axis=1))
        scores = paths.max(axis=1) + np.array([0, _advert_odds(each)])
    states = [int((scores - [0, 2]).argmax())]
    for origins in reversed(came_from[1:]):
        states.append(int(origins[states[-1]]))
    return [bool(state) for state in reversed(states)]


def _advert_odds(sentence: Utterance) -> float:
    """Log odds, set by judgement: one sales phrase, which news may quote, is not enough."""
    return (
        -0.7
        + 4 * sum(1 for _ in phrases.ADVERT.finditer(sentence.text))
        + 4 * sentence.case_differs  # adverts bring their own captions
        + 1.5 * sentence.jingle
        + 0.6 * bool(phrases.CUSTOMER.search(sentence.text))
    )
