"""A dossier in a few hundred bytes: all that linking it to others needs."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from msgspec import Struct, msgpack

from tidings.clustering.arrays import offsets, order_within, sum_rows
from tidings.clustering.background import background_of
from tidings.clustering.space import Entries
from tidings.model.placement import Member
from tidings.model.profile import CAPITALISED, Profile

_TERMS = 48
_SAMPLE = 60  # stories that speak for a large dossier
_RAREST = 1e-3  # rarer terms gain nothing more: they seldom lead to another dossier


class Outline(Struct, array_like=True, gc=False):
    language: str
    profile: Profile  # of an imagined typical story, its most telling terms first


read_outline = msgpack.Decoder(Outline).decode


def outlines(dossiers: Sequence[Sequence[Member]]) -> list[bytes]:
    """An outline for each dossier, which depends on that dossier's members alone."""
    packed: dict[int, bytes] = {}
    languages = [_language(members) for members in dossiers]
    for language in set(languages):
        places = [place for place, each in enumerate(languages) if each == language]
        profiles = _typical([_sample(dossiers[place], language) for place in places], language)
        encoded = (msgpack.encode(Outline(language, profile)) for profile in profiles)
        packed.update(zip(places, encoded, strict=True))
    return [packed[place] for place in range(len(dossiers))]


def _language(members: Sequence[Member]) -> str:
    languages = [member.analysis.language for member in members]
    return max(sorted(set(languages)), key=languages.count)


def _sample(members: Sequence[Member], language: str) -> list[Profile]:
    profiles = [each.analysis.profile for each in members if each.analysis.language == language]
    return profiles[:: 1 + (len(profiles) - 1) // _SAMPLE]


def _typical(dossiers: list[list[Profile]], language: str) -> list[Profile]:
    sizes = np.array([len(dossier) for dossier in dossiers])
    stories = Entries([profile for dossier in dossiers for profile in dossier])
    owners = np.arange(len(dossiers)).repeat(sizes).repeat(stories.lengths)
    keys, merged = np.unique(owners << 32 | stories.terms, return_inverse=True)
    owners, terms = keys >> 32, keys.astype(np.uint32)
    weights = (1 + np.log(stories.counts)) * (0.6 + 0.8 * stories.earliness)
    salience = np.bincount(merged, weights)
    if background := background_of(language):
        salience = salience * -np.log(np.maximum(background.look_up(terms)[0], _RAREST))
    counts = np.ceil(np.bincount(merged, stories.counts) / sizes[owners]).astype(np.uint8)
    capitalised = 2 * np.bincount(merged, stories.marks & CAPITALISED > 0) > np.bincount(merged)
    marks = np.zeros(len(keys), np.uint8)
    marks[merged] = stories.marks & ~np.uint8(CAPITALISED)
    marks |= capitalised * np.uint8(CAPITALISED)

    order = order_within(owners, -salience)
    starts = offsets(np.bincount(owners, minlength=len(dossiers))).tolist()
    terms, counts, marks = terms[order], counts[order], marks[order]
    vectors = (sum_rows(stories.vectors, sizes) / sizes[:, None]).round().astype(np.int8)
    parts = (slice(start, min(end, start + _TERMS)) for start, end in pairwise(starts))
    return [
        Profile(
            terms[part].tobytes(), counts[part].tobytes(), vector.tobytes(), marks[part].tobytes()
        )
        for part, vector in zip(parts, vectors, strict=True)
    ]
