"""A dossier in a few hundred bytes: all that linking it to others needs."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from msgspec import Struct, msgpack

from tidings.arrays import numbered, offsets
from tidings.clustering.arrays import TINY, Flags, Ints, order_within, sum_rows
from tidings.clustering.background import background_of
from tidings.clustering.space import Entries
from tidings.model.analysis import Analysis
from tidings.model.placement import Member
from tidings.query.words import name_key, stem, term_hash

_TERMS = 64
_SAMPLE = 60  # stories that speak for a large dossier
_NAMES = 8  # of a story
_REPETITION = 0.4  # the exponent of a term's count
_PERSON = 0.5  # one politician is in many sagas
_RAREST = 1e-3  # rarer terms gain nothing more: they seldom lead to another dossier


class Outline(Struct, array_like=True, gc=False):
    language: str
    terms: bytes  # uint32, the most telling ones
    weights: bytes  # uint8, without regard to how common each term is
    named: bytes  # bool, whether each is part of a name
    vector: bytes  # int8, the members' mean


read_outline = msgpack.Decoder(Outline).decode


def outlines(dossiers: Sequence[Sequence[Member]]) -> list[bytes]:
    """An outline for each dossier, which depends on that dossier's members alone."""
    packed: dict[int, bytes] = {}
    languages = [_language(members) for members in dossiers]
    for language in set(languages):
        places = [place for place, each in enumerate(languages) if each == language]
        drawn = _draw([_sample(dossiers[place], language) for place in places], language)
        packed.update(zip(places, map(msgpack.encode, drawn), strict=True))
    return [packed[place] for place in range(len(dossiers))]


def _language(members: Sequence[Member]) -> str:
    languages = [member.analysis.language for member in members]
    return max(sorted(set(languages)), key=languages.count)


def _sample(members: Sequence[Member], language: str) -> list[Analysis]:
    analyses = [each.analysis for each in members if each.analysis.language == language]
    return analyses[:: 1 + (len(analyses) - 1) // _SAMPLE]


def _draw(dossiers: list[list[Analysis]], language: str) -> list[Outline]:
    sizes = np.array([len(dossier) for dossier in dossiers])
    analyses = [analysis for dossier in dossiers for analysis in dossier]
    entries = Entries(analyses)
    stories = np.arange(len(analyses)).repeat(entries.lengths)
    weights = entries.counts**_REPETITION * entries.prominence
    named, personal = _in_names(analyses, stories << 32 | entries.terms)
    weights[personal] *= _PERSON
    weights[entries.tabular] = 0  # one table follows another without making a saga
    weights /= np.sqrt(sum_rows(weights**2, entries.lengths))[stories] + TINY

    owners = np.arange(len(dossiers)).repeat(sizes)[stories]
    keys, merged = np.unique(owners << 32 | entries.terms, return_inverse=True)
    owners, terms = keys >> 32, keys.astype(np.uint32)
    salience = means = np.bincount(merged, weights) / sizes[owners]
    if background := background_of(language):
        vocabulary, columns = numbered(terms)
        salience = means * -np.log(np.maximum(background.look_up(vocabulary)[0], _RAREST))[columns]
    order = order_within(owners, -salience)
    terms, levels = terms[order], np.ceil(means[order] * 254).astype(np.uint8)
    named = (np.bincount(merged, named) > 0)[order]
    starts = offsets(np.bincount(owners, minlength=len(dossiers))).tolist()
    kept = (slice(start, min(end, start + _TERMS)) for start, end in pairwise(starts))
    vectors = (sum_rows(entries.vectors, sizes) / sizes[:, None]).round().astype(np.int8)
    return [
        Outline(
            language,
            terms[part].tobytes(),
            levels[part].tobytes(),
            named[part].tobytes(),
            vector.tobytes(),
        )
        for part, vector in zip(kept, vectors, strict=True)
    ]


def _in_names(analyses: list[Analysis], keys: Ints) -> tuple[Flags, Flags]:
    """Which (story, term) keys are part of a name in that story, and which of a person's."""
    found = {
        story << 32 | term: name.type == "person"
        for story, analysis in enumerate(analyses)
        for name in analysis.names[:_NAMES]
        for term in _terms_of(name.text, analysis.language)
    }
    known = np.array([*found, 1 << 62])
    order = np.argsort(known)
    places = order[np.searchsorted(known[order], keys)]
    named = known[places] == keys
    return named, named & np.array([*found.values(), False])[places]


@lru_cache(1 << 16)
def _terms_of(name: str, language: str) -> list[int]:
    return [term_hash(stem(word, language), language) for word in name_key(name).split()]
