"""The sentences of a story that can be read out of their context."""

import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise, takewhile

from msgspec import Struct

from tidings.labels.usage import PREPOSITIONS, VERB, english_usage, english_verbs, word_set
from tidings.model.labels import Citation, Report
from tidings.text.sentences import sentence_spans
from tidings.text.wordlists import calendar_words, stop_words

SHORTEST, LONGEST = 5, 70  # words; below are exclamations, above are run-on captions and lists
DATELINE_WITHIN = 1000  # characters; captions and bylines can come first
PRONOUN_REACH = 5  # words; a later pronoun mostly refers to the sentence's own subject
UNSPACED_LANGUAGES = frozenset(("zh", "ja", "th", "lo", "km", "my"))

_DATELINE = re.compile(
    r"""(?:>>+|[•*–—-])\s*
    | [^(]{0,60}+\(\s?(?:AP|AFP|UPI|ANP|dpa|CNN\w*|Reuters|REUTERS|Xinhua|Bloomberg)\s?\)
      (?!\s?[a-z,])[\s:–—―-]*
    | [^(]{0,45}+\([^()]{2,25}\)\s*(?:[–—―_]|--?\s)\s*(?=["“A-Z0-9])
    | \w+day,\s\w+\s\d\d?,\s\d{4}\s(?=[A-Z])
    | [^/]{0,45}+/[A-Z]{3,8}/\.?\s*
    | [A-Z][A-Z.'’ ]{1,25}(?:,\s[\w. ]{2,20}){0,2}\s?(?:[–—―_]|--|\s-\s|:)\s*
      (?=["“A-Z0-9].?.?[a-z ])
    | (?:[A-Z][\w.]++,?\s){1,3}(?:[–—―]|--?)\s(?=[A-Z])""",
    re.VERBOSE,
)
_CONJUNCTION = re.compile(r"(?:But|And|Yet|However,|Meanwhile,|Still,)\s(?=[A-Z][a-z])")
_QUOTES = ('"', "“", "”", "„", "``", "''")  # the last two as older wires type them
_CLOSERS = "\"'”’»)」』 \u00a0"
_STOPS = tuple(".!।。！۔")

# An opening word that points back to a sentence which the reader has not seen.
_POINTING_BACK = {
    "en": """he she it they his her its their him them this these that those such both neither
        we i our my you your there here but and or yet so however meanwhile also still instead then
        nevertheless nonetheless moreover furthermore additionally besides similarly otherwise
        thus therefore indeed another others later afterwards plus because which except sure""",
    "fr": """il elle ils elles ce cet cette ces cela ceci celui celle ceux celles c son sa ses leur
        leurs nous je j vous mais et cependant toutefois pourtant néanmoins puis ensuite ainsi""",
    "nl": """hij zij ze zijn haar hun dit dat deze die we wij ik je u maar en ook toch daarom
        daarna daarnaast daarbij daardoor bovendien""",
    "de": """er sie es sein seine ihr ihre dies diese dieser dieses wir ich aber und doch auch
        deshalb danach dabei zudem außerdem""",
    "es": """él ella ellos ellas su sus este esta estos estas esto eso ese esa yo nosotros pero y
        además también""",
}
_OPENERS = {language: frozenset(words.split()) for language, words in _POINTING_BACK.items()}
_PRONOUNS = word_set("he she they his her their him them")
_PERSONAL = word_set("i we our you your i'm i’m we're we’re you're you’re my")
_FIRST_WORD = re.compile(r"\w+")

# Captions, credits and the furniture of web pages: each pattern is tried only where its cue is.
_ODD_CHARACTER = re.compile(r"[|©<>{}\t@/(]")
_MARKUP = re.compile(r"[|©<>{}\t]|https?:|@")
_CREDIT = re.compile(
    r"""\((?:photo|image|foto|left|right|[lrc]\)|credit|file|published|ap\sphoto)
    |/(?:ap|afp|reuters|epa|getty|(?<=\.com/)|(?<=\bap/)|(?<=afp/)|(?<=reuters/))""",
    re.VERBOSE,
)
_FURNITURE = {
    cue: re.compile(pattern)
    for cues, pattern in {
        "getty pictured photo: image: foto: javascript": r"",
        "photo photograph": r"(?:ap|file) photo|photo(?:graph)? by",
        "caption": r"(?:image|media|photo|hide|toggle) caption",
        "left, right, center,": r", (?:left|right|center),",
        "click": r"click (?:here|on|to)",
        "contributed reporting": r"contributed (?:to this|report)|reporting by",
        "newsletter browser cookies": r"our newsletter|your browser|uses? cookies",
        "rights playback highlights": r"rights reserved|media playback|^story highlights",
        "crawl crawls": r"crawls? (?:data|are|of)",
    }.items()
    for cue in cues.split()
}
_CUES = frozenset(_FURNITURE)
_INSTRUCTIONS = word_set(
    """subscribe sign read watch follow copyright advertisement updated published posted file lees
    lire abonneer abonnez"""
)


