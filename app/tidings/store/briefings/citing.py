"""From spans of stories to passages with numbered references."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date

from sqlalchemy import Connection

from tidings.model.briefings import LONGEST_PASSAGE, Passage, Reference, Span
from tidings.model.days import day_of
from tidings.model.errors import InputError, NotFoundError
from tidings.store.browsing.story import find_story, read_version
from tidings.store.installation import time_zone

_TOO_LONG = f"A quote has at most {LONGEST_PASSAGE:,} characters."


@dataclass
class Citer:
    """Numbers stories in the order in which they are first cited."""

    connection: Connection
    references: dict[tuple[int, int], Reference] = field(default_factory=dict)

    def cite(self, spans: Iterable[Span]) -> list[Passage]:
        """Without those whose story was deleted."""
        passages = []
        for span in spans:
            with suppress(NotFoundError):
                passages.append(self._passage(span))
        return passages

    def _passage(self, span: Span) -> Passage:
        key = span.story, span.version
        title, text, extras = read_version(self.connection, "members", *key)
        if key not in self.references:
            self.references[key] = self._reference(span, title)
        reference = self.references[key]
        cued = [seconds for at, seconds in extras.cues if at <= span.start and not span.in_title]
        words = (title if span.in_title else text)[span.start : span.end]
        return Passage(words, span, reference.number, cued[-1] if cued else reference.start)

    def _reference(self, span: Span, title: str) -> Reference:
        story = find_story(self.connection, "members", span.story)
        day = day_of(story.published, story.day_only, time_zone(self.connection))
        return Reference(
            len(self.references) + 1,
            story.id,
            span.version,
            story.source,
            title or story.title,
            date.fromordinal(day) if story.dated else None,
            story.url,
            story.private,
            story.start,
            story.end,
        )


def check_span(connection: Connection, span: Span) -> None:
    title, text, _ = read_version(connection, "members", span.story, span.version)
    if not span.start < span.end <= len(title if span.in_title else text):
        raise InputError("That passage is not in the story.")
    if span.end - span.start > LONGEST_PASSAGE:
        raise InputError(_TOO_LONG)


def find_words(connection: Connection, story: int, version: int, words: str) -> Span:
    """Where they first stand. Selecting and copying alter white space, so that is not compared."""
    wanted = "".join(words.split())
    if len(wanted) > LONGEST_PASSAGE:
        raise InputError(_TOO_LONG)
    title, text, _ = read_version(connection, "members", story, version)
    for whole, in_title in ((text, False), (title, True)):
        if wanted and (place := "".join(whole.split()).find(wanted)) >= 0:
            offsets = [each.start() for each in re.finditer(r"\S", whole)]
            end = offsets[place + len(wanted) - 1] + 1
            return Span(story, version, offsets[place], end, in_title)
    raise InputError("These words are not in the story. A quote must be exactly as it stands.")
