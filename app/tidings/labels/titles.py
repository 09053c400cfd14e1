"""A title without what its outlet put around it."""

import re

from tidings.labels.usage import VERB, english_usage

LONGEST_TITLE = 300  # characters; what is longer is a text in the wrong column

_PREFIX = re.compile(
    r"""\s*(?:
        (?:(?:watch|listen)\s+live|live(?:\s?(?:updates?|blog|stream|coverage))?|breaking(?:\s+news)?
          |watch|listen|read|video|audio|photos?|in\s+(?:pictures|photos)|exclusive|just\s+in|urgent
          |update[ds]?(?:\s+\d+)?|the\s+latest|latest|developing|opinion|op-ed|editorial|column
          |infographic|commentary|analysis|explainer|explained|factbox|timeline|interview|news|alert|flash
          |(?:en\s+)?direct|vidéo|eilmeldung|liveticker|(?:en\s+)?(?:directo|vivo)|última\s+hora
        )\s*(?::|\||!|[–—-]\s)
      | (?-i:(?:UPDATE|WRAPUP|RPT|REFILE|CORRECTED|EXCLUSIVE|ANALYSIS|FACTBOX|BRIEF)(?:\s\d+)?-)
      | (?-i:(?:LIVE|DIRECT|VIDEO|VIDÉO|BREAKING)\.?\s(?=[A-Z].?[a-z]))
      | \[[^\]]{1,20}\]
    )\s*""",
    re.VERBOSE | re.IGNORECASE,
)
_SUFFIX = re.compile(
    r"""(?=[\s:.…])(?:\s[(\[](?-i:[A-Z][\w.]*(?:\s[A-Z][\w.]*){0,2}|video|photos|live)[)\]]
      |(?:\s[–—-]|:)\s(?:live(?:\s\w+)?|as\sit\shappened|video|in\spictures|reports?|sources?)
      |\s*(?:\.{3}|…)|(?<=[a-z]{3})\.)\s*$""",
    re.VERBOSE | re.IGNORECASE,
)
_SEPARATOR = re.compile(r"\s(?:[|•»]|::)\s|\|")
_DASH = re.compile(r"\s(?:[–—]|--?)\s")
_LETTERS = re.compile(r"[\W_]+")


def bare_title(title: str, source: str) -> tuple[int, int]:
    """The span of the title that is about the news; empty if there is none."""
    if not title:
        return 0, 0
    start, end = 0, len(title[:LONGEST_TITLE].rstrip())
    if len(title) > LONGEST_TITLE:
        end = title.rfind(" ", 0, end) if " " in title[:end] else end
    while prefix := _PREFIX.match(title, start, end):
        start = prefix.end()
    if _SEPARATOR.search(title, start, end):
        start, end = _longest_part(title, start, end, source)
    outlet, colon, _ = title[start:end].partition(": ")
    if colon and _squashed(outlet) == _squashed(source):
        start += len(outlet) + len(colon)
    while (shorter := _without_suffix(title, start, end, source)) < end:
        end = shorter
    text = title[start:end]
    return end - len(text.lstrip()), start + len(text.rstrip()) if text.strip() else end


def _longest_part(title: str, start: int, end: int, source: str) -> tuple[int, int]:
    cuts = [at for match in _SEPARATOR.finditer(title, start, end) for at in match.span()]
    parts = zip([start, *cuts[1::2]], [*cuts[::2], end], strict=True)
    return max(
        parts,
        key=lambda part: (_squashed(title[slice(*part)]) != _squashed(source), part[1] - part[0]),
    )


def _without_suffix(title: str, start: int, end: int, source: str) -> int:
    if suffix := _SUFFIX.search(title, max(start + 1, end - 40), end):
        return suffix.start()
    if dashes := list(_DASH.finditer(title, start, end)):
        before, after = title[start : dashes[-1].start()], title[dashes[-1].end() : end]
        if _squashed(after) == _squashed(source) or (
            len(before.split()) > 2 and _looks_like_an_outlet(after)
        ):
            return dashes[-1].start()
    return end


def _looks_like_an_outlet(text: str) -> bool:
    words = text.split()
    classes = english_usage().classes
    return len(words) <= 5 and all(
        (not word.islower() or len(word) < 4 or "." in word) and classes.get(word.lower()) != VERB
        for word in words
    )


def _squashed(name: str) -> str:
    return _LETTERS.sub("", name.casefold())
