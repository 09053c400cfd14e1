"""Which newly arrived stories match which alerts.

The cost follows the batch and not the archive: each distinct word or filter is looked up once,
among the batch's story ids only, and the alerts combine those sets.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import Any

from sqlalchemy import Connection, Double, Row, Select, select, type_coerce

from tidings.model.alerts import BEFORE_ALERT, NEWS_FOR
from tidings.query.parser import parse
from tidings.query.tree import And, Days, Node, Not, Or, Within
from tidings.store.alerts.rules import OwnedAlert
from tidings.store.bulk import among, prefer_indexes
from tidings.store.search.memberships import membership
from tidings.store.subjects import Subject
from tidings.store.tables.derived import dossiers, mentions, placements
from tidings.store.tables.identity import arrivals
from tidings.store.tables.received import input_stories, inputs, stories

Arrived = Row[*tuple[Any, ...]]  # a row of placements, with its `storyline_id` and arrival `number`

_LIVE_KINDS = ("feed", "folder", "api")
_parsed = lru_cache(maxsize=10_000)(parse)


def arrived_between(connection: Connection, after: int, through: int) -> list[Arrived]:
    """Each with `is_news`. An undated story is news if it came from a live input."""
    from_live = input_stories.c.story_id == stories.c.id, inputs.c.kind.in_(_LIVE_KINDS)
    live = select(inputs.c.id).select_from(inputs.join(input_stories)).where(*from_live)
    age = type_coerce(stories.c.received - stories.c.published, Double)
    is_news = (age <= NEWS_FOR.total_seconds()) & (stories.c.day.is_not(None) | live.exists())
    wanted = (
        select(placements, dossiers.c.storyline_id, arrivals.c.number, is_news.label("is_news"))
        .join_from(arrivals, placements, placements.c.story_id == arrivals.c.story_id)
        .join(stories, stories.c.id == arrivals.c.story_id)
        .join(dossiers, dossiers.c.id == placements.c.dossier_id)
        .where(arrivals.c.number.between(after + 1, through))
    )
    return list(connection.execute(wanted))


def find_matches(
    connection: Connection, alerts: Sequence[OwnedAlert], arrived: Sequence[Arrived]
) -> Iterator[tuple[int, int]]:
    """Pairs of a story's id and an alert's."""
    news = {story.story_id: story for story in arrived if story.is_news}
    if not news:
        return
    prefer_indexes(connection)
    batch = _Batch(connection, news)
    for owned in alerts:
        if owned.watch:
            found: Collection[int] = batch.about(owned.watch.subject)
            follows_event = owned.watch.subject.kind != "name"
        else:
            query = _parsed(owned.alert.rule.query)
            found, follows_event = batch.matching(query or And(())), isinstance(query, Within)
        oldest = owned.alert.created - BEFORE_ALERT
        for story_id in found:
            story = news[story_id]
            # Whoever watches a dossier has seen the report that a copy repeats.
            repeats = follows_event and story.copy_of is not None
            if story.number > owned.arrival and story.published >= oldest and not repeats:
                yield story_id, owned.alert.id


class _Batch:
    def __init__(self, connection: Connection, news: dict[int, Arrived]) -> None:
        self._connection = connection
        self._news = news
        self._all = frozenset(news)
        self.matching = cache(self._matching)
        self._by = cache(self._group_by)

    def about(self, subject: Subject) -> list[int]:
        groups = self._by_name if subject.kind == "name" else self._by(f"{subject.kind}_id")
        return groups.get(subject.id, [])

    @cached_property
    def _by_name(self) -> dict[int, list[int]]:
        named = select(*mentions.c["name_id", "story_id"])
        named = named.where(among(self._connection, mentions.c.story_id, self._all))
        groups = defaultdict(list)
        for name_id, story_id in self._connection.execute(named):
            groups[name_id].append(story_id)
        return groups

    def _matching(self, node: Node) -> frozenset[int]:
        match node:
            case And(parts):
                found = self._all
                for part in parts:
                    found = found and found & self.matching(part)
                return found
            case Or(parts):
                return frozenset().union(*map(self.matching, parts))
            case Not(part):
                return self._all - self.matching(part)
            case Days():
                first, last = node.ordinals
                days = [day for day in self._by("day") if day and first <= day <= last]
                return frozenset(each for day in days for each in self._by("day")[day])
        wanted = membership(self._connection, node, "members", self._all)
        groups, members = self._by(wanted.column.name), wanted.members
        if isinstance(members, Select):
            # A range, unlike a list, is something that the search index can skip to.
            near = members.selected_columns[0].between(min(groups), max(groups))
            members = self._connection.scalars(members.where(near)).all()
        return frozenset(each for member in members for each in groups.get(member, ()))

    def _group_by(self, column: str) -> dict[Any, list[int]]:
        groups: dict[Any, list[int]] = {}
        for story_id, story in self._news.items():
            groups.setdefault(getattr(story, column), []).append(story_id)
        return groups
