"""When two readings are the same story, and when one is an edit of the other."""

import re
from urllib.parse import parse_qsl, urlencode, urlsplit

from tidings.model.story import Story

_TRACKING = re.compile(r"utm_|at_|ns_|mc_|(fbclid|gclid|ocid|cmpid|ito)$", re.IGNORECASE)
_WORD = re.compile(r"[\u2e80-\u9fff]|\w+")
# Unrelated articles share a few percent of their word pairs; an edit keeps far more than this.
EDIT_OVERLAP = 0.35
_OTHER_SPACES = [c for c in map(chr, range(0x3001)) if c.isspace() and c != " "]  # U+3000 is last


def source_spelling(source: str) -> str:
    return " ".join(source.casefold().split())


def content(story: Story) -> str:
    return " ".join(story.title.split()) + "\n" + _single_spaced(story.text)


def _single_spaced(text: str) -> str:
    """Equal to `" ".join(text.split())`, without making a string of every word."""
    for space in _OTHER_SPACES:
        if space in text:
            text = text.replace(space, " ")
    return " ".join(filter(None, map(str.strip, text.split("  "))))


def identity(story: Story, digest: int) -> tuple[str, ...]:
    """The first key that the story has. `digest` stands for its content."""
    source = source_spelling(story.source)
    if story.external_id and story.start is not None:
        # A show's segments share a key, since corrected captions may cut it at other moments.
        return "show", source, story.external_id.rsplit("#t=", 1)[0]
    if story.external_id:
        return "id", source, story.external_id
    if story.url:
        return "url", canonical_url(story.url), str(story.start or "")
    return "content", source, str(story.published and story.published.date()), str(digest)


def canonical_url(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return url
    query = sorted(pair for pair in parse_qsl(parts.query) if not _TRACKING.match(pair[0]))
    host = parts.netloc.lower().removeprefix("www.")
    return f"{host}{parts.path.rstrip('/')}?{urlencode(query)}"


def is_edit(earlier: Story, later: Story) -> bool:
    """Whether two stories under one key are versions of each other."""
    if earlier.url and later.url and later.external_id:
        same_page = canonical_url(earlier.url) == canonical_url(later.url)
        if not same_page and earlier.origin != later.origin:
            return False
    return bool(edition_marks(earlier) & edition_marks(later)) or kinship(earlier, later) > 0


def edition_marks(story: Story) -> set[tuple[str, ...]]:
    """Two stories under one key that share one of these are versions, whatever their texts."""
    if story.published is None or story.start is not None:  # a show's segments share its date
        return set()
    marks = {"title": story.title}
    if story.url and story.external_id:
        marks["page"] = canonical_url(story.url)
    return {(name, mark, str(story.published.timestamp())) for name, mark in marks.items() if mark}


def kinship(one: Story, other: Story) -> int:
    """The number of word pairs that they share, or 0 if unrelated texts might share as many."""
    own, others = word_runs(one, 2), word_runs(other, 2)
    shared = len(own & others)
    return shared if shared > EDIT_OVERLAP * min(len(own), len(others)) else 0


def word_runs(story: Story, length: int) -> set[tuple[str, ...]]:
    words = _WORD.findall(content(story).casefold())
    return set(zip(*(words[at:] for at in range(length)), strict=False))
