"""Choosing the few reports that a large dossier is labelled from."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from tidings.model.analysis import Analysis
from tidings.model.labels import Report


def vectors_of(analyses: Sequence[Analysis]) -> NDArray[np.int8]:
    joined = b"".join([analysis.profile.vector for analysis in analyses])
    return np.frombuffer(joined, np.int8).reshape(len(analyses), -1)


def oldest_first(reports: Sequence[Report]) -> list[Report]:
    return sorted(reports, key=attrgetter("day", "id"))


def in_main_language(reports: Sequence[Report]) -> list[Report]:
    """The reports in the commonest language; of equals, in that which comes first."""
    languages = [report.analysis.language for report in reports]
    main = max(dict.fromkeys(languages), key=languages.count)
    return [report for report in reports if report.analysis.language == main]


def representatives(reports: Sequence[Report], count: int) -> list[Report]:
    """The central report of each of `count` equal stretches, so that every phase has its say."""
    if len(reports) <= count:
        return list(reports)
    vectors = vectors_of([report.analysis for report in reports]).astype(np.int64)
    centrality = (vectors @ vectors.sum(axis=0)).tolist()
    size, longer = divmod(len(reports), count)
    bounds = [stretch * size + min(stretch, longer) for stretch in range(count + 1)]
    return [reports[max(range(*each), key=centrality.__getitem__)] for each in pairwise(bounds)]


def by_day(reports: Sequence[Report]) -> list[list[Report]]:
    return [list(of_day) for _, of_day in groupby(reports, attrgetter("day"))]
