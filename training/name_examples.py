"""Labelled stories as the arrays that the name tagger learns from."""

import gzip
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

EDGES = re.compile(r"(?:[Tt]he |\W)*(.*?)(?:['’]s|[^\w.])*", re.DOTALL)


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
        return _with_steady_types([_labelled(row["text"], row["names"]) for row in rows])


def dutch(data: Path) -> list[Labelled]:
    """WikiNEuRal has a space before every mark, which real text has not."""
    stories = []
    with gzip.open(data / "training/wikineural-nl.jsonl.gz", "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            spaces = [m.start() for m in re.finditer(r" (?=[.,:;)?!])|(?<=\() ", row["text"])]
            text = "".join(letter for at, letter in enumerate(row["text"]) if at not in spaces)
            spans = [
                (
                    *(e[side] - sum(s < e[side] for s in spaces) for side in ("start", "end")),
                    e["type"],
                )
                for e in row["entities"]
            ]
            stories.append(_labelled(text, spans))
    return stories


def _labelled(text: str, spans: Sequence[Sequence]) -> Labelled:
    names = []
    for start, end, label in spans:
        if label in TYPES_OF_LABELS and (inner := EDGES.fullmatch(text, start, end)) and inner[1]:
            names.append((*inner.span(1), TYPES_OF_LABELS[label]))
    return Labelled(text, names)


def _with_steady_types(stories: list[Labelled]) -> list[Labelled]:
    """Mend the teacher's types, which often make an organisation of a bare surname.

    A surname is a person where the story has the full name; otherwise the corpus votes.
    """
    votes: defaultdict[str, Counter[NameType]] = defaultdict(Counter)
    surnames = []
    for text, names in stories:
        people = [text[start:end].split() for start, end, kind in names if kind == "person"]
        surnames.append({words[-1] for words in people if len(words) > 1})
        for start, end, kind in names:
            votes[text[start:end]]["person" if text[start:end] in surnames[-1] else kind] += 1
    for (text, names), known in zip(stories, surnames, strict=True):
        for at, (start, end, _) in enumerate(names):
            usual = votes[text[start:end]].most_common(1)[0][0]
            names[at] = start, end, "person" if text[start:end] in known else usual
    return stories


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
    return Examples(list(numbers), *map(np.concatenate, zip(*parts, strict=True)))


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
