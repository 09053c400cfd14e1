"""The first stage: stories to analyses, computed in the pool ahead of the batch that needs them."""

import logging
from collections.abc import Callable, Collection, Sequence
from functools import cache
from pathlib import Path

from tidings.inputs.downloads import ensure_spacy_model
from tidings.model.analysis import Analysis, Doubt, IndexEntry
from tidings.model.errors import MissingError
from tidings.text.analysis import analyse
from tidings.text.names import doubts, installed_model, judge, settle
from tidings.worker.executor import Failure, Pool, Work, chunked

_log = logging.getLogger(__name__)

Analysed = tuple[Analysis, IndexEntry]
_CHUNK_CHARACTERS = 200_000  # a tenth of a second's work: worth sending, and quick to share out
_STORY_OVERHEAD = 200  # characters' worth of work that even an empty story takes


def start_analysis(pool: Pool, texts: Sequence[tuple[str, str]]) -> Work[tuple[str, str], Analysed]:
    """Of (title, text) pairs."""
    chunks = chunked(texts, lambda pair: len(pair[1]) + _STORY_OVERHEAD, _CHUNK_CHARACTERS)
    return pool.map(analyse, chunks)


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
        for verdict in pool.map(_judge, [unseen], cache_folder).results():
            new |= {} if isinstance(verdict, Failure) else verdict
    settle(analyses, known | new, rules)
    return new


def _judge(doubtful: list[Doubt], cache_folder: Path) -> list[dict[str, str]]:
    return [judge(doubtful, _english_model(cache_folder))]


@cache
def _english_model(cache_folder: Path) -> Path | None:
    try:
        return None if installed_model("en") else ensure_spacy_model(cache_folder)
    except MissingError as error:
        _log.warning("%s Until then, names are found without it.", error)
        return None
