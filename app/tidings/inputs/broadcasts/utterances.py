"""Cues to timed sentences of readable text, with what the captions say between the words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tidings.model.recording import Cue
from tidings.text.casing import is_shouted, restore_case
from tidings.text.language import detect_language

LONG_PAUSE = 4.0  # seconds; no sentence goes on after it, whatever its punctuation says
SLOWEST_SPEECH = 8  # characters a second; a caption shown for longer outlasts its words
LONGEST_WORDS = 60  # unpunctuated speech is cut at the first breath after a third of this
BREATH = 0.3  # seconds

_NAME = r"[^\W\d][\w.'’-]{0,20}(?: [^\W\d][\w.'’-]{0,20})?"
_TOKEN = re.compile(
    rf"(?P<mark>>{{2,}})(?: *(?P<name>{_NAME}):(?!\S))?"
    r"|(?P<aside>\([^()]{0,60}\):?|\[[^\[\]]{0,60}\]:?|^\*[^*]{0,60}\*$|[♪♫]+|(?i:\bannouncer:))"
    r"|(?P<dash>^[-–](?= ?[^\W\d]))"
    r"|(?P<word>(?:[^\s>♪♫■]|>(?!>))+)"
)
_SOUND = re.compile(r"[♪♫]|musi[ckq]|muziek|announcer", re.IGNORECASE)
_FULL_STOP = re.compile(r"[.?!。？！؟।][\"'”’»)]*$")
_ABBREVIATION = re.compile(
    r"(?:(?:[a-z]\.)+|\d{1,2}\.|(?:mrs?|ms|dr|prof|st|mt|gen|sen|rep|gov|lt|col|sgt|vs|mio|mrd)\.)",
    re.IGNORECASE,
)
_FIRST_LETTER = re.compile(r"^\W*\w")
_TELETEXT_PAGE = "888"


@dataclass(slots=True)
class Utterance:
    start: float
    end: float = 0.0
    text: str = ""
    pause: float = 0.0  # seconds without speech before it
    speaker: str = ""
    turn: bool = False  # another speaker begins
    marked: bool = False  # `>>>`: the captioner says that a story begins
    jingle: bool = False  # music or an announcer
    case_differs: bool = False  # mixed case within a show in capitals: captioned by someone else


def utterances(cues: Sequence[Cue]) -> list[Utterance]:
    found = [each for each in _sentences(_without_repeats(_in_order(cues))) if each.text]
    shouted = [each.text for each in found if is_shouted(each.text)]
    if 2 * len(shouted) > len(found):
        language = detect_language("", " ".join(shouted))
        for each in found:
            if is_shouted(each.text):
                cased = restore_case(each.text, language)
                each.text = _FIRST_LETTER.sub(lambda letter: letter[0].upper(), cased)
            else:
                each.case_differs = any(map(str.islower, each.text))
    return found


def _in_order(cues: Sequence[Cue]) -> list[Cue]:
    """By time, but a cue whose time is wrong keeps its place between its neighbours."""
    mended = list(cues)
    for at in range(1, len(mended) - 1):
        before, cue, after = mended[at - 1 : at + 2]
        if before.start <= after.start and not before.start <= cue.start <= after.start:
            mended[at] = Cue(min(before.end, after.start), after.start, cue.text, cue.speaker)
    return sorted(mended, key=lambda cue: cue.start)


def _without_repeats(cues: Sequence[Cue]) -> Iterator[Cue]:
    """Each line once: roll-up captions show it again as it scrolls, and as it grows."""
    shown: list[str] = []
    last_end = 0.0
    for cue in cues:
        lines = [" ".join(line.split()) for line in cue.text.splitlines() if line.strip()]
        start = max(0, cue.start)
        fresh = _unseen(lines, shown) if start - last_end < 1 else lines
        shown, last_end = lines or shown, max(start, cue.end)
        if fresh and fresh != [_TELETEXT_PAGE]:
            yield Cue(start, last_end, "\n".join(fresh), cue.speaker)


def _unseen(lines: list[str], shown: list[str]) -> list[str]:
    for count in range(min(len(lines), len(shown), 4), 0, -1):  # a screen has four rows
        *whole, last = shown[-count:]
        # One word twice running is speech, as in "very, very".
        is_echo = len(lines) > 1 or " " in last
        if (
            is_echo
            and lines[: count - 1] == whole
            and f"{lines[count - 1]} ".startswith(f"{last} ")
        ):
            return list(filter(None, [lines[count - 1][len(last) :].strip(), *lines[count:]]))
    return lines


def _sentences(cues: Iterator[Cue]) -> Iterator[Utterance]:
    current, words = Utterance(0), list[str]()
    coming = Utterance(0)  # gathers what is said about the next sentence
    voice, spoken_until = "", 0.0
    for cue in cues:
        text = cue.text.replace("\n", " ")
        pace = min((cue.end - cue.start) / len(text), 1 / SLOWEST_SPEECH + 1 / len(text))
        if cue.speaker and cue.speaker != voice:
            coming.turn, coming.speaker, voice = True, cue.speaker, cue.speaker
        for token in _TOKEN.finditer(text):
            if not (word := token["word"]):
                _note(coming, token)
                continue
            start = max(current.start, cue.start + token.start() * pace)  # cues may overlap
            pause = max(0.0, start - spoken_until)
            if not words or coming.turn or _ends_sentence(words, word, pause):
                if not any(map(str.isalnum, word)):
                    continue
                current.text = " ".join(words)
                yield current
                coming.start, coming.pause = round(start, 2), pause
                coming.speaker = coming.speaker if coming.turn else current.speaker
                current, words, coming = coming, [], Utterance(0)
            if words and token.start() == 0 and re.search(r"\w-$", words[-1]):
                words[-1] += word  # "ISRAEL-" and "LEBANON" in the next caption
            else:
                words.append(word)
            spoken_until = start + len(word) * pace
            current.end = round(spoken_until, 2)
    current.text = " ".join(words)
    yield current


def _note(coming: Utterance, token: re.Match[str]) -> None:
    if token["aside"]:
        coming.jingle |= bool(_SOUND.search(token["aside"]))
    else:
        coming.turn = True
        coming.marked |= len(token["mark"] or "") > 2
        coming.speaker = (token["name"] or "").lower() or coming.speaker


def _ends_sentence(words: list[str], following: str, pause: float) -> bool:
    if pause >= LONG_PAUSE or len(words) >= LONGEST_WORDS:
        return True
    last = words[-1]
    if _FULL_STOP.search(last):
        return not (_ABBREVIATION.fullmatch(last) or following[0].islower())
    is_unpunctuated = len(words) > LONGEST_WORDS // 3 and "".join(words).replace("'", "").isalnum()
    return is_unpunctuated and pause >= BREATH and not last.isupper()
