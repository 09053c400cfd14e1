"""A story's features: its names and noun phrases, each counted once (Swan and Allan 2.2, 2.3)."""

import re
from array import array
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from tidings.model.analysis import Analysis
from tidings.model.bursts import DayFeatures
from tidings.query.words import name_key

# The shorthand of figures and notices: "qtr", "shr profit". Such phrases are no features.
_WITHOUT_VOWEL = re.compile(r"(?<!\S)[b-df-hj-np-tv-xz]{3,}(?!\S)")
_SHORTHAND = 0


class Counted(NamedTuple):
    """A report that counts towards bursts."""

    id: int
    source: int
    analysis: Analysis
    makers: str = ""  # its outlet and author, who are not what it is about


def features_of(analysis: Analysis) -> dict[int, str]:
    """The spelling of each feature, by its hash. A table has none: its headings are no news."""
    if analysis.is_table:
        return {}
    features = dict(zip(map(_phrase_hash, analysis.phrases), analysis.phrases, strict=True))
    features.pop(_SHORTHAND, None)
    return features | {_name_hash(name.text): name.text for name in analysis.names}


def is_name(feature: int) -> bool:
    return bool(feature & 1)


def day_features(day: int, reports: Iterable[Counted]) -> DayFeatures:
    stories, sources, lengths, features = array("i"), array("i"), array("i"), array("I")
    for report in reports:
        own = features_of(report.analysis)
        for maker in _makers(report.makers):
            own.pop(maker, None)
        stories.append(report.id)
        sources.append(report.source)
        lengths.append(len(own))
        features.extend(own)
    return DayFeatures(day, *(each.tobytes() for each in (stories, sources, lengths, features)))


@lru_cache(1 << 17)
def _phrase_hash(phrase: str) -> int:
    """The same for "tariff" and "tariffs"."""
    if _WITHOUT_VOWEL.search(phrase):
        return _SHORTHAND
    return crc32(phrase.lower().removesuffix("s").encode()) & ~1


@lru_cache(1 << 16)
def _name_hash(name: str) -> int:
    return crc32(name_key(name).encode()) | 1


@lru_cache(1 << 12)
def _makers(makers: str) -> list[int]:
    names = makers.replace(" and ", ",").split(",")
    return [_name_hash(name.strip().removeprefix("The ")) for name in names if name.strip()]
