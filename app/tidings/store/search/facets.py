"""The sources, names, topics, media and languages that the hits have most."""

from collections.abc import Collection
from dataclasses import dataclass
from operator import itemgetter
from typing import get_args

from sqlalchemy import Connection, select

from tidings.model.analysis import NameType
from tidings.query.tree import Field
from tidings.query.writing import filter_text
from tidings.store.audience import Audience
from tidings.store.lookups import Lookup
from tidings.store.search.arrays import Ints, commonest, tally, text_of
from tidings.store.search.hits import Hits
from tidings.store.search.mirrored import LABELS, MENTIONS
from tidings.store.tables.derived import names
from tidings.store.tables.received import sources

VALUES_SHOWN = 20
# The commonest names of any type, which are read until the list of each type is full.
_NAMES_AT_ONCE, _MOST_NAMES_READ = 100, 400

_names_by_id = Lookup(lambda: (names.c.id, select(*names.c["id", "text", "type"])))
_sources_by_id = Lookup(lambda: (sources.c.id, select(*sources.c["id", "name"])))


@dataclass(slots=True)
class FacetValue:
    """Adding `filter` to the query leaves `count` stories."""

    value: str
    count: int
    filter: str


Facets = dict[Field, list[FacetValue]]


def count_facets(
    connection: Connection, hits: Hits, audience: Audience, *, with_names: bool = True
) -> Facets:
    named = count_names(connection, hits) if with_names else {}
    counted: dict[Field, dict[str, int]] = {
        "source": count_sources(connection, hits),
        **{kind: named.get(kind, {}) for kind in get_args(NameType)},
        "topic": _decoded(*LABELS["topic", audience].totals(connection, *hits.per_dossier)),
        "medium": _decoded(*tally(hits.media)),
        "lang": _decoded(*tally(hits.languages)),
    }
    return {
        field: [FacetValue(value, count, filter_text(field, value)) for value, count in top(counts)]
        for field, counts in counted.items()
    }


def top(counts: dict[str, int]) -> list[tuple[str, int]]:
    return sorted(sorted(counts.items()), key=itemgetter(1), reverse=True)[:VALUES_SHOWN]


def source_names(connection: Connection, ids: Collection[int]) -> dict[int, str]:
    return dict(_sources_by_id(connection, ids))


def count_sources(connection: Connection, hits: Hits) -> dict[str, int]:
    counts = commonest(*tally(hits.sources), VALUES_SHOWN)
    return {name: counts[each] for each, name in source_names(connection, counts).items()}


def count_names(connection: Connection, hits: Hits) -> dict[NameType, dict[str, int]]:
    """By type, the commonest: at least as many as are shown, if the hits have them."""
    coded = commonest(*MENTIONS.totals(connection, hits.ids), _MOST_NAMES_READ)
    codes = list(coded)
    by_type: dict[NameType, dict[str, int]] = {kind: {} for kind in get_args(NameType)}
    for start in range(0, len(codes), _NAMES_AT_ONCE):
        counts = {int(text_of(code)): coded[code] for code in codes[start : start + _NAMES_AT_ONCE]}
        for name_id, text, kind in _names_by_id(connection, counts):
            by_type[kind][text] = counts[name_id]
        if min(map(len, by_type.values())) >= VALUES_SHOWN:
            break
    return by_type


def _decoded(codes: Ints, counts: Ints) -> dict[str, int]:
    return dict(zip(map(text_of, codes.tolist()), counts.tolist(), strict=True))
