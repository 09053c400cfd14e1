"""From spans of stories to passages with numbered references."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date

from sqlalchemy import Connection, select

from tidings.model.briefings import LONGEST_PASSAGE, Passage, Reference, Span
from tidings.model.days import day_of
from tidings.model.errors import InputError
from tidings.model.story_extras import Extras
from tidings.store.browsing.story import read_version
from tidings.store.browsing.story_rows import load_story_rows
from tidings.store.bulk import among
from tidings.store.installation import time_zone
from tidings.store.tables.received import versions

_TOO_LONG = f"A quote has at most {LONGEST_PASSAGE:,} characters."

_Key = tuple[int, int]  # a story and a version of it
_Version = tuple[str, str, Extras]  # its title, text and extras


@dataclass
class Citer:
    """Numbers stories in the order in which they are first cited."""

    connection: Connection
    _read: dict[_Key, _Version | None] = field(default_factory=dict)  # None: it was deleted
    _cited: dict[_Key, tuple[int, str]] = field(default_factory=dict)  # its number and title

    def read_ahead(self, spans: Iterable[Span]) -> None:
        """One query for what several calls of `cite` will need."""
        if missing := {(span.story, span.version) for span in spans} - self._read.keys():
            self._read |= dict.fromkeys(missing)
            wanted = select(*versions.c["story_id", "number", "title", "text", "extras"]).where(
                among(self.connection, versions.c.story_id, {story for story, _ in missing}),
                among(self.connection, versions.c.number, {number for _, number in missing}),
            )
            for story, number, title, text, extras in self.connection.execute(wanted):
                self._read[story, number] = title, text, Extras.unpack(extras)

    def cite(self, spans: Sequence[Span]) -> list[Passage]:
        """Without those whose story was deleted."""
        self.read_ahead(spans)
        found = ((span, self._read[span.story, span.version]) for span in spans)
        return [self._passage(span, *version) for span, version in found if version]

    def references(self) -> list[Reference]:
        ids = [story for story, _ in self._cited]
        rows = {row.id: row for row in load_story_rows(self.connection, "members", ids)}
        zone = time_zone(self.connection)
        references = []
        for (story_id, version), (number, title) in self._cited.items():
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

    def _passage(self, span: Span, title: str, text: str, extras: Extras) -> Passage:
        number, _ = self._cited.setdefault(
            (span.story, span.version), (len(self._cited) + 1, title)
        )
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
