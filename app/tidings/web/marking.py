"""A story's text as HTML, with its names linked and a quoted place marked."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

from markupsafe import Markup, escape

from tidings.query.words import is_unspaced
from tidings.store.browsing.story import StoryName

Span = tuple[int, int]

_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
# Abbreviations such as "Prof." end in fewer small letters.
_SURE_SENTENCE_END = re.compile(r"""[a-z]{4}[.!?]["”]?(\s+)(?=["“]?[A-Z])""")
_WALL, _EASY_PARAGRAPH = 1500, 400  # characters: some twenty lines, and six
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
        longest_first = sorted(self._links, key=len, reverse=True)
        words = _either(each for each in longest_first if not is_unspaced(each))
        unspaced = _either(filter(is_unspaced, longest_first))
        self._pattern = re.compile(rf"(?<!\w)(?:{words})(?!\w)|{unspaced}")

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
        for found in self._pattern.finditer(text):
            pieces += [escape(text[done : found.start()]), self._links[found[0]]]
            pieces += [escape(found[0]), Markup("</a>")]
            done = found.end()
        return "".join([*pieces, escape(text[done:])])


def _either(spellings: Iterable[str]) -> str:
    return "|".join(map(re.escape, spellings)) or "(?!)"  # which matches nothing


def _paragraphs(text: str) -> Iterator[Span]:
    wrapped = _PARAGRAPH_BREAK.search(text) and max(map(len, text.split("\n"))) <= _WRAPPED_LINE
    start = 0
    for gap in (_PARAGRAPH_BREAK if wrapped else re.compile(r"\n\s*")).finditer(text):
        yield from _eased(text, start, gap.start())
        start = gap.end()
    yield from _eased(text, start, len(text))


def _eased(text: str, start: int, end: int) -> Iterator[Span]:
    """Many exports have lost their paragraphs, and a wall of text is hard to read."""
    if end - start > _WALL:
        for gap in _SURE_SENTENCE_END.finditer(text, start, end):
            if gap.end() - start > _EASY_PARAGRAPH:
                yield start, gap.start(1)
                start = gap.end()
    yield start, end
