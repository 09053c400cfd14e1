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
from tidings.model.story_extras import Extras
from tidings.store.browsing.story import read_version
from tidings.store.browsing.story_rows import load_story_rows
from tidings.store.installation import time_zone

_TOO_LONG = f"A quote has at most {LONGEST_PASSAGE:,} characters."


@dataclass
class Citer:
    """Numbers stories in the order in which they are first cited."""

    connection: Connection
    _versions: dict[tuple[int, int], tuple[int, str, str, Extras]] = field(default_factory=dict)

    def cite(self, spans: Iterable[Span]) -> list[Passage]:
        """Without those whose story was deleted."""
        passages = []
        for span in spans:
            with suppress(NotFoundError):
                passages.append(self._passage(span))
        return passages

    def references(self) -> list[Reference]:
        ids = [story for story, _ in self._versions]
        rows = {row.id: row for row in load_story_rows(self.connection, "members", ids)}
        zone = time_zone(self.connection)
        references = []
        for (story_id, version), (number, title, *_) in self._versions.items():
            story = rows[story_id]
            day = date.fromordinal(day_of(story.published, story.day_only, zone))
            references.append(
                Reference(
                    number,
                    story_id,
                    version,
                    story.source,
                    title or story.title,
                    day if story.dated else None,
                    story.url,
                    story.private,
                    story.start,
                    story.end,
                )
            )
        return references

    def _passage(self, span: Span) -> Passage:
        key = span.story, span.version
        if key not in self._versions:
            version = read_version(self.connection, "members", *key)
            self._versions[key] = len(self._versions) + 1, *version
        number, title, text, extras = self._versions[key]
        cued = [
            seconds for at, seconds in extras.cues if at <= (0 if span.in_title else span.start)
        ]
        words = (title if span.in_title else text)[span.start : span.end]
        return Passage(words, span, number, cued[-1] if cued else None)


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
