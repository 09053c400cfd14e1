"""How far an account has read a dossier, storyline or name."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from tidings.model.labels import Report
from tidings.model.paging import Page
from tidings.store.browsing.roll import Entry, FirstReport, first_reports
from tidings.store.cards import Card, load_mixed_cards
from tidings.store.generation import LIVE
from tidings.store.search.arrays import Ints, is_among
from tidings.store.search.facets import count_sources
from tidings.store.search.hits import UNDATED, Hits, find
from tidings.store.subjects import SubjectKind
from tidings.store.triage.marks import read_stories
from tidings.store.triage.visits import Visit, arrived_after
from tidings.store.watches import Watch, watches_of
from tidings.store.window import load_analyses, load_texts

_REPORTS_COMPARED = 40  # on each side of the divider; more would only repeat them


@dataclass(frozen=True)
class Covered:
    """Stories per source, most first. Several first reports are a tie."""

    sources: dict[str, int]
    first_reports: list[FirstReport]


@dataclass(frozen=True)
class Watched:
    """`card` is null for a name, and for a dossier or storyline that is gone."""

    kind: SubjectKind
    id: int
    label: str
    stories: int
    unread: int
    card: Card | None


def is_unread(
    connection: Connection, hits: Hits, visit: Visit, read: Ints, watch: Watch | None
) -> NDArray[np.bool_]:
    """A story that comes to something watched is unread however old it is."""
    unmarked = ~is_among(hits.ids, read)
    unread = unmarked & visit.is_news(hits)
    if watch and watch.arrival < visit.arrival and (old := unmarked & ~unread).any():
        unread[old] = arrived_after(connection, hits.ids[old], watch.arrival)
    return unread


def page_of_watches(
    connection: Connection, account_id: int, visit: Visit, number: int, size: int
) -> Page[Watched]:
    """Those with unread stories first, then by their latest story."""
    read = read_stories(connection, account_id)
    counted = []
    for watch in watches_of(connection, account_id):
        hits = find(connection, watch.query, "members")
        unread = int(is_unread(connection, hits, visit, read, watch).sum())
        counted.append((unread > 0, hits.published.max(initial=0), watch, len(hits), unread))
    counted.sort(key=lambda each: each[:2], reverse=True)
    shown = [each[2:] for each in counted[(number - 1) * size : number * size]]
    keys = [(w.subject.kind, w.subject.id) for w, *_ in shown if w.subject.kind != "name"]
    cards: dict[tuple[str, int], Card] = {
        (card.kind, card.id): card for card in load_mixed_cards(connection, "members", keys)
    }
    items = [
        Watched(*watch.subject, watch.label, stories, unread, cards.get(watch.subject))
        for watch, stories, unread in shown
    ]
    return Page(items, len(counted), number, size)


def who_covered(connection: Connection, hits: Hits) -> Covered:
    dated = hits.where(hits.days != UNDATED)
    opening = dated.where(dated.days == dated.days.min()) if len(dated) else dated
    columns = opening.ids, opening.days, opening.published, opening.sources
    roll = [
        Entry._make((*row, None, 1)) for row in zip(*(c.tolist() for c in columns), strict=True)
    ]
    sources = sorted(count_sources(connection, hits).items(), key=lambda each: (-each[1], each[0]))
    return Covered(dict(sources), first_reports(connection, roll))


def in_order(hits: Hits) -> Ints:
    """Places in `hits`, oldest first and the undated last."""
    return np.lexsort((hits.ids, hits.published, hits.days, hits.days == UNDATED))


def latest_reports(connection: Connection, hits: Hits, *, with_text: bool) -> list[Report]:
    """Oldest first, and without the copies."""
    hits = hits.where(hits.copy_of == 0)
    chosen = in_order(hits)[-_REPORTS_COMPARED:]
    ids = hits.ids[chosen].tolist()
    days = np.where(hits.days == UNDATED, hits.days.max(initial=1), hits.days)[chosen].tolist()
    analyses = load_analyses(connection, LIVE, ids)
    texts = load_texts(connection, ids) if with_text else dict.fromkeys(ids, (1, "", "", ""))
    return [
        Report(story, texts[story][0], day, *texts[story][1:], analyses[story])
        for story, day in zip(ids, days, strict=True)
    ]
