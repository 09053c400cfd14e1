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
        if before == after:
            pieces.append(Piece("kept", _abridged(after)))
            continue
        for removed, added in _aligned(_WORDS.findall(before), _WORDS.findall(after)):
            if removed == added:
                pieces.append(Piece("kept", _abridged(added)))
            else:
                pieces += [Piece("removed", removed), Piece("added", added)]
    return [piece for piece in pieces if piece.text]


def _aligned(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Stretches of both, side by side. The shared start and end are set aside first."""
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    before, after = old[head : len(old) - tail], new[head : len(new) - tail]
    stretches = [(old[:head], new[:head])]
    if max(len(before), len(after)) > _MOST_COMPARED:
        stretches.append((before, after))
    else:
        steps = SequenceMatcher(a=before, b=after).get_opcodes()
        stretches += [(before[a:b], after[c:d]) for _, a, b, c, d in steps]
    stretches.append((old[len(old) - tail :], new[len(new) - tail :]))
    return (("".join(left), "".join(right)) for left, right in stretches)


def _shared(old: Sequence[str], new: Sequence[str]) -> int:
    differing = (place for place, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differing, min(len(old), len(new)))


def _abridged(text: str) -> str:
    if len(text) <= 3 * _CONTEXT:
        return text
    return f"{text[:_CONTEXT].rsplit(' ', 1)[0]} […] {text[-_CONTEXT:].split(' ', 1)[-1]}"
