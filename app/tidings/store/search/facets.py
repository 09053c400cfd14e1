"""The sources, names, topics, media and languages that the hits have most."""

from dataclasses import dataclass
from heapq import nsmallest
from typing import get_args

import numpy as np
from sqlalchemy import Connection, select

from tidings.model.analysis import NameType
from tidings.query.tree import Field
from tidings.query.writing import filter_text
from tidings.store.audience import Audience, visible
from tidings.store.bulk import among
from tidings.store.search.arrays import Ints, commonest, tally, text_of
from tidings.store.search.hits import Hits
from tidings.store.search.mirror import Mirror
from tidings.store.tables.derived import dossier_topics, mentions, names
from tidings.store.tables.received import sources

VALUES_SHOWN = 20
_NAMES_READ = 400  # the commonest of any type: enough to fill the list of each

_mentions = Mirror(select(*mentions.c["story_id", "name_id"]))
_topics = {
    audience: Mirror(
        select(*dossier_topics.c["dossier_id", "topic"]).where(visible(dossier_topics, audience))
    )
    for audience in get_args(Audience)
}


@dataclass(frozen=True)
class FacetValue:
    """Adding `filter` to the query leaves `count` stories."""

    value: str
    count: int
    filter: str


Facets = dict[Field, list[FacetValue]]


def count_facets(connection: Connection, hits: Hits, audience: Audience) -> Facets:
    counted: dict[Field, dict[str, int]] = {
        "source": count_sources(connection, hits),
        **_names(connection, hits),
        "topic": _topic_counts(connection, hits, audience),
        "medium": _decoded(commonest(*tally(hits.media), VALUES_SHOWN)),
        "lang": _decoded(commonest(*tally(hits.languages), VALUES_SHOWN)),
    }
    return {
        field: [
            FacetValue(value, count, filter_text(field, value))
            for value, count in nsmallest(VALUES_SHOWN, counts.items(), lambda c: (-c[1], c[0]))
        ]
        for field, counts in counted.items()
    }


def topics_of(connection: Connection, audience: Audience, dossier_ids: Ints) -> list[Ints]:
    """Two columns: a dossier, and the code of one of its topics."""
    return _topics[audience].rows_of(connection, dossier_ids)


def count_sources(connection: Connection, hits: Hits) -> dict[str, int]:
    counts = commonest(*tally(hits.sources), VALUES_SHOWN)
    named = select(*sources.c["id", "name"]).where(among(connection, sources.c.id, counts))
    return {name: counts[source_id] for source_id, name in connection.execute(named)}


def _names(connection: Connection, hits: Hits) -> dict[Field, dict[str, int]]:
    _, name_ids = _mentions.rows_of(connection, hits.ids)
    counts = commonest(*tally(name_ids), _NAMES_READ)
    by_type: dict[Field, dict[str, int]] = {kind: {} for kind in get_args(NameType)}
    named = select(*names.c["id", "text", "type"]).where(among(connection, names.c.id, counts))
    for name_id, text, kind in connection.execute(named):
        by_type[kind][text] = counts[name_id]
    return by_type


def _topic_counts(connection: Connection, hits: Hits, audience: Audience) -> dict[str, int]:
    dossier_ids, sizes = hits.per_dossier
    owners, topics = topics_of(connection, audience, dossier_ids)
    size_of = np.zeros(dossier_ids.max(initial=0) + 1, np.int64)
    size_of[dossier_ids] = sizes
    codes, counts = tally(np.repeat(topics, size_of[owners]))
    return _decoded(commonest(codes, counts, len(codes)))


def _decoded(counts: dict[int, int]) -> dict[str, int]:
    return {text_of(code): count for code, count in counts.items()}
