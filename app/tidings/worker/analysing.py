"""The first stage: stories to analyses, computed in the pool ahead of the batch that needs them."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from tidings.model.analysis import Analysis, IndexEntry
from tidings.text.analysis import analyse
from tidings.text.names import doubts, settle
from tidings.worker.executor import Failure, Pool, Work, chunked
from tidings.worker.judging import judge_names
from tidings.worker.parcels import Parcel

Analysed = tuple[Analysis, IndexEntry]
PLAIN_STORY = "Tidings", "The worker is ready for the news of the day."
_CHUNK_CHARACTERS = 200_000  # a tenth of a second's work: worth sending, and quick to share out
_STORY_OVERHEAD = 200  # characters' worth of work that even an empty story takes


def start_analysis(pool: Pool, texts: Sequence[tuple[str, str]]) -> Work[tuple[str, str], Analysed]:
    """Of (title, text) pairs."""
    chunks = chunked(texts, lambda pair: len(pair[1]) + _STORY_OVERHEAD, _CHUNK_CHARACTERS)
    return pool.ahead.map(_analyse, chunks, harmless=[PLAIN_STORY])


def _analyse(texts: list[tuple[str, str]]) -> list[Analysed]:
    return Parcel(analyse(texts), Analysed)


def settle_names(
    pool: Pool,
    analyses: Sequence[Analysis],
    recall: Callable[[Collection[str]], dict[str, str]],
    rules: dict[str, str | None],
    cache_folder: Path,
) -> dict[str, str]:
    """Decide the doubtful names, asking spaCy what cannot be recalled. Returns its new verdicts."""
    doubtful = doubts(analyses)
    known = recall(doubtful)
    unseen = [doubt for key, doubt in doubtful.items() if key not in known]
    new: dict[str, str] = {}
    if unseen:
        for verdict in pool.aside.map(judge_names, [unseen], cache_folder).results():
            new |= {} if isinstance(verdict, Failure) else verdict
    settle(analyses, known | new, rules)
    return new
