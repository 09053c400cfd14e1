"""The order of hits, as stories and as dossiers."""

from dataclasses import replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from tidings.query.snippets import sought_words
from tidings.query.tree import Query, Words
from tidings.store.generation import LIVE
from tidings.store.search.arrays import Ints, fetch_ids
from tidings.store.search.conditions import having_text
from tidings.store.search.hits import UNDATED, Hits
from tidings.store.search.index import engine, index_name

Sort = Literal["relevance", "newest", "oldest"]
Scores = NDArray[np.float64]

_MOST_WORDS = 8  # of a longer query, the longest words are weighed
_MOST_SCORED = 2000  # stories whose text is weighed: those with the words in the title come first
_SAYS_NOTHING = 20_000  # with more hits than this, how often a text has the words is noise
_TITLE_SHARE = 0.4
_FLOOR = 0.05  # so that dossiers of equally weak hits rank by how many they have
_SHARPNESS = 4  # a dossier about the words beats a larger one that mentions them in passing


def story_scores(connection: Connection, query: Query, hits: Hits, sort: Sort) -> Scores:
    """Higher is better. Undated stories come last in either order of time."""
    if sort != "relevance":
        moments = hits.published if sort == "newest" else -hits.published
        return np.where(hits.days == UNDATED, -np.inf, moments)
    words = sorted(sought_words(query), key=lambda each: -len("".join(each.words)))[:_MOST_WORDS]
    scores = np.full(len(hits), _FLOOR)
    if not words or not len(hits):
        return scores
    scores += _TITLE_SHARE * _share_in_title(connection, words, hits)
    if len(hits) <= _SAYS_NOTHING:
        chosen = best_first(scores, hits.published, hits.ids, _MOST_SCORED)
        ids = hits.ids[chosen].tolist()
        found = engine(connection).scores(connection, index_name(LIVE), words, ids)
        weights = np.array([found.get(story_id, 0.0) for story_id in ids])
        scores[chosen] += (1 - _TITLE_SHARE) * weights / (weights.max() or 1)
    return scores


def dossier_scores(hits: Hits, scores: Scores, sort: Sort) -> Scores:
    """In the order of `hits.per_dossier`."""
    dossier_ids, _ = hits.per_dossier
    if sort == "relevance":
        # Rounded, since the order of adding differs from one request to the next.
        return np.bincount(hits.dossiers, scores**_SHARPNESS)[dossier_ids].round(9)
    best = np.full(dossier_ids.max(initial=0) + 1, -np.inf)
    np.maximum.at(best, hits.dossiers, scores)
    return best[dossier_ids]


def best_first(scores: Scores, moments: Ints, ids: Ints, count: int) -> Ints:
    """The places of the `count` highest scores. Of equals, the newest and then the last stored."""
    places = np.arange(len(ids))
    if count < len(ids):
        lowest = -np.partition(-scores, count)[count]
        above, level = np.flatnonzero(scores > lowest), np.flatnonzero(scores == lowest)
        wanted = count - len(above)
        earliest = -np.partition(-moments[level], wanted)[wanted]
        places = np.append(above, level[moments[level] >= earliest])
    return places[np.lexsort((-ids[places], -moments[places], -scores[places]))][:count]


def _share_in_title(connection: Connection, words: list[Words], hits: Hits) -> Scores:
    found = np.zeros(len(hits))
    for each in words:
        titled = fetch_ids(connection, having_text(connection, [replace(each, title_only=True)]))
        found += np.isin(hits.ids, titled, kind="table")
    return found / len(words)
