"""Each story's names: the mentions of a spelling vote on it, and spellings merge."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tidings.arrays import Mask
from tidings.model.analysis import Doubt, Name
from tidings.text.names.credits import in_credits
from tidings.text.names.judging import NO_NAME, installed_model
from tidings.text.names.mentions import find_mentions
from tidings.text.names.merging import merge_spellings
from tidings.text.names.tagger import TYPES
from tidings.text.tokens import Tokens
from tidings.text.vocabulary import BREAK, Trait
from tidings.text.wordlists import known_names, lexicon

IS_NAME = 0.5  # the mean probability that a spelling needs
SURE = 0.6  # a recurring spelling whose type is less likely than this is a doubt
RECURRING = 3  # mentions
CONTEXT = 12  # tokens either side of a doubtful spelling that spaCy gets to see

_CERTAIN = {verdict: [verdict == kind for kind in TYPES] for verdict in (*TYPES, NO_NAME)}


class Found(NamedTuple):
    names: list[list[Name]]
    doubts: list[tuple[Doubt, ...]]
    taken: Mask  # the tokens of names and credits


def find_names(tokens: Tokens) -> Found:
    credited = in_credits(tokens)
    starts, ends, by_type = find_mentions(tokens, credited)
    spellings = tokens.spell(starts, ends)

    # Each mention's votes go to the first mention of its spelling in its story.
    seen: dict[tuple[int, str], int] = {}
    keys = zip(tokens.story[starts].tolist(), spellings, strict=True)
    first = np.fromiter(map(seen.setdefault, keys, range(len(starts))), np.intp)
    counts = np.bincount(first, minlength=len(first))
    sums = np.column_stack([np.bincount(first, each, len(first)) for each in by_type.T])
    votes: NDArray[np.float64] = sums / np.maximum(counts, 1)[:, None]
    votes[first[tokens.having(Trait.HONORIFIC)[starts - 1]]] = _CERTAIN["person"]
    known = known_names()
    for at in np.flatnonzero(counts).tolist():
        if spellings[at] in known:
            votes[at] = _CERTAIN[known[spellings[at]][0]]
        elif len(spellings[at].rstrip(".")) < 2:
            votes[at] = _CERTAIN[NO_NAME]
    is_name = votes.sum(axis=1) >= IS_NAME

    accepted = np.flatnonzero(is_name)
    columns = accepted.tolist(), votes[accepted].argmax(axis=1).tolist(), counts[accepted].tolist()
    spelled = [
        Name(_without_shouting(spellings[at]), TYPES[kind], count)
        for at, kind, count in zip(*columns, strict=True)
    ]
    usual = lexicon(tokens.language).usual
    names = [
        [
            name
            for name in merge_spellings(spelled[story], text, tokens.language)
            if not _is_common_word(name, usual)
        ]
        for story, (_, text) in zip(tokens.by_story(starts[accepted]), tokens.stories, strict=True)
    ]

    doubtful = np.flatnonzero(is_name & _is_doubtful(tokens.language, counts, votes))
    doubts = [_doubt(tokens, starts[at], ends[at], spellings[at]) for at in doubtful.tolist()]
    edges = np.zeros(len(credited) + 1, np.int8)
    edges[starts[is_name[first]]] += 1
    edges[ends[is_name[first]]] -= 1
    return Found(
        names,
        [tuple(doubts[story]) for story in tokens.by_story(starts[doubtful])],
        credited | (np.cumsum(edges[:-1]) > 0),
    )


def _is_common_word(name: Name, usual: Mapping[str, str]) -> bool:
    """A lone `Group` or `Northeast` names nothing. `Shell` does, in a story that repeats it."""
    lower = name.text.lower()
    return name.count < RECURRING and usual.get(lower) == lower and not name.text.isupper()


def _without_shouting(spelling: str) -> str:
    """A dateline's `NAIROBI` is `Nairobi`; `NATO` stays."""
    if len(spelling) < 4 or not spelling.isupper():
        return spelling
    usual = lexicon("en").usual
    if " " not in spelling:
        form = usual.get(spelling.lower(), spelling)
        return spelling if form.islower() else form
    forms = (usual.get(w.lower(), w.lower() if len(w) > 3 else w) for w in spelling.split())
    return " ".join(form.capitalize() if form.islower() else form for form in forms)


def _is_doubtful(language: str, counts: NDArray[np.intp], votes: NDArray[np.float64]) -> Mask:
    """In English, what recurs and is unsure. Elsewhere, all, if there is a model to ask."""
    if language == "en":
        unsure: Mask = (counts >= RECURRING) & (votes.max(axis=1) < SURE)
        return unsure
    return np.full(len(counts), installed_model(language) is not None)


def _doubt(tokens: Tokens, start: int, end: int, spelling: str) -> Doubt:
    def text(first: int, last: int) -> str:
        written = tokens.vocabulary.surface[tokens.number[first:last]]
        return "".join(np.where(tokens.glued[first:last], written, " " + written))

    before = text(max(0, start - CONTEXT), start).rpartition(BREAK)[2].lstrip()
    space = " " if before and not tokens.glued[start] else ""
    after = text(end, end + CONTEXT).partition(BREAK)[0].rstrip()
    return Doubt(tokens.language, spelling, before + space, after)
