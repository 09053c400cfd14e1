"""Paragraphs and sentences, by rule."""

import re
from collections.abc import Iterator
from heapq import merge

# Never the end of a sentence: a name or a number follows.
_TITLES = """
    adm amb apr art atty aug brig bzw ca capt cf cmdr col cpl dec det dhr dr dra drs dña e.g feb
    fig fr ft gen gov hon i.e ing insp ir jan lt maj messrs mevr mlle mme mr mrs ms msgr mt nov nr
    o.a oct pfc pres prof pvt rep reps rev sen sens sept sgt spc sr sra srta st ste supt u.a v vgl
    vol vs z.b"""
# These may also close a sentence, which the next word tells.
_ENDINGS = """
    ala ariz assn ave blvd bros calif co colo conn corp cos dept etc fla ga inc ind jr kan ky ltd
    md mich minn mio mrd neb nev okla pa plc rd tenn va vt wis wyo"""
TITLES = frozenset(_TITLES.split())
ABBREVIATIONS = TITLES | frozenset(_ENDINGS.split())

_OPENERS = """
    A After An And As At But Earlier For He Her His However I If In It Its Last Many Meanwhile Mr
    Mrs Ms Now On One Our She Since So Some That The Their There These They This Those We What When
    While Yet You De Het Een Hij Zij Ze Das Der Die Ein Eine Er Es Sie Il Elle Le Les La El Los"""
_SENTENCE_OPENERS = frozenset(_OPENERS.split())

WIDEST_WRAPPED_LINE = 100
LONGEST_SENTENCE = 1000  # characters; captions and tables can run on without a full stop

_ANY_LINE_END = re.compile(r"\n\s*")
_BLANK_OR_INDENTED_LINE = re.compile(r"\n\s+")
_LINE_WRAPPED_IN_SENTENCE = re.compile(r"\n(?<![.!?:\n]\n)[a-z]")
_LONG_LINE = re.compile(rf"^.{{{WIDEST_WRAPPED_LINE}}}", re.MULTILINE)
# It opens with one class of characters, to which the search can skip.
_STOP = re.compile(
    r"[.!?…।؟。！？](?:"
    r"(?<=[。！？])[」』”）]?"
    r"""|(?:['"”’»)\]]{0,3}| »)(?=\s+[-–—]?\s?['"`“„‘«¿¡(\[]{0,3}\s?(\w+))"""
    r"|(?<=[a-z]{3}\.)(?=[A-Z][a-z]+ )"  # scraped text loses the space between paragraphs
    r")"
)
_WORD_BEFORE = re.compile(r"[\w.]*\Z")
_LETTERS_WITH_DOTS = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]")


def paragraph_break(text: str) -> re.Pattern[str]:
    """What separates this text's paragraphs. In hard-wrapped text a mere line end does not."""
    wrapped = (
        _LINE_WRAPPED_IN_SENTENCE.search(text, 0, 2000) or text[:2000].isupper()
    ) and not _LONG_LINE.search(text, 0, 2000)
    return _BLANK_OR_INDENTED_LINE if wrapped else _ANY_LINE_END


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each sentence, without the white space around it."""
    breaks = (match.start() for match in paragraph_break(text).finditer(text))
    stops = (stop.end() for stop in _STOP.finditer(text) if _ends_sentence(text, stop))
    start = 0
    for cut in merge(breaks, stops, [len(text)]):
        while start < cut:
            end = cut
            if cut - start > LONGEST_SENTENCE:
                limit = start + LONGEST_SENTENCE
                end = text.rfind(" ", start + LONGEST_SENTENCE // 2, limit) + 1 or limit
            piece = text[start:end]
            if sentence := piece.strip():
                first = start + piece.index(sentence[0])
                yield first, first + len(sentence)
            start = end


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    following, at = stop[1], stop.start()
    if following is None:
        return True
    if following[0].islower():
        return False
    if text[at] != ".":
        return len(stop[0]) == 1 or following in _SENTENCE_OPENERS  # "Why?" Smith asked.
    if len(stop[0]) > 1:
        return True
    tail = text[max(0, at - 8) : at]
    if tail[-7:].isalpha() and len(tail) > 6:
        return True
    match = _WORD_BEFORE.search(tail)
    word = match[0] if match else ""
    lower = word.lower()
    if lower in TITLES or (lower == "no" and following[0].isdigit()):
        return False
    is_initial = len(word) == 1 and word.isalpha()
    is_ordinal = word.isdigit() and len(word) <= 2 and following in _GERMAN_MONTHS
    if is_initial or is_ordinal or lower in ABBREVIATIONS or _LETTERS_WITH_DOTS.fullmatch(word):
        return following in _SENTENCE_OPENERS and text[at + 2 : at + 4] != f"{following}."
    return True


_MONTHS = "Januar Februar März April Mai Juni Juli August September Oktober November Dezember"
_GERMAN_MONTHS = frozenset(_MONTHS.split())
