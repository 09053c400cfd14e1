"""A story's text as HTML, with its names linked and a quoted place marked."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from markupsafe import Markup, escape

from tidings.query.words import is_unspaced
from tidings.store.browsing.story import StoryName

Span = tuple[int, int]

_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_WRAPPED_LINE = 100  # where no line is longer, single line breaks are a typesetter's
_MOST_SPELLINGS = 400  # the pattern tries each at every word, so a book gets its main names only


class Marker:
    def __init__(self, names: Sequence[StoryName], address: Callable[[int], str]) -> None:
        short = [(spelling, name) for name in names for spelling in name.spellings]
        spelled = [(name.text, name) for name in names][: _MOST_SPELLINGS // 2] + short
        link = Markup('<a class="name {}" href="{}" title="{}">')
        self._links = {
            spelling: link.format(name.type, address(name.id), name.text)
            for spelling, name in reversed(spelled[:_MOST_SPELLINGS])
            if spelling
        }
        either = "|".join(map(re.escape, sorted(self._links, key=len, reverse=True)))
        bounded = not any(map(is_unspaced, self._links))
        self._pattern = re.compile(rf"(?<!\w)(?:{either})(?!\w)" if bounded else either)

    def paragraphs(self, text: str, at: Span | None = None) -> Markup:
        marked = (self.line(text, at, part) for part in _paragraphs(text))
        return Markup("".join(f'<p dir="auto">{each}</p>' for each in marked))

    def line(self, text: str, at: Span | None = None, part: Span | None = None) -> Markup:
        """The start of the marked place has the id `at`."""
        start, end = part or (0, len(text))
        if at is None or at[1] <= start or at[0] >= end:
            return Markup(self._linked(text[start:end]))
        cuts = start, max(at[0], start), min(at[1], end), end
        before, quoted, after = (self._linked(text[a:b]) for a, b in pairwise(cuts))
        opens_here = at[0] >= start or not text[at[0] : start].strip()
        return Markup(f"""{before}<mark{' id="at"' if opens_here else ""}>{quoted}</mark>{after}""")

    def _linked(self, text: str) -> str:
        pieces, done = [], 0
        for found in self._pattern.finditer(text) if self._links else ():
            pieces += [escape(text[done : found.start()]), self._links[found[0]]]
            pieces += [escape(found[0]), Markup("</a>")]
            done = found.end()
        return "".join([*pieces, escape(text[done:])])


def _paragraphs(text: str) -> Iterator[Span]:
    wrapped = _PARAGRAPH_BREAK.search(text) and max(map(len, text.split("\n"))) <= _WRAPPED_LINE
    start = 0
    for gap in (_PARAGRAPH_BREAK if wrapped else re.compile(r"\n\s*")).finditer(text):
        yield start, gap.start()
        start = gap.end()
    yield start, len(text)
