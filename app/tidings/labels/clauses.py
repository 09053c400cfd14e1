"""The clauses that can be cut from a title or sentence and still be grammatical and true.

A clause keeps its subject and verb. It loses only what sets the scene before it, or what follows a
conjunction, a comma or a preposition. The rules are for English; other languages are cut only at
colons and dashes.
"""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from tidings.labels.cuts import LIMITING, NEUTRAL_SPEAKERS, REPORTING, SHORTEST, Cut, cuts
from tidings.labels.grammar import EVENTS, Word, verbs_among, word_of
from tidings.labels.prose import quotes_are_paired
from tidings.labels.usage import (
    GERUND,
    NOMINAL,
    VERB,
    word_set,
)

_HEDGING = REPORTING | LIMITING | word_set("will to may could would should if")
_SCENE_SETTING = word_set("in at on after amid as despite ahead with following")
_LEANING = word_set("he she it they we i you his her its their this that and but or here it's")
_NO_SPEAKERS = EVENTS | NEUTRAL_SPEAKERS
_ROLE = re.compile(r"[\w .'’-]+")
# The marks come first, so that the search need not stop at any other character.
_PART_END = re.compile(
    r"""[:;–—.?!-](?:
        (?<=[:;])\s+
      | (?P<dash>(?<=\s[–—-])\s+ | (?<=\s-)-\s+)
      | (?P<stop>(?<=[a-z]{4}[.?!])\s+(?=[A-Z]))
      | (?<=—))""",
    re.VERBOSE,
)
_PAST_THE_MARK = {None: 0, "dash": -1, "stop": 1}  # where the part before it ends
_SINGLE_QUOTE = re.compile(r"(?:^|(?<=\s))['‘]|(?<=[^\ss])['’](?!\w)|(?<=s)['’](?!\w)")


class Clause(Struct, frozen=True, gc=False):
    start: int
    end: int
    cut: Cut
    has_verb: bool


def clauses(text: str, start: int, end: int, language: str) -> Iterator[Clause]:
    """The span itself, then the clauses within it."""
    inner: list[Clause] = []
    has_verb = language != "en"
    for first, last in _parts(text, start, end):
        pieces = text[first:last].split()
        if language != "en":
            inner += [Clause(first, last, Cut.PART, True)] * (len(pieces) > SHORTEST)
            continue
        words = list(map(word_of, pieces))
        if not (verbs := verbs_among(words)):
            if first == start and len(words) > SHORTEST and text[last : last + 1] == ";":
                inner.append(Clause(first, last, Cut.PART, False))
            continue
        has_verb = True
        opening = start if first > start and _leans_on(text[start:first], words) else first
        if len(words) >= SHORTEST:
            inner.append(Clause(opening, before_full_stop(text, last), Cut.PART, True))
        stops = [(len(words), before_full_stop(text, last))]
        for at, cut in cuts(words, verbs):
            kept = text[first:last].rsplit(maxsplit=len(words) - at)[0].rstrip(",")
            inner.append(Clause(opening, first + len(kept), cut, True))
            stops.append((at, first + len(kept)))
        if opening == first and (later := _later_statement(words, verbs)):
            begin = last - len(text[first:last].split(maxsplit=later)[-1])
            inner += [
                Clause(begin, stop, Cut.OPENING, True)
                for at, stop in stops
                if at == len(words) or (at > later + SHORTEST and words[later - 1].has_comma)
            ]
    yield Clause(start, end, Cut.NONE, has_verb)
    for clause in inner:
        if clause.end - clause.start < end - start and _is_presentable(
            text[clause.start : clause.end]
        ):
            yield clause


def _parts(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The spans between colons, dashes and full stops."""
    for match in _PART_END.finditer(text, start, end):
        yield start, max(start, match.start() + _PAST_THE_MARK[match.lastgroup])
        start = match.end()
    yield start, end


def without_role(text: str, clause: Clause, people: Iterable[str]) -> Iterator[Clause]:
    """The clause from its subject's name on: "[French ex-president] Sarkozy to face trial"."""
    span = text[clause.start : clause.end]
    for person in people:
        at = span.find(f" {person} ")
        if at < 0:
            continue
        role, rest = (list(map(word_of, part.split())) for part in (span[:at], span[at:]))
        length = len(person.split())
        if (
            len(rest) > max(length + 1, SHORTEST)
            and _ROLE.fullmatch(span, 0, at)
            and all(word.kind in NOMINAL for word in role)
            and not role[-1].lower.endswith("s")
            and (
                rest[length].kind == VERB
                or rest[length].lower == "to"
                or length in verbs_among(rest)
            )
        ):
            yield Clause(clause.start + at + 1, clause.end, clause.cut, clause.has_verb)


def before_full_stop(text: str, end: int) -> int:
    is_full_stop = text[end - 1 : end] in (".", "。") and text[end - 3 : end - 2] != "."
    return end - is_full_stop


def _later_statement(words: list[Word], verbs: list[int]) -> int | None:
    """Where the news begins in "In a shock, [Moen resigns]" and "Shares fall as [Moen resigns]"."""
    if words[0].lower in _SCENE_SETTING:
        starts = [at + 1 for at, word in enumerate(words) if word.has_comma]
    else:
        starts = [at + 1 for at in range(verbs[0], verbs[-1]) if words[at].lower in ("as", "after")]
    if not starts:
        return None
    at = starts[0]
    verb = next((each for each in verbs if each > at), None)
    stands_alone = (
        verb is not None
        and len(words) - at > SHORTEST
        and words[verb].lower.endswith("s")
        and all(word.kind in NOMINAL and not word.has_comma for word in words[at:verb])
        and _LEANING.isdisjoint([word.lower for word in words[at:]])
        and _HEDGING.isdisjoint([word.lower for word in words[:at]])
    )
    return at if stands_alone else None


def _leans_on(before: str, words: list[Word]) -> bool:
    """Whether a part needs what precedes it: its subject, or its speaker, as in "Kremlin: ..."."""
    if words[0].kind in (VERB, GERUND) or words[0].lower in _LEANING:
        return True
    label = [word_of(piece) for piece in before.split()]
    is_speaker = len(label) <= 5 and before.rstrip().endswith(":")
    return is_speaker and label[-1].lower not in _NO_SPEAKERS


def _is_presentable(text: str) -> bool:
    if text[0].islower() or not quotes_are_paired(text):
        return False
    if "'" not in text and "‘" not in text:
        return True
    opened = sum(text.count(f" {quote}") + text.startswith(quote) for quote in "'‘")
    return not opened or len(_SINGLE_QUOTE.findall(text)) >= 2 * opened
