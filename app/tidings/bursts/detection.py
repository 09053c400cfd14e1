"""From the features of each day's stories to bursts."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from tidings.bursts.counts import Counts
from tidings.bursts.features import features_of, is_name
from tidings.bursts.groups import Group, group_runs, stories_of, stories_of_runs
from tidings.bursts.runs import LONGEST_GAP, LONGEST_RUN, Indexes, Runs, find_runs
from tidings.model.analysis import Analysis
from tidings.model.bursts import Chart, DayFeatures, FeatureSeries, FoundBurst
from tidings.query.words import name_key

MARGIN = LONGEST_RUN + LONGEST_GAP  # days around a period whose runs may overlap with its own
MOST_FEATURES = 12
CANDIDATES = 20  # features spelled out, of which near-repeats are then dropped
SPELLING_VOTES = 3  # stories that are asked how a feature is written
CHART_BEFORE, CHART_AFTER = 7, 4  # days
FEWEST_PHRASES = 3  # in a burst without a name; fewer are a turn of phrase or a table's heading
# Stories that share no name are often a recurring kind of notice, and their burst keeps this much
# of its score. It keeps all once the second share of them have one name.
NAMELESS, NAMED = 0.4, 0.8
SUPPORT = 0.6  # each further feature counts for this much of the one before it in the score


def find_bursts(
    news: Sequence[DayFeatures],
    first: int,
    last: int,
    analyses_of: Callable[[Collection[int]], Mapping[int, Analysis]],
) -> list[FoundBurst]:
    """The bursts that start from day `first` to day `last`.

    `news` holds, in order, the days within `MARGIN` of that period and their baselines. Features
    are only hashes there, so `analyses_of` is asked for a few stories that spell them.
    """
    if not any(first <= each.day <= last for each in news):
        return []
    counts = Counts(news, first - MARGIN, last + MARGIN)
    runs = find_runs(counts)
    stories = stories_of_runs(counts, runs)
    groups = [
        group
        for group in group_runs(counts, runs, stories)
        if first <= counts.days[runs.first[group.runs[0]]] <= last
        and _is_burst(counts.features[runs.column[group.runs]].tolist())
    ]
    shown = [run for group in groups for run in group.runs[:CANDIDATES].tolist()]
    witnesses = {
        run: counts.stories[stories_of(stories, run)[:SPELLING_VOTES]].tolist() for run in shown
    }
    analyses = analyses_of({story for each in witnesses.values() for story in each})
    spelled = {story: features_of(analysis) for story, analysis in analyses.items()}
    texts = {}
    for run, asked in witnesses.items():
        feature = int(counts.features[runs.column[run]])
        votes = Counter(filter(None, (spelled.get(story, {}).get(feature) for story in asked)))
        texts[run] = max(sorted(votes), key=votes.__getitem__, default="")
    return [_burst(counts, runs, stories, group, texts) for group in groups]


def _is_burst(features: list[int]) -> bool:
    return any(map(is_name, features)) or len(features) >= FEWEST_PHRASES


def _burst(
    counts: Counts, runs: Runs, stories: csr_array, group: Group, texts: Mapping[int, str]
) -> FoundBurst:
    leader = int(group.runs[0])
    first, last = (int(counts.days[row]) for row in (runs.first[leader], runs.last[leader]))
    shown = _without_repeats(_most_telling(group, stories), texts, stories)

    start, end = counts.day_starts[[runs.first[leader], runs.last[leader] + 1]]
    has = np.zeros((len(shown), end - start), bool)
    for place, run in enumerate(shown):
        row = stories_of(stories, run)
        has[place, row[(start <= row) & (row < end)] - start] = True
    belongs = has.sum(axis=0) >= 2
    if len(shown) < FEWEST_PHRASES:
        belongs |= has[:1].any(axis=0)
    bits = (1 << np.arange(len(shown))) @ has[:, belongs]

    score = _score(counts, group, runs.first[leader], start + np.flatnonzero(belongs))
    return FoundBurst(
        id=first << 32 | int(counts.features[runs.column[leader]]),
        first_day=first,
        last_day=last,
        score=round(score, 1),
        chart=_chart(counts, first, last, {int(runs.column[run]): texts[run] for run in shown}),
        stories=dict(zip(counts.stories[start:end][belongs].tolist(), bits.tolist(), strict=True)),
    )


def _score(counts: Counts, group: Group, first_row: int, told: Indexes) -> float:
    """How surprising the features are, how many stories tell it, and whether they share a name."""
    support = group.strengths @ SUPPORT ** np.arange(len(group.runs))
    having = np.bincount(counts.by_story[told].indices, minlength=len(counts.features))
    excess = having / max(len(told), 1) - counts.rate[first_row]
    named = min((excess * (counts.features & 1)).max() / NAMED, 1)
    return float(support * np.sqrt(len(told)) * (NAMELESS + (1 - NAMELESS) * named**2))


def _most_telling(group: Group, stories: csr_array) -> list[int]:
    """The leader, then what is both strong and in many stories: not an analyst quoted in three."""
    others = group.runs[1:CANDIDATES]
    sizes = stories.indptr[others + 1] - stories.indptr[others]
    order = np.argsort(-(group.strengths[1:CANDIDATES] * np.sqrt(sizes)).round(6), kind="stable")
    return [int(group.runs[0]), *others[order].tolist()]


def _without_repeats(ranked: list[int], texts: Mapping[int, str], stories: csr_array) -> list[int]:
    """Of "platform" and "oil platform" the longer stands, unless it is much the rarer."""
    words = {
        run: {word.removesuffix("s") for word in name_key(texts[run]).split()} for run in ranked
    }
    shown: list[int] = []
    for run in filter(words.get, ranked):
        for place, other in enumerate(shown):
            is_common = 2 * len(stories_of(stories, run)) >= len(stories_of(stories, other))
            if words[other] < words[run] and is_common:
                shown[place] = run
                break
            if words[run] <= words[other] or words[other] <= words[run]:
                break
        else:
            shown.append(run)
    return shown[:MOST_FEATURES]


def _chart(counts: Counts, first: int, last: int, texts: Mapping[int, str]) -> Chart:
    rows = np.arange(*np.searchsorted(counts.days, [first - CHART_BEFORE, last + CHART_AFTER + 1]))
    columns = np.array(list(texts), np.intp)[:, None]
    series = zip(
        texts.values(),
        map(is_name, counts.features[columns[:, 0]].tolist()),
        counts.observed[rows, columns].astype(int).tolist(),
        counts.expected(rows, columns).round(2).tolist(),
        counts.chi_square(rows, columns).round(2).tolist(),
        strict=True,
    )
    return Chart(counts.days[rows].tolist(), [FeatureSeries(*each) for each in series])
