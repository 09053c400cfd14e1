"""The lines of a text file, without ever holding a line of unbounded length."""

from collections.abc import Iterator
from functools import partial

from tidings.inputs import limits
from tidings.inputs.document import Document
from tidings.model.errors import InputError


def numbered_lines(document: Document) -> Iterator[tuple[int, str]]:
    with document.open_text() as file:
        for number, line in enumerate(iter(partial(file.readline, limits.ROW_CHARACTERS), ""), 1):
            if len(line) == limits.ROW_CHARACTERS:
                raise InputError(
                    f"line {number} is longer than the limit of {limits.ROW_CHARACTERS:,} "
                    "characters; the file was read up to there"
                )
            yield number, line
