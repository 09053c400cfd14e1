"""Remembering what a function says of each word or name."""

from collections.abc import Callable
from typing import TypeVar

Answer = TypeVar("Answer")

WORD_LENGTH = 16  # characters; a longer text takes the room of several words


class _Memory(dict[str, Answer]):
    def __init__(self, function: Callable[[str], Answer], words: int) -> None:
        self._function, self._words, self._room = function, words, words

    def __missing__(self, text: str) -> Answer:
        if self._room <= 0:
            self.clear()
            self._room = self._words
        self._room -= 1 + len(text) // WORD_LENGTH
        answer = self[text] = self._function(text)
        return answer


def remembered(function: Callable[[str], Answer], words: int) -> Callable[[str], Answer]:
    """The function with a memory that starts anew when it is full.

    `lru_cache` would reorder a list at every call, which costs more than the look-up itself.
    """
    return _Memory(function, words).__getitem__
