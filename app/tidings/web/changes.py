"""What an edit changed in a story."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

Kind = Literal["kept", "removed", "added"]

_SENTENCE_ENDS = re.compile(r"(?<=[.!?]\s)|(?<=[\n。])")
_WORDS = re.compile(r"\S+\s*|\s+")
_MOST_COMPARED = 2000  # difflib is quadratic at worst; a longer change is shown as one block
_CONTEXT = 80  # characters of unchanged text on each side of a change


@dataclass(frozen=True)
class Piece:
    kind: Kind
    text: str


def changes(old: str, new: str) -> list[Piece]:
    """Sentence by sentence, and word by word where sentences differ."""
    pieces = []
    for before, after in _aligned(_SENTENCE_ENDS.split(old), _SENTENCE_ENDS.split(new)):
        for removed, added in _aligned(_WORDS.findall(before), _WORDS.findall(after)):
            if removed == added:
                pieces.append(Piece("kept", _abridged(added)))
            else:
                pieces += [Piece("removed", removed), Piece("added", added)]
    return [piece for piece in pieces if piece.text]


def _aligned(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[str, str]]:
    if old == new or max(len(old), len(new)) > _MOST_COMPARED:
        yield "".join(old), "".join(new)
        return
    for _, old_start, old_end, new_start, new_end in SequenceMatcher(a=old, b=new).get_opcodes():
        yield "".join(old[old_start:old_end]), "".join(new[new_start:new_end])


def _abridged(text: str) -> str:
    if len(text) <= 3 * _CONTEXT:
        return text
    return f"{text[:_CONTEXT].rsplit(' ', 1)[0]} […] {text[-_CONTEXT:].split(' ', 1)[-1]}"
