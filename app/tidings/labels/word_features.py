"""What tells whether an editor would use a word in a dossier's headline."""

import re
from collections.abc import Sequence
from math import log

import numpy as np

from tidings.arrays import changes
from tidings.labels.arrays import Ints, Numbers, greatest, owners, sizes_of, unpacked
from tidings.labels.grammar import EVENTS, word_of
from tidings.labels.pool import LAST_PLACE, Pools
from tidings.labels.terms import TermTable, texts_of
from tidings.labels.usage import (
    ADJECTIVE,
    ADVERB,
    EITHER,
    FUNCTION_WORD,
    GERUND,
    VERB,
    english_usage,
)

OPENING_TERMS = 50  # of a report: about its first two paragraphs
RAREST = 1e-5  # the share of stories that is assumed to have an unknown word
FIRST_REPORTS, FIRST_NAMES = 4, 6  # the names that a headline can have are among these

_QUOTED = re.compile(r"""['‘"“](?<!\S.)(.+?)['’"”](?!\w)""")
_KINDS = (VERB, EITHER, GERUND, ADJECTIVE, ADVERB)
_ROLES = {"place": 0, "org": 1, "person": 2, "given name": 3}


class Wording:
    """Some texts for each pool: their terms, and the form of the piece that each is written in."""

    def __init__(self, pools: Pools, texts: Sequence[Sequence[str]]) -> None:
        self.by_pool, self.dossiers = texts, owners(texts)
        self.said, self.forms = _FORMS.look_up(*pools.with_languages(texts))


def word_features(pools: Pools, wording: Wording) -> tuple[Ints, list[Numbers]]:
    """The columns of the terms in the wording, and each feature's values for those."""
    terms, rows = wording.said
    last_use = pools.bags.assigned(terms, wording.dossiers[rows], np.arange(len(terms)), -1)
    columns = np.flatnonzero(last_use >= 0)
    is_word = pools.bags.terms[columns] > 0
    is_stop_word = ~is_word
    lines = pools.line_counts[columns]
    in_lines = pools.in_lines[columns] / lines
    in_leads = pools.in_leads[columns] / pools.lead_counts[columns]
    in_openings, prominence = _openings(pools)
    roles = _roles(pools)[columns]
    return columns, [
        is_word,
        is_stop_word,
        is_word * in_lines,
        is_stop_word * in_lines,
        is_word * in_lines / lines,  # one title of two proves little
        in_leads,
        is_stop_word * in_leads,
        in_leads > 0,
        in_openings[columns],
        prominence[columns],
        pools.places_in_lines()[columns] / LAST_PLACE,
        _quoted(pools, wording.by_pool)[columns],
        *wording.forms[last_use[columns]].T,
        *[roles == role for role in _ROLES.values()],
    ]


def _form(piece: str, _language: str) -> tuple[float, ...]:
    word = word_of(piece)
    is_article = word.lower in ("a", "an", "the")
    share = english_usage().shares.get(word.lower, 0) + RAREST
    rarity = 0 if word.kind == FUNCTION_WORD else log(share) / log(RAREST)
    kinds = [word.kind == kind for kind in _KINDS]
    return is_article, word.lower[:1].isdigit(), word.lower in EVENTS, rarity, *kinds


_FORMS = TermTable(_form, 4 + len(_KINDS))


def _openings(pools: Pools) -> tuple[Numbers, Numbers]:
    """The share of reports that open with each term, and how often they return to it."""
    samples, bags = [pool.reports for pool in pools.each], pools.bags
    profiles = [report.analysis.profile for sample in samples for report in sample]
    terms, rows = unpacked([each.terms[: 4 * OPENING_TERMS] for each in profiles], np.uint32)
    counts = np.frombuffer(b"".join([each.counts[:OPENING_TERMS] for each in profiles]), np.uint8)
    stress = np.log1p(counts, dtype=float)
    stress /= greatest(stress, rows, len(profiles))[rows]
    places, columns = bags.find(terms.astype(np.int64), owners(samples)[rows])
    reports = sizes_of(samples)[bags.dossiers]
    return (
        np.bincount(columns, minlength=bags.width) / reports,
        np.bincount(columns, stress[places], bags.width) / reports,
    )


def _quoted(pools: Pools, texts: Sequence[Sequence[str]]) -> Numbers:
    quoted = [" ".join(_QUOTED.findall("\n".join(its))) for its in texts]
    _, columns = pools.bags.find(*texts_of(quoted, [pool.language for pool in pools.each]))
    return np.bincount(columns, minlength=pools.bags.width) > 0


def _roles(pools: Pools) -> Ints:
    """The kind of name that each term is part of."""
    names = [
        [
            name
            for each in pool.reports[:FIRST_REPORTS]
            for name in each.analysis.names[:FIRST_NAMES]
        ]
        for pool in pools.each
    ]
    terms, rows = texts_of(*pools.with_languages([[name.text for name in its] for its in names]))
    roles = np.array([_ROLES[name.type] for its in names for name in its], int)[rows]
    is_last = np.roll(changes(rows), -1)
    roles[(roles == _ROLES["person"]) & ~is_last] = _ROLES["given name"]
    return pools.bags.assigned(terms, owners(names)[rows], roles, -1)
