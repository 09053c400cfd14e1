"""One page of results. The search page, the API and the command line all read from here."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

import numpy as np
from sqlalchemy import Connection, select

from tidings.model.story import Medium
from tidings.model.story_extras import Extras
from tidings.query.snippets import Snippet, Span, marks, runs, snippet, sought_words
from tidings.query.tree import Query
from tidings.store.audience import Audience
from tidings.store.cards import Card, load_cards
from tidings.store.lookups import KeyedQuery, Lookup
from tidings.store.search.arrays import Ints, is_among
from tidings.store.search.hits import Hits, find
from tidings.store.search.ranking import Scores, Sort, best_first, dossier_scores, story_scores
from tidings.store.tables.derived import placements
from tidings.store.tables.received import is_current_version, sources, stories, versions

_STORIES_PER_DOSSIER = 2
_LONGEST_MARKED_TITLE = 1000


@dataclass
class StoryHit:
    """`at` is the second of the recording at which the first marked word is spoken."""

    id: int
    external_id: str | None
    title: str
    source: str
    url: str | None
    published: datetime
    dated: bool
    day_only: bool
    medium: Medium
    language: str
    dossier: int
    title_marks: list[Span]
    snippet: Snippet
    start: float | None
    end: float | None
    at: float | None
    playable: bool
    copies: list[int] = field(default_factory=list)  # matching stories folded into this one

    def title_runs(self) -> list[tuple[str, bool]]:
        return runs(self.title, self.title_marks)


@dataclass
class DossierHit:
    dossier: Card
    matches: int
    stories: list[StoryHit]  # the best of them


class Search:
    def __init__(self, connection: Connection, query: Query, audience: Audience) -> None:
        self._connection = connection
        self._query = query
        self._audience = audience
        self.hits = find(connection, query, audience)

    def stories(self, sort: Sort, offset: int, limit: int) -> list[StoryHit]:
        hits = self.hits
        places = best_first(self._scores(sort), hits.published, hits.ids, offset + limit)
        return self._load(hits.ids[places[offset:]].tolist())

    def reports(self, sort: Sort, offset: int, limit: int) -> tuple[int, list[StoryHit]]:
        """Stories with their matching copies folded into them, and how many that leaves in all."""
        hits = self.hits
        folded = _folded(hits)
        own = np.delete(np.arange(len(hits)), folded)
        scores = self._scores(sort)[own]
        places = own[best_first(scores, hits.published[own], hits.ids[own], offset + limit)]
        page = self._load(hits.ids[places[offset:]].tolist())
        copies, originals = hits.ids[folded], hits.copy_of[folded]
        for story in page:
            story.copies = copies[originals == story.id].tolist()
        return len(own), page

    def dossiers(self, sort: Sort, offset: int, limit: int) -> list[DossierHit]:
        hits, scores = self.hits, self._scores(sort)
        ids, sizes = hits.per_dossier
        chosen = best_first(dossier_scores(hits, scores, sort), sizes, ids, offset + limit)[offset:]
        matches = dict(zip(ids[chosen].tolist(), sizes[chosen].tolist(), strict=True))

        on_page = is_among(hits.dossiers, ids[chosen])
        best = _best_of_each(hits.where(on_page), scores[on_page])
        shown = self._load(best if sought_words(self._query) else [])
        return [
            DossierHit(card, matches[card.id], [each for each in shown if each.dossier == card.id])
            for card in load_cards(self._connection, self._audience, "dossier", list(matches))
        ]

    def _scores(self, sort: Sort) -> Scores:
        return story_scores(self._connection, self._query, self.hits, sort)

    def _load(self, ids: Sequence[int]) -> list[StoryHit]:
        wanted = sought_words(self._query)
        found = {}
        for row in _shown(self._connection, ids):
            passage = snippet(row.text, wanted, row.language)
            found[row.id] = StoryHit(
                id=row.id,
                external_id=row.external_id,
                title=row.title,
                source=row.name,
                url=row.url,
                published=row.published,
                dated=row.day is not None,
                day_only=row.day_only,
                medium=row.medium,
                language=row.language,
                dossier=row.dossier_id,
                title_marks=marks(row.title[:_LONGEST_MARKED_TITLE], wanted, row.language),
                snippet=passage,
                start=row.start,
                end=row.end,
                playable=row.recording is not None,
                at=None if row.start is None else _spoken_at(passage, row.extras, row.start),
            )
        return [found[story_id] for story_id in ids]


@Lookup
def _shown() -> KeyedQuery:
    return placements.c.story_id, (
        select(
            *stories.c["id", "external_id", "url", "published", "day", "day_only"],
            *stories.c["start", "end", "recording"],
            *versions.c["title", "text", "extras"],
            *placements.c["medium", "language", "dossier_id"],
            sources.c.name,
        )
        .join_from(placements, stories, stories.c.id == placements.c.story_id)
        .join(versions, is_current_version)
        .join(sources, sources.c.id == stories.c.source_id)
    )


def _folded(hits: Hits) -> Ints:
    """Where copies of other hits are. A copy of a copy stays, as its original is out of view."""
    copies = hits.copies
    return copies[~is_among(hits.copy_of[copies], hits.ids[copies])]


def _best_of_each(hits: Hits, scores: Scores) -> list[int]:
    """The stories that stand for each dossier, the best first."""
    order = best_first(scores, hits.published, hits.ids, len(hits))
    order = order[~is_among(order, _folded(hits))]
    order = order[np.argsort(hits.dossiers[order], kind="stable")]
    dossiers = hits.dossiers[order]
    ranks = np.arange(len(order)) - np.searchsorted(dossiers, dossiers)
    best: list[int] = hits.ids[order[ranks < _STORIES_PER_DOSSIER]].tolist()
    return best


def _spoken_at(passage: Snippet, extras: bytes | None, opening: float) -> float:
    cues = Extras.unpack(extras).cues
    offset = passage.marks[0][0] if passage.marks else passage.start
    before = bisect_right(cues, offset, key=lambda cue: cue[0])
    return cues[before - 1][1] if before else opening
