"""From the tagger's opinion of each token to each story's names."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tidings.model.analysis import Doubt, Name
from tidings.text.names import tagger
from tidings.text.names.credits import in_credits
from tidings.text.names.merging import merge_spellings
from tidings.text.tokens import Tokens
from tidings.text.vocabulary import BREAK, Trait
from tidings.text.wordlists import lexicon

IN_NAME = 0.4  # a token this likely to be in a name is; the story's mentions then vote
IS_NAME = 0.5  # the mean probability that a spelling needs
SURE = 0.65  # a recurring spelling whose type is less likely than this is a doubt
LONGEST = 10  # tokens; more is a list or a heading
CONTEXT = 12  # tokens either side of a doubtful spelling that spaCy gets to see


class Found(NamedTuple):
    names: list[list[Name]]
    doubts: list[tuple[Doubt, ...]]
    taken: NDArray[np.bool_]  # the tokens of names and credits


class Mentions(NamedTuple):
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    by_type: NDArray[np.float64]  # the probability of each of the tagger's types


def find_names(tokens: Tokens) -> Found:
    credited = in_credits(tokens)
    mentions = _mentions(tokens, credited)
    spellings = tokens.spell(mentions.starts, mentions.ends)
    stories = tokens.story[mentions.starts].tolist()

    first_of: dict[tuple[int, str], int] = {}
    keys = zip(stories, spellings, strict=True)
    leaders = np.fromiter(map(first_of.setdefault, keys, range(len(stories))), np.intp)
    counts = np.bincount(leaders)
    votes = np.zeros((len(counts), len(tagger.TYPES)))
    np.add.at(votes, leaders, mentions.by_type)
    votes /= np.maximum(counts, 1)[:, None]
    accepted = np.flatnonzero(votes.sum(axis=1) >= IS_NAME)

    spelled = [
        Name(_without_shouting(spellings[first]), tagger.TYPES[kind], count)
        for first, kind, count in zip(
            accepted.tolist(),
            votes[accepted].argmax(axis=1).tolist(),
            counts[accepted].tolist(),
            strict=True,
        )
    ]
    names = [merge_spellings(spelled[each]) for each in tokens.by_story(mentions.starts[accepted])]

    doubts: list[tuple[Doubt, ...]] = [()] * len(names)
    unsure = (counts > 1) & (votes.max(axis=1) < SURE)
    if tokens.language not in tagger.TAUGHT_LANGUAGES:
        unsure = counts > 0
    for first in accepted[unsure[accepted]].tolist():
        story, spelling = stories[first], spellings[first]
        if any(name.text == spelling and not name.spellings for name in names[story][:100]):
            doubts[story] += (
                _doubt(tokens, mentions.starts[first], mentions.ends[first], spelling),
            )

    edges = np.zeros(len(credited) + 1, np.int8)
    kept = np.isin(leaders, accepted)
    edges[mentions.starts[kept]] += 1
    edges[mentions.ends[kept]] -= 1
    return Found(names, doubts, credited | (np.cumsum(edges[:-1]) > 0))


def _mentions(tokens: Tokens, credited: NDArray[np.bool_]) -> Mentions:
    places = tagger.candidates(tokens)
    places = places[~credited[places]]
    tags = tagger.tag(tokens, places)
    inside = tags[:, 0] <= 1 - IN_NAME
    places, opening, continuing = places[inside], tags[inside, 1::2], tags[inside, 2::2]
    opens = (np.diff(places, prepend=-9) > 1) | (opening.sum(axis=1) > continuing.sum(axis=1))
    mention = np.cumsum(opens)

    # A name begins and ends on a capital, but for `al-Assad`, `Kim Jong-un` and `Boko 7`.
    capital = tokens.having(Trait.CAPITALISED) & ~tokens.having(Trait.STOP_WORD)
    word, hyphen = tokens.having(Trait.WORD), tokens.having(Trait.HYPHEN) & tokens.glued
    may_begin = capital | (word & np.roll(hyphen, -1) & np.roll(capital, -2))
    may_end = tokens.having(Trait.CAPITALISED | Trait.NUMBER) | (word & np.roll(hyphen, 1))
    firsts = np.full(len(places) + 1, len(word))
    lasts = np.full(len(places) + 1, -1)
    np.minimum.at(firsts, mention[may_begin[places]], places[may_begin[places]])
    np.maximum.at(lasts, mention[may_end[places]], places[may_end[places]])
    whole = np.flatnonzero((firsts <= lasts) & (lasts - firsts < LONGEST))
    firsts, lasts = firsts[whole], lasts[whole]

    by_type = (opening + continuing).astype(np.float64)
    at_edges = by_type[np.searchsorted(places, firsts)] + by_type[np.searchsorted(places, lasts)]
    keep = (firsts < lasts) | ~_is_no_name_alone(tokens, firsts)
    return Mentions(firsts[keep], lasts[keep] + 1, at_edges[keep] / 2)


def _is_no_name_alone(tokens: Tokens, places: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Initials, dates, and the nouns that German capitalises. `May` is judged by the tagger."""
    written = tokens.vocabulary.surface[tokens.number[places]]
    is_initial = np.array([len(token.rstrip(".")) < 2 for token in written], bool)
    unfit: NDArray[np.bool_] = is_initial | ~tokens.having(Trait.CAPITALISED)[places]
    if tokens.language not in tagger.TAUGHT_LANGUAGES:
        unfit |= tokens.having(Trait.CALENDAR)[places]
    return unfit


def _without_shouting(spelling: str) -> str:
    """A dateline's `NAIROBI` is `Nairobi`; `NATO` stays."""
    if len(spelling) < 4 or not spelling.isupper():
        return spelling
    usual = lexicon("en").usual
    forms = [usual.get(word.lower(), word) for word in spelling.split()]
    if len(forms) == 1 and forms[0].islower():
        return spelling
    return " ".join(form.capitalize() if form.islower() else form for form in forms)


def _doubt(tokens: Tokens, start: int, end: int, spelling: str) -> Doubt:
    def text(first: int, last: int) -> str:
        written = tokens.vocabulary.surface[tokens.number[first:last]]
        return "".join(np.where(tokens.glued[first:last], written, " " + written))

    before = text(max(0, start - CONTEXT), start).rpartition(BREAK)[2].lstrip()
    space = " " if before and not tokens.glued[start] else ""
    after = text(end, end + CONTEXT).partition(BREAK)[0].rstrip()
    return Doubt(tokens.language, spelling, before + space, after)