class Sentence(Struct, gc=False):
    report: Report
    start: int
    end: int
    text: str
    length: int  # in words
    position: int  # how many usable sentences of the story come before it
    in_title: bool = False

    def cited(self) -> Citation:
        report = self.report
        return Citation(self.text, report.id, report.version, self.start, self.end, self.in_title)


def cite(report: Report, start: int, end: int, in_title: bool = False) -> Citation:
    text = (report.title if in_title else report.text)[start:end]
    return Citation(text, report.id, report.version, start, end, in_title)


def statements(report: Report, characters: int) -> Iterator[Sentence]:
    """The whole, self-contained sentences among the first `characters` of the text."""
    language = report.analysis.language
    position = 0
    for start, end in opening_spans(report.text, characters):
        text = report.text[start:end]
        if not _is_whole(text):
            continue
        lower = text.lower()
        words = lower.split()
        length = len(text) // 2 if language in UNSPACED_LANGUAGES else len(words)
        if SHORTEST <= length <= LONGEST and _stands_alone(text, lower, words, language):
            yield Sentence(report, start, end, text, length, position)
            position += 1


def opening_spans(text: str, characters: int) -> Iterator[tuple[int, int]]:
    """Sentences without the dateline, credit or conjunction that they open with."""
    spans = sentence_spans(text[:characters])
    if len(text) > characters:  # the last is cut off, and kept only for want of another
        spans = chain(islice(spans, 1), (span for span, _ in pairwise(spans)))
    for start, end in spans:
        if start < DATELINE_WITHIN or not text[start].isalpha():
            while dateline := _DATELINE.match(text, start, end):
                start = dateline.end()
        if conjunction := _CONJUNCTION.match(text, start, end):
            start = conjunction.end()
        if start < end:
            yield start, end


def quotes_are_paired(text: str) -> bool:
    quotes = 0
    for mark in _QUOTES:
        if mark in text:  # far quicker than counting to 0
            quotes += text.count(mark)
    if ("(" in text or ")" in text) and text.count("(") != text.count(")"):
        return False
    return not quotes % 2 and ("«" in text) == ("»" in text)


def has_quotation(text: str) -> bool:
    return '"' in text or "“" in text or "«" in text or "``" in text


def _is_whole(text: str) -> bool:
    opens = text[0].isalnum() and (not text[0].islower() or text[1:2].isupper())  # "eBay"
    return (
        opens
        and text.rstrip(_CLOSERS).endswith(_STOPS)
        and not text.endswith("..")
        and quotes_are_paired(text)
    )


def _stands_alone(text: str, lower: str, words: list[str], language: str) -> bool:
    first = _FIRST_WORD.match(lower)
    if first and (first[0] in _OPENERS.get(language, ()) or first[0] in _INSTRUCTIONS):
        return False
    if _is_boilerplate(lower, words):
        return False
    if language != "en":
        return True
    if words[0].endswith("ed") and words[1] in PREPOSITIONS and "," not in text:
        return False  # "Charged with fraud."
    if not _PERSONAL.isdisjoint(words) and not has_quotation(text):
        return False
    if not _PRONOUNS.isdisjoint(words[:PRONOUN_REACH]) and _lacks_referent(text.split()):
        return False
    return not english_verbs().isdisjoint(words) or words[-1][:-1] in english_verbs()


def _is_boilerplate(lower: str, words: list[str]) -> bool:
    if _ODD_CHARACTER.search(lower) and (_MARKUP.search(lower) or _CREDIT.search(lower)):
        return True
    return not _CUES.isdisjoint(words) and any(
        _FURNITURE[cue].search(lower) for cue in _CUES.intersection(words)
    )


def _lacks_referent(pieces: list[str]) -> bool:
    """Whether nobody is named before the first pronoun: "On Monday, he said"."""
    before = takewhile(lambda piece: piece.lower() not in _PRONOUNS, pieces)
    opening = next(before).lower()
    if opening not in stop_words("en") and english_usage().classes.get(opening) != VERB:
        return False
    return not any(
        piece[0].isupper() and piece.lower().rstrip(",") not in calendar_words() for piece in before
    )
