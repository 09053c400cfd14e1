"""Labelled stories as the arrays that the name tagger learns from."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tidings.model.analysis import NameType
from tidings.text.names import tagger
from tidings.text.names.judging import TYPES_OF_LABELS
from tidings.text.tokens import Tokens
from tidings.text.vocabulary import Trait
from tidings.text.wordlists import lexicon
from training.corpora import read_set

EDGES = re.compile(r"(?:[Tt]he |\W)*(.*?)(?:['’]s|[^\w.])*", re.DOTALL)
# Events, prizes and laws, which the teacher often takes for organisations.
NO_NAME = re.compile(
    r"\b(?:Act|Awards?|Bowl|Championships?|Cup|Day|Festival|Games|Olympics|Open|Prix|Prize|Series"
    r"|Tour|Treaty|Trophy|War)$"
)

Span = tuple[int, int, NameType | None]


class Labelled(NamedTuple):
    text: str
    names: list[tuple[int, int, NameType]]


class Examples(NamedTuple):
    tokens: list[tuple[str, str]]  # each distinct token with its language
    windows: np.ndarray  # places in `tokens`
    clues: np.ndarray
    tags: np.ndarray


def english(taught: Path) -> list[Labelled]:
    with taught.open(encoding="utf-8") as lines:
        rows = map(json.loads, lines)
        return _by_vote([(row["text"], _trimmed(row["text"], row["names"])) for row in rows])


def dutch(data: Path) -> list[Labelled]:
    """WikiNEuRal has a space before every mark, which real text has not."""
    stories = []
    for row in read_set(data, "training/wikineural-nl"):
        spaces = [m.start() for m in re.finditer(r" (?=[.,:;)?!])|(?<=\() ", row["text"])]
        text = "".join(letter for at, letter in enumerate(row["text"]) if at not in spaces)
        spans = [
            (
                *(e[side] - sum(s < e[side] for s in spaces) for side in ("start", "end")),
                e["type"],
            )
            for e in row["entities"]
        ]
        stories.append(Labelled(text, [span for span in _trimmed(text, spans) if span[2]]))
    return stories


def _trimmed(text: str, labelled: Sequence[Sequence]) -> list[Span]:
    """Without a leading article or a closing possessive."""
    inner = ((EDGES.fullmatch(text, start, end), label) for start, end, label in labelled)
    return [(*m.span(1), TYPES_OF_LABELS.get(label)) for m, label in inner if m and m[1]]


def _by_vote(stories: list[tuple[str, list[Span]]]) -> list[Labelled]:
    """Mend the teacher's slips: each spelling gets the label that it has most often in the corpus.

    The teacher often makes an organisation of a bare surname, so that is a person wherever the
    story also has the full name.
    """
    votes: defaultdict[str, Counter[NameType | None]] = defaultdict(Counter)
    surnames = []
    for text, spans in stories:
        people = [text[start:end].split() for start, end, kind in spans if kind == "person"]
        surnames.append({words[-1] for words in people if len(words) > 1})
        for start, end, kind in spans:
            votes[text[start:end]]["person" if text[start:end] in surnames[-1] else kind] += 1
    labelled = []
    for (text, spans), known in zip(stories, surnames, strict=True):
        names = []
        for start, end, _ in spans:
            spelling = text[start:end]
            kind = "person" if spelling in known else votes[spelling].most_common(1)[0][0]
            if kind and not NO_NAME.search(spelling):
                names.append((start, end, kind))
        labelled.append(Labelled(text, names + _missed(text, spans, names, known)))
    return labelled


def _missed(text: str, spans: list[Span], names: list, surnames: set[str]) -> list:
    """Unlabelled mentions of a one-word name that the teacher did find elsewhere in the story."""
    found = {text[start:end]: kind for start, end, kind in names} | dict.fromkeys(
        surnames, "person"
    )
    covered = {at for start, end, _ in spans for at in range(start - 1, end + 1)}
    usual = lexicon("en").usual
    return [
        (*word.span(), found[word[0]])
        for word in re.finditer(r"\b[A-Z]\w+", text)
        if word[0] in found
        and word.start() not in covered
        and usual.get(word[0].lower(), word[0]) == word[0]
    ]


def examples(corpora: Sequence[tuple[str, Sequence[Labelled]]]) -> Examples:
    numbers: dict[tuple[str, str], int] = {}
    parts = []
    for language, stories in corpora:
        for start in range(0, len(stories), 1000):
            group = stories[start : start + 1000]
            tokens = Tokens([("", story.text) for story in group], language)
            surfaces = tokens.vocabulary.surface[tokens.number].tolist()
            own = np.array([numbers.setdefault((s, language), len(numbers)) for s in surfaces])
            places = tagger.candidates(tokens)
            windows = own[places[:, None] + tagger.WINDOW].astype(np.int32)
            tags = _tags(tokens, surfaces, group)[places]
            parts.append((windows, tagger.clues(tokens, places), tags))
    taught = Examples(list(numbers), *map(np.concatenate, zip(*parts, strict=True)))
    _tag_habitual_names(taught)
    return taught


def _tag_habitual_names(taught: Examples) -> None:
    """A word that is never written in lower case, and mostly a name by itself, always is one."""
    usual = lexicon("en").usual
    proper = np.array([usual.get(t.lower()) == t and t[0].isupper() for t, _ in taught.tokens])
    token = taught.windows[:, tagger.MARGIN]
    continued = np.roll(taught.tags, -1)
    alone = (continued == 0) | (continued % 2 == 1)
    votes = np.zeros((len(proper), tagger.TAGS))
    np.add.at(votes, (token[alone], taught.tags[alone]), 1)
    as_name = votes[:, 1::2]
    habitual = proper & (as_name.sum(axis=1) > np.maximum(votes[:, 0], 2))
    missed = alone & (taught.tags == 0) & habitual[token]
    taught.tags[missed] = 1 + 2 * as_name.argmax(axis=1)[token[missed]]


def _tags(tokens: Tokens, surfaces: list[str], stories: Sequence[Labelled]) -> np.ndarray:
    tags = np.zeros(len(surfaces), np.int8)
    is_word = tokens.having(Trait.WORD)
    for number, (story, (_, text)) in enumerate(zip(stories, tokens.stories, strict=True)):
        owner = np.full(len(text) + 1, -1)
        for name, (start, end, _) in enumerate(story.names):
            owner[start:end] = name
        at, previous = 0, -1
        for place in range(tokens.starts[number], tokens.starts[number + 1]):
            found = text.find(surfaces[place], at, at + 200) if tokens.number[place] else -1
            if found < 0:
                continue
            at, name = found + len(surfaces[place]), owner[found]
            if name >= 0 and (name == previous or is_word[place]):
                tags[place] = 1 + 2 * tagger.TYPES.index(story.names[name][2]) + (name == previous)
                previous = name
    return tags
