"""The latest of some stories, and who brought them: what "new to you" is made from."""

from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection

from tidings.model.labels import Report
from tidings.store.browsing.roll import Entry, FirstReport, first_reports
from tidings.store.generation import LIVE
from tidings.store.search.arrays import Ints
from tidings.store.search.facets import count_sources
from tidings.store.search.hits import UNDATED, Hits
from tidings.store.search.ranking import best_first
from tidings.store.window import load_analyses, load_texts

_REPORTS_COMPARED = 40  # on each side of the divider; more would only repeat them


@dataclass(frozen=True)
class Covered:
    """Stories per source, most first. Several first reports are a tie."""

    sources: dict[str, int]
    first_reports: list[FirstReport]


def who_covered(connection: Connection, hits: Hits) -> Covered:
    dated = hits.where(hits.days != UNDATED)
    opening = dated.where(dated.days == dated.days.min()) if len(dated) else dated
    columns = opening.ids, opening.days, opening.published, opening.sources
    roll = [
        Entry._make((*row, None, 1)) for row in zip(*(c.tolist() for c in columns), strict=True)
    ]
    sources = sorted(count_sources(connection, hits).items(), key=lambda each: (-each[1], each[0]))
    return Covered(dict(sources), first_reports(connection, roll))


def latest(hits: Hits, count: int) -> Ints:
    """Places in `hits`, oldest first. The undated come last."""
    days = np.where(hits.days == UNDATED, np.inf, hits.days)
    return best_first(days, hits.published, hits.ids, count)[::-1]


def latest_reports(connection: Connection, hits: Hits, *, with_text: bool) -> list[Report]:
    """Oldest first, and without the copies."""
    hits = hits.where(hits.copy_of == 0)
    chosen = latest(hits, _REPORTS_COMPARED)
    ids = hits.ids[chosen].tolist()
    days = np.where(hits.days == UNDATED, hits.days.max(initial=1), hits.days)[chosen].tolist()
    analyses = load_analyses(connection, LIVE, ids)
    texts = load_texts(connection, ids) if with_text else dict.fromkeys(ids, (1, "", "", ""))
    return [
        Report(story, texts[story][0], day, *texts[story][1:], analyses[story])
        for story, day in zip(ids, days, strict=True)
    ]
