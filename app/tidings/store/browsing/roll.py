"""The stories of one dossier: in order, by source, and who had it first."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

from sqlalchemy import Connection, Double, select, type_coerce

from tidings.model.paging import Page
from tidings.model.period import DayCounts
from tidings.query.tree import Query, Within, all_of
from tidings.store.audience import Audience, visible
from tidings.store.browsing.story_rows import StoryRow, load_story_rows
from tidings.store.bulk import among
from tidings.store.lookups import KeyedQuery, Lookup
from tidings.store.search.facets import source_names
from tidings.store.search.hits import find
from tidings.store.tables.derived import placements
from tidings.store.tables.received import sources, stories

StoryOrder = Literal["oldest", "newest", "weakest"]

_COPIES_SHOWN = 20


class Entry(NamedTuple):
    story: int
    day: int | None
    published: float
    source: int
    copy_of: int | None
    confidence: float


@dataclass(frozen=True)
class SourceCoverage:
    source: str
    stories: int
    coverage: DayCounts


@dataclass(frozen=True)
class FirstReport:
    source: str
    story: int


def read_roll(
    connection: Connection, audience: Audience, dossier_id: int, query: Query = None
) -> list[Entry]:
    """Oldest first, and the undated at the end."""
    entries = list(map(Entry._make, _entries(connection, [dossier_id], audience)))
    if query:
        hits = find(connection, all_of(Within("dossier", dossier_id), query), audience)
        matching = set(hits.ids.tolist())
        entries = [entry for entry in entries if entry.story in matching]
    return sorted(entries, key=lambda e: (e.day is None, e.day, e.published, e.story))


@Lookup
def _entries(audience: Audience) -> KeyedQuery:
    return placements.c.dossier_id, select(
        *placements.c["story_id", "day"],
        type_coerce(placements.c.published, Double),
        *placements.c["source_id", "copy_of", "confidence"],
    ).where(visible(placements, audience))


def page_of_stories(
    connection: Connection,
    audience: Audience,
    roll: list[Entry],
    order: StoryOrder,
    number: int,
    size: int,
) -> Page[StoryRow]:
    """Each copy is folded under its original, if that is in the roll too."""
    present = {entry.story for entry in roll if entry.copy_of is None}
    copies: dict[int | None, list[int]] = defaultdict(list)
    reports = []
    for entry in roll:
        if entry.copy_of in present:
            copies[entry.copy_of].append(entry.story)
        else:
            reports.append(entry)
    if order == "newest":
        reports.sort(key=lambda e: (e.day or 0, e.published, e.story), reverse=True)
    elif order == "weakest":
        reports.sort(key=lambda entry: entry.confidence)

    shown = [entry.story for entry in reports[(number - 1) * size : number * size]]
    folded = [copy for story in shown for copy in copies[story][:_COPIES_SHOWN]]
    rows = {row.id: row for row in load_story_rows(connection, audience, shown + folded)}
    for story in shown:
        rows[story].copy_count = len(copies[story])
        rows[story].copies = [rows[copy] for copy in copies[story][:_COPIES_SHOWN]]
    return Page([rows[story] for story in shown], len(reports), number, size)


def coverage_by_source(connection: Connection, roll: list[Entry]) -> list[SourceCoverage]:
    """The source with the most stories first."""
    totals = Counter(entry.source for entry in roll)
    days: dict[int, DayCounts] = defaultdict(dict)
    for (source, day), count in Counter((entry.source, entry.day) for entry in roll).items():
        if day is not None:
            days[source][date.fromordinal(day)] = count
    names = source_names(connection, totals)
    return [SourceCoverage(names[each], n, days[each]) for each, n in totals.most_common()]


def first_reports(connection: Connection, roll: list[Entry]) -> list[FirstReport]:
    """Several are a tie: a story of which only the day is known may have come before any other."""
    if not roll or roll[0].day is None:
        return []
    opening_day = [entry.story for entry in roll if entry.day == roll[0].day]
    candidates = connection.execute(
        select(*stories.c["id", "published", "day_only"], sources.c.name)
        .join_from(stories, sources)
        .where(among(connection, stories.c.id, opening_day))
        .order_by(stories.c.published, stories.c.id)
    ).all()
    earliest = next((story.published for story in candidates if not story.day_only), None)
    firsts: dict[str, int] = {}
    for story in candidates:
        if story.day_only or story.published == earliest:
            firsts.setdefault(story.name, story.id)
    return [FirstReport(source, story) for source, story in sorted(firsts.items())]
