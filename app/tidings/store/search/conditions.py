"""A query as a condition on `placements`. Every count, list, chart and export starts here."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from sqlalchemy import ColumnElement, Connection, Select, and_, false, func, or_, select, true

from tidings.query.tree import (
    And,
    Days,
    Filter,
    Near,
    Node,
    Not,
    Or,
    Query,
    Within,
    Words,
    all_of,
    between,
)
from tidings.query.words import split_words
from tidings.store.audience import Audience, visible
from tidings.store.bulk import among
from tidings.store.generation import LIVE
from tidings.store.redirects import follow
from tidings.store.search import values
from tidings.store.search.index import engine, index_name
from tidings.store.tables.derived import (
    dossier_cards,
    dossier_topics,
    dossiers,
    mentions,
    placements,
)
from tidings.store.tables.received import input_stories, input_tags, stories, story_tags

Condition = ColumnElement[bool]


def matching(
    connection: Connection,
    query: Query,
    audience: Audience,
    first: date | None = None,
    last: date | None = None,
) -> Condition:
    """The rows of `placements` that the audience may see and that match, within the period."""
    whole = all_of(query, between(first, last))
    if query and connection.dialect.name == "postgresql":
        # With less, a long list of ids under OR or NOT is read again for every row.
        connection.exec_driver_sql("SET LOCAL work_mem = '128MB'")
    compiled = _Compiler(connection, audience).condition(whole) if whole else true()
    return visible(placements, audience) & compiled


def having_text(connection: Connection, leaves: Sequence[Words | Near]) -> Select[int]:
    return engine(connection).having(index_name(LIVE), leaves)


@dataclass
class _Compiler:
    connection: Connection
    audience: Audience

    def condition(self, node: Node) -> Condition:
        match node:
            case Words() | Near():
                return placements.c.story_id.in_(having_text(self.connection, [node]))
            case And(parts):
                text = [part for part in parts if isinstance(part, Words | Near)]
                rest = [self.condition(part) for part in parts if part not in text]
                if text:
                    rest.append(placements.c.story_id.in_(having_text(self.connection, text)))
                return and_(*rest)
            case Or(parts):
                return or_(false(), *map(self.condition, parts))
            case Not(part):
                return ~self.condition(part)
            case Days():
                return placements.c.day.is_not(None) & placements.c.day.between(*node.ordinals)
            case Within("dossier", dossier_id):
                return placements.c.dossier_id == follow(self.connection, "dossier", dossier_id)
            case Within(_, storyline_id):
                within = dossiers.c.storyline_id == follow(
                    self.connection, "storyline", storyline_id
                )
                return placements.c.dossier_id.in_(select(dossiers.c.id).where(within))
            case Filter():
                return self._filter(node)

    def _filter(self, wanted: Filter) -> Condition:
        connection, audience = self.connection, self.audience
        story, dossier = placements.c.story_id, placements.c.dossier_id
        match wanted.field:
            case "medium":
                return placements.c.medium == wanted.value.lower()
            case "lang":
                return placements.c.language == wanted.value.lower()
            case "source" | "kind":
                ids = values.sources_meant(connection, wanted, audience)
                return among(connection, placements.c.source_id, ids)
            case "person" | "org" | "place" | "name":
                names = values.names_meant(connection, wanted, audience)
                named = among(connection, mentions.c.name_id, names)
                return story.in_(select(mentions.c.story_id).where(named))
            case "topic":
                topics = values.topics_meant(connection, wanted, audience)
                about = select(dossier_topics.c.dossier_id).where(
                    among(connection, dossier_topics.c.topic, topics),
                    visible(dossier_topics, audience),
                )
                return dossier.in_(about)
            case "keyword":
                return among(connection, dossier, self._with_keyword(wanted))
            case "author" | "section":
                column = stories.c[wanted.field]
                seen = visible(stories, audience)
                texts = values.distinct_meant(connection, wanted, column, seen)
                return story.in_(select(stories.c.id).where(among(connection, column, texts)))
            case "tag":
                return story.in_(self._with_own_tag(wanted)) | story.in_(self._from_tagged(wanted))
            case "url":
                linked = func.lower(stories.c.url).contains(wanted.value.lower(), autoescape=True)
                return story.in_(select(stories.c.id).where(linked))

    def _with_keyword(self, wanted: Filter) -> set[int]:
        """Keywords have no index, but a dossier's keyword occurs in one of its stories."""
        words = split_words(wanted.value)
        if not words:
            return set()
        leaves = [Words((word,), wanted.prefix and word == words[-1]) for word in words]
        has_words = placements.c.story_id.in_(having_text(self.connection, leaves))
        cards = select(dossier_cards.c.id, dossier_cards.c.keywords).where(
            dossier_cards.c.id.in_(select(placements.c.dossier_id).where(has_words)),
            visible(dossier_cards, self.audience),
        )
        longest = max(words, key=len)
        candidates = (
            (keyword, dossier_id)
            for dossier_id, keywords in self.connection.execute(cards)
            for keyword in keywords.split("\n")
            if longest in keyword or not (keyword.isascii() and keyword.replace(" ", "").isalnum())
        )
        return values.meant(wanted, candidates)

    def _with_own_tag(self, wanted: Filter) -> Select[int]:
        tags = values.distinct_meant(self.connection, wanted, story_tags.c.tag)
        return select(story_tags.c.story_id).where(among(self.connection, story_tags.c.tag, tags))

    def _from_tagged(self, wanted: Filter) -> Select[int]:
        tags = values.distinct_meant(self.connection, wanted, input_tags.c.tag)
        tagged = select(input_tags.c.input_id).where(among(self.connection, input_tags.c.tag, tags))
        return select(input_stories.c.story_id).where(input_stories.c.input_id.in_(tagged))
