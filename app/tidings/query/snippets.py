"""The passage of a story that shows best why it matches, with the matching words marked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice, pairwise

from tidings.query.patterns import Phrase, indexed_language, phrases
from tidings.query.tree import Filter, Near, Query, Words, sought
from tidings.query.words import find_words, fold, index_terms, is_unspaced, split_words, stem

Span = tuple[int, int]

_LENGTH = 225  # characters: two lines
_STEP = 170  # within a long sentence a passage starts about this often
_RUN_UP = 100
_LONG_WORD = 30
_GLANCE = 20_000  # characters: all of nearly any article
_MOST_TRIED = 12  # promising passages that are read word by word
_MOST_MARKED = 20  # words and phrases of one query
# It opens with one class of characters, for which `re` scans quickly.
_SENTENCE_BREAK = re.compile(
    r"[.!?\n。！？](?:(?<=[.!?])[\"”’]?\s+(?=[^a-z\s])|(?<=\n)\s*\n|(?<=[。！？]))"
)
_STRETCH = re.compile(
    rf"\S(?:.{{0,{_STEP}}}\W{{0,5}}\Z|.{{0,{_STEP}}}\s|.{{0,{_STEP}}})", re.DOTALL
)
_RUN = re.compile(r"\S+")
_NOT_PLAIN = re.compile(r"[^\x00-\x7f–—‘’“”]")
_ENDS_SENTENCE = re.compile(r"(?:[.!?。！？][\"”’]?|\n\s*\n)\s*$")
_UNFINISHED_WORD = re.compile(rf"\s\S{{0,{_LONG_WORD - 1}}}$")
_IN_THE_TEXT = ("person", "org", "place", "name", "keyword")


@dataclass(slots=True)
class Snippet:
    """Characters `start` to `end` of the text. `marks` count from the start of the whole text."""

    text: str
    start: int
    end: int
    marks: list[Span]
    cut_before: bool
    cut_after: bool

    def runs(self) -> list[tuple[str, bool]]:
        return runs(self.text, self.marks, self.start)


def sought_words(query: Query) -> list[Words]:
    found: list[Words] = []
    for leaf in sought(query):
        if isinstance(leaf, Words):
            found.append(leaf)
        elif isinstance(leaf, Near):
            found += leaf.left, leaf.right
        elif isinstance(leaf, Filter) and leaf.field in _IN_THE_TEXT:
            words = tuple(split_words(leaf.value))
            # After its first mention a person goes by the last name.
            forms = (words, words[-1:]) if leaf.field == "person" else (words,)
            found += (Words(form, leaf.prefix and len(form[-1]) > 1) for form in forms if form)
    return list(dict.fromkeys(found))[:_MOST_MARKED]


def marks(text: str, wanted: Sequence[Words], language: str) -> list[Span]:
    return _joined(span for _, span in _matches(text, wanted, language))


def snippet(text: str, wanted: Sequence[Words], language: str) -> Snippet:
    """The earliest passage with the most of what is wanted, or else the opening."""
    wanted = [each for each in wanted if not each.title_only]
    best, start = 0, 0
    found: list[Span] = []
    for promise, candidate in islice(_promising(text, wanted, language), _MOST_TRIED):
        if promise <= best:
            break
        matches = list(_matches(_passage(text, candidate), wanted, language))
        if (count := len({which for which, _ in matches})) > best:
            best, start, found = count, candidate, _joined(span for _, span in matches)
        if best == len(wanted):
            break
    if cut_before := not _opens_sentence(text, start):
        start = _with_run_up(text, start, found[-1][1])
        cut_before = not _opens_sentence(text, start)
        found = marks(_passage(text, start), wanted, language)
    passage = _passage(text, start)
    end = start + len(passage)
    return Snippet(
        passage,
        start,
        end,
        [(start + first, start + last) for first, last in found],
        cut_before,
        cut_after=end < len(text.rstrip()) and not _ENDS_SENTENCE.search(passage[-3:]),
    )


def _opens_sentence(text: str, at: int) -> bool:
    before = text[max(at - 20, 0) : at]
    return not before.strip() or bool(_ENDS_SENTENCE.search(before))


def _with_run_up(text: str, start: int, needed: int) -> int:
    """An earlier start for a passage in mid-sentence, of which `needed` characters must stay."""
    earliest = max(start - min(_RUN_UP, _LENGTH - _LONG_WORD - needed), 0)
    space = text.find(" ", earliest, start)
    return start if space < 0 else space + 1


def _passage(text: str, start: int) -> str:
    passage = text[start : start + _LENGTH]
    unfinished = _UNFINISHED_WORD.search(passage, _LENGTH - _LONG_WORD)
    return passage[: unfinished.start()] if unfinished and start + _LENGTH < len(text) else passage


def _promising(text: str, wanted: Sequence[Words], language: str) -> Iterator[tuple[int, int]]:
    """(How much of what is wanted a passage may hold, its start), by a quick look at letters.

    The most promising come first, and the text is read no further than is needed for the next.
    """
    clues = [_clue(each, indexed_language(language)) for each in wanted]
    if not clues:
        return
    partial = []
    earlier, had = 0, set[int]()
    for start, end in chain(_stretches(text, _worth_reading_from(text, clues)), [(0, 0)]):
        has = _present(clues, text, start, end)
        if had and len(had | has) == len(clues):
            yield len(clues), earlier
        elif had:
            partial.append((len(had | has), earlier))
        if len(has) == len(clues):
            yield len(clues), start
            has = set()
        earlier, had = start, has
    yield from sorted(partial, key=lambda each: -each[0])


def _worth_reading_from(text: str, clues: Sequence[re.Pattern[str]]) -> int:
    """The start of the sentence with the first clue, if a glance without folding shows them all."""
    glance = text[:_GLANCE].lower()
    first = min((found.start() if (found := clue.search(glance)) else 0) for clue in clues)
    if _needs_folding(text[:first]):
        return 0
    breaks = _SENTENCE_BREAK.finditer(text, max(first - 2 * _LENGTH, 0), first + 1)
    return max((each.end() for each in breaks if each.end() <= first), default=0)


def _stretches(text: str, since: int) -> Iterator[Span]:
    """The sentences, with long ones in pieces."""
    breaks = (each.end() for each in _SENTENCE_BREAK.finditer(text, since))
    for start, end in pairwise(chain([since], breaks, [len(text)])):
        for stretch in _STRETCH.finditer(text, start, end):
            yield stretch.span()


def _present(clues: Sequence[re.Pattern[str]], text: str, start: int, end: int) -> set[int]:
    """Which of the clues begin in this stretch."""
    piece = text[start : end + _LONG_WORD]
    plain = fold(piece) if _needs_folding(piece) else piece.lower()
    found = (clue.search(plain) for clue in clues)
    return {at for at, match in enumerate(found) if match and match.start() < end - start}


def _needs_folding(text: str) -> bool:
    return not text.isascii() and bool(_NOT_PLAIN.search(text))


@lru_cache(maxsize=1024)
def _clue(words: Words, language: str) -> re.Pattern[str]:
    """Finds the words in folded text, and some others. A stem can differ in its last letters."""
    terms = min((phrase.terms for phrase in phrases(words, language)), key=lambda t: len(t[-1]))
    if any(map(is_unspaced, terms)):
        return re.compile(re.escape(terms[0]))
    openings = r"\w*(?:['’]s)?\W+".join(map(_opening, terms[:3]))
    # A word's start is checked after its first letter, so that `re` can scan for that letter.
    return re.compile(re.sub(r"^(\[iy]|.)", r"\1(?<!\\w.)", openings))


def _opening(term: str) -> str:
    if len(term) > 5:
        return term[:-2]
    return re.sub(r"(i(\\\.\?e)?|y)$", "[iy]", r"\.?".join(term))  # U.S., and cry as cried


def _matches(text: str, wanted: Sequence[Words], language: str) -> Iterator[tuple[int, Span]]:
    """(Which of the wanted, where)."""
    for which, each in enumerate(wanted):
        if len(each.words) == 1 and len(each.words[0]) == 1 and is_unspaced(each.words[0]):
            yield from ((which, match.span()) for match in re.finditer(each.words[0], text))
            continue
        for phrase in phrases(each, indexed_language(language)):
            for span in _places(phrase, text, language):
                yield which, span


def _places(phrase: Phrase, text: str, language: str) -> Iterator[Span]:
    *opening, last = phrase.terms
    first, length = phrase.terms[0], len(phrase.terms)
    for start, run in _runs_with(first[0], text, language):
        for at, term in enumerate(_terms(run, language)):
            if term.startswith(first):
                words = list(islice(find_words(text, start), at, at + length))
                *before, end = (stem(word.folded, language) for word in words)
                if before == opening and (end.startswith(last) if phrase.prefix else end == last):
                    yield words[0].start, words[-1].end


def _runs_with(initial: str, text: str, language: str) -> Iterator[tuple[int, str]]:
    """What lies between spaces, with its start, if a term in it may begin with this letter."""
    if _needs_folding(text) or language == "nl":  # a Dutch stem has lost its opening `ge`
        yield from ((run.start(), run[0]) for run in _RUN.finditer(text))
        return
    for found in _rest_of_run(initial).finditer(text.lower()):
        run = text[: found.end()].rsplit(None, 1)[-1]
        yield found.end() - len(run), run


@lru_cache(maxsize=1024)
def _rest_of_run(initial: str) -> re.Pattern[str]:
    return re.compile(rf"{initial}(?<![a-z].)\S*")


@lru_cache(maxsize=50_000)
def _terms(run: str, language: str) -> tuple[str, ...]:
    return tuple(index_terms(run.strip(',.;:!?"“”()'), language))  # a bare word is split sooner


def _joined(spans: Iterator[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def runs(text: str, spans: Sequence[Span], offset: int = 0) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether it is marked. `offset` is where the text starts."""
    cuts = [0, *(at - offset for span in spans for at in span), len(text)]
    pieces = ((text[start:end], at % 2 == 1) for at, (start, end) in enumerate(pairwise(cuts)))
    return [piece for piece in pieces if piece[0]]
