"""Each word or filter of a query as "this column of `placements` is one of these"."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Column, Connection, Select, select, true, union_all

from tidings.query.tree import Filter, Near, Within, Words
from tidings.query.words import split_words
from tidings.store.audience import Audience, visible
from tidings.store.bulk import among
from tidings.store.generation import LIVE
from tidings.store.redirects import follow
from tidings.store.search import values
from tidings.store.search.index import engine, index_name
from tidings.store.search.mirror import Mirror
from tidings.store.search.mirrored import LABELS, MENTIONS, STORYLINES
from tidings.store.search.sieves import KEYWORDS, URLS
from tidings.store.tables.derived import (
    dossier_cards,
    dossier_topics,
    dossiers,
    mentions,
    placements,
)
from tidings.store.tables.received import input_stories, input_tags, stories, story_tags

_STORY, _DOSSIER = placements.c.story_id, placements.c.dossier_id


@dataclass(frozen=True)
class Membership:
    column: Column[Any]
    members: Select[int] | Collection[int] | Collection[str]
    # The same from memory: the rows of a mirror in which this column has one of these values.
    mirrored: tuple[Mirror, str, Collection[int] | Collection[str]] | None = None


def having_text(connection: Connection, leaves: Sequence[Words | Near]) -> Select[int]:
    """The stories that match all of the leaves."""
    return engine(connection).having(index_name(LIVE), leaves)


def membership(
    connection: Connection,
    leaf: Words | Near | Within | Filter,
    audience: Audience,
    only: Collection[int] | None = None,
) -> Membership:
    """With `only`, the answer need hold for no other stories, which spares reading the archive."""
    match leaf:
        case Words() | Near():
            return Membership(_STORY, having_text(connection, [leaf]))
        case Within("dossier"):
            return Membership(_DOSSIER, [follow(connection, "dossier", leaf.id)])
        case Within():
            storyline = follow(connection, "storyline", leaf.id)
            within = select(dossiers.c.id).where(dossiers.c.storyline_id == storyline)
            return Membership(_DOSSIER, within, (STORYLINES, "storyline_id", [storyline]))
    return _filter(connection, leaf, audience, only)


def _filter(
    connection: Connection, wanted: Filter, audience: Audience, only: Collection[int] | None
) -> Membership:
    match wanted.field:
        case "medium":
            return Membership(placements.c.medium, [wanted.value.lower()])
        case "lang":
            return Membership(placements.c.language, [wanted.value.lower()])
        case "source" | "kind":
            ids = values.sources_meant(connection, wanted, audience)
            return Membership(placements.c.source_id, ids)
        case "person" | "org" | "place" | "name":
            ours = true() if only is None else among(connection, mentions.c.story_id, only)
            candidates = None if only is None else select(mentions.c.name_id).where(ours)
            names = values.names_meant(connection, wanted, audience, candidates)
            named = among(connection, mentions.c.name_id, names)
            mirrored = MENTIONS, "label", list(map(str, names))
            is_common = only is None and values.are_common(connection, names)
            mentioning = select(mentions.c.story_id).where(named, ours)
            return Membership(_STORY, mentioning, mirrored if is_common else None)
        case "topic":
            topics = values.topics_meant(connection, wanted, audience)
            about = select(dossier_topics.c.dossier_id).where(
                among(connection, dossier_topics.c.topic, topics), visible(dossier_topics, audience)
            )
            return Membership(_DOSSIER, about, (LABELS["topic", audience], "label", topics))
        case "keyword":
            return Membership(_DOSSIER, _with_keyword(connection, wanted, audience, only))
        case "author" | "section":
            column = stories.c[wanted.field]
            texts = values.meant(wanted, values.listed(connection, wanted.field, audience))
            written = select(stories.c.id).where(among(connection, column, texts))
            return Membership(_STORY, written, (LABELS[wanted.field, audience], "label", texts))
        case "tag":
            return Membership(_STORY, _tagged(connection, wanted, audience))
        case "url":
            # SQLite's LIKE ignores case by itself, and is three times as fast without lower().
            url = stories.c.url
            contains = url.contains if connection.dialect.name == "sqlite" else url.icontains
            likely = URLS.passing(connection, wanted.value.casefold())
            linked = url.is_not(None) if likely is None else likely
            linked &= contains(wanted.value, autoescape=True)
            return Membership(_STORY, select(stories.c.id).where(linked))


def _with_keyword(
    connection: Connection, wanted: Filter, audience: Audience, only: Collection[int] | None
) -> set[int]:
    """Without the sieve the index helps, as a dossier's keyword occurs in one of its stories."""
    words = split_words(wanted.value)
    if not words:
        return set()
    leaves = [Words((word,), wanted.prefix and word == words[-1]) for word in words]
    longest = max(words, key=len)
    is_whole = Words((longest,)) in leaves
    likely = KEYWORDS.passing(connection, f" {longest} " if is_whole else f" {longest}")
    if likely is None or only is not None:
        worded = _STORY.in_(having_text(connection, leaves))
        sought = select(_DOSSIER).where(worded if only is None else among(connection, _STORY, only))
        likely = dossier_cards.c.id.in_(sought)
    cards = select(*dossier_cards.c["id", "keywords"]).where(
        likely, visible(dossier_cards, audience)
    )
    candidates = (
        (keyword, dossier_id)
        for dossier_id, keywords in connection.execute(cards).all()
        if longest in keywords or not _is_plain(keywords)
        for keyword in keywords.split("\n")
        if longest in keyword or not _is_plain(keyword)
    )
    return values.meant(wanted, values.keyed(candidates))


def _is_plain(text: str) -> bool:
    """Plain letters fold to themselves, so most keywords are ruled out without folding them."""
    return text.isascii() and "".join(text.split()).isalnum()


def _tagged(connection: Connection, wanted: Filter, audience: Audience) -> Select[int]:
    of_inputs = connection.scalars(select(input_tags.c.tag).distinct())
    known = values.listed(connection, "tag", audience) + values.keyed((t, t) for t in of_inputs)
    tags = values.meant(wanted, known)
    inputs = select(input_tags.c.input_id).where(among(connection, input_tags.c.tag, tags))
    either = union_all(
        select(story_tags.c.story_id).where(among(connection, story_tags.c.tag, tags)),
        select(input_stories.c.story_id).where(input_stories.c.input_id.in_(inputs)),
    )
    return select(either.subquery().c.story_id)
