"""Choosing the few reports that a large dossier is labelled from."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from tidings.model.analysis import Analysis
from tidings.model.labels import Report


def vectors_of(analyses: Sequence[Analysis]) -> NDArray[np.int8]:
    joined = b"".join([analysis.profile.vector for analysis in analyses])
    return np.frombuffer(joined, np.int8).reshape(len(analyses), -1)


def in_main_language(reports: Sequence[Report]) -> list[Report]:
    """The reports in the dossier's commonest language, oldest first."""
    ordered = sorted(reports, key=lambda report: (report.day, report.id))
    ((language, _),) = Counter(each.analysis.language for each in ordered).most_common(1)
    return [report for report in ordered if report.analysis.language == language]


def representatives(reports: Sequence[Report], count: int) -> list[Report]:
    """The central report of each of `count` equal stretches, so that every phase has its say."""
    if len(reports) <= count:
        return list(reports)
    vectors = vectors_of([report.analysis for report in reports]).astype(np.int64)
    centrality = vectors @ vectors.sum(axis=0)
    stretches = np.array_split(np.arange(len(reports)), count)
    return [reports[stretch[centrality[stretch].argmax()]] for stretch in stretches]


def by_day(reports: Sequence[Report]) -> list[tuple[int, list[Report]]]:
    return [(day, list(group)) for day, group in groupby(reports, lambda report: report.day)]
