"""The order of hits, as stories and as dossiers."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from tidings.query.snippets import sought_words
from tidings.query.tree import Near, Query, Words, conjuncts
from tidings.store import counters
from tidings.store.generation import LIVE
from tidings.store.search.arrays import Ints, is_among, nth_highest
from tidings.store.search.hits import UNDATED, Hits
from tidings.store.search.index import engine, index_name
from tidings.store.search.postings import count_with, stories_with

Sort = Literal["relevance", "newest", "oldest"]
Scores = NDArray[np.float64]

_MOST_WORDS = 8  # of a longer query, the longest words are weighed
_MOST_SCORED = 2000  # stories whose text is weighed: those with the words in the title come first
_SAYS_NOTHING = 20_000  # with more hits than this, how often a text has the words is noise
_COMMON_SHARE = 0.2  # of all stories, above which a word tells little about one
# What makes a story relevant: the words in its title, close together, and often in its text.
_TITLE_WEIGHT, _CLOSE_WEIGHT, _TEXT_WEIGHT = 0.4, 0.3, 0.6
_CLOSE = 2  # words between
_FLOOR = 0.05  # so that dossiers of equally weak hits rank by how many they have


def story_scores(connection: Connection, query: Query, hits: Hits, sort: Sort) -> Scores:
    """Higher is better. Undated stories come last in either order of time."""
    if sort != "relevance":
        moments = hits.published if sort == "newest" else -hits.published
        return np.where(hits.days == UNDATED, -np.inf, moments)
    words = sorted(sought_words(query), key=lambda each: -len("".join(each.words)))[:_MOST_WORDS]
    scores = np.full(len(hits), _FLOOR)
    if not words or len(hits) < 2:
        return scores
    in_title = [replace(each, title_only=True) for each in words]
    scores += _TITLE_WEIGHT * np.square(_share_matched(connection, in_title, hits))
    if len(hits) > _SAYS_NOTHING:
        return scores
    telling = words if words == [query] else _telling(connection, words)
    typed = [part for part in conjuncts(query) if isinstance(part, Words) and part in telling]
    if neighbours := [Near(*pair, _CLOSE) for pair in pairwise(typed)]:
        scores += _CLOSE_WEIGHT * _share_matched(connection, neighbours, hits)
    if telling:
        chosen = best_first(scores, hits.published, hits.ids, _MOST_SCORED)
        ids = hits.ids[chosen].tolist()
        found = engine(connection).scores(connection, index_name(LIVE), telling, ids)
        weights = np.array([found.get(story_id, 0.0) for story_id in ids])
        scores[chosen] += _TEXT_WEIGHT * weights / (weights.max() or 1)
    return scores


def dossier_scores(hits: Hits, scores: Scores, sort: Sort) -> Scores:
    """In the order of `hits.per_dossier`."""
    if sort == "relevance":
        # To the fourth power, a dossier about the words beats a larger one that mentions them in
        # passing. Rounded, since sums that differ only by the order of adding are a tie.
        sums = np.bincount(hits.dossier_places, np.square(np.square(scores)))
        return np.asarray(sums.round(9), np.float64)
    best = np.full(len(hits.per_dossier[0]), -np.inf)
    np.maximum.at(best, hits.dossier_places, scores)
    return best


def best_first(scores: Scores, moments: Ints, ids: Ints, count: int) -> Ints:
    """The places of the `count` highest scores. Of equals, the newest and then the last stored."""
    places = np.arange(len(ids)) if count >= len(ids) else _contenders(count, scores, moments, ids)
    return places[np.lexsort((-ids[places], -moments[places], -scores[places]))][:count]


def _contenders(count: int, key: NDArray[Any], *later: NDArray[Any]) -> Ints:
    """The places of the best `count` in any order, found without sorting."""
    if not count:
        return np.empty(0, np.int64)
    lowest = nth_highest(key, count)
    above, level = np.flatnonzero(key > lowest), np.flatnonzero(key == lowest)
    if later and len(above) + len(level) > count:
        level = level[_contenders(count - len(above), *(each[level] for each in later))]
    return np.append(above, level)


def _telling(connection: Connection, words: Sequence[Words]) -> list[Words]:
    """Without such words as "the", which weigh next to nothing and take the longest to weigh."""
    most = max(_SAYS_NOTHING, _COMMON_SHARE * counters.current(connection, "story"))
    return [each for each in words if count_with(connection, each) <= most]


def _share_matched(connection: Connection, leaves: Sequence[Words | Near], hits: Hits) -> Scores:
    found = np.zeros(len(hits))
    for leaf in leaves:
        found += is_among(hits.ids, stories_with(connection, leaf))
    return found / len(leaves)
