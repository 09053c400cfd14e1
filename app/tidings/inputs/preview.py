"""What reading would give, for the user to check before anything is stored."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from tidings.inputs.columns import add_samples, as_columns, is_known
from tidings.inputs.reading import read
from tidings.model.recording import Untranscribed
from tidings.model.story import (
    Column,
    ColumnsQuestion,
    DateOrderQuestion,
    ReadOptions,
    Reject,
    Story,
)

_STORIES_SHOWN = 3
_REJECTS_SHOWN = 50
_STORIES_SAMPLED = 200  # for the values of their other columns
MOST_ROWS = 200_000  # a few seconds, which is as long as a form should take


@dataclass
class Preview:
    count: int = 0
    complete: bool = True  # False: there are more rows than were looked at
    undated: int = 0
    recordings: int = 0  # their stories are known only after speech recognition
    first: datetime | None = None
    last: datetime | None = None
    sources: Counter[str] = field(default_factory=Counter)
    stories: list[Story] = field(default_factory=list)
    rejected: int = 0
    rejects: list[Reject] = field(default_factory=list)  # the first ones
    other_columns: tuple[Column, ...] = ()  # kept as metadata; one may be the date
    columns_question: ColumnsQuestion | None = None
    date_order_question: DateOrderQuestion | None = None


def preview(paths: Iterable[Path], options: ReadOptions, rows: int = MOST_ROWS) -> Preview:
    result = Preview()
    others: dict[str, list[str]] = {}
    with TemporaryDirectory(prefix="tidings-") as media:
        items = chain.from_iterable(read(path, options, Path(media)) for path in paths)
        for item in islice(items, rows):
            if isinstance(item, Reject):
                _count_reject(result, item)
                continue
            if isinstance(item, Untranscribed):
                result.recordings += 1
                continue
            _count_story(result, item)
            if result.count <= _STORIES_SAMPLED:
                add_samples(others, {k: v for k, v in item.metadata.items() if not is_known(k)})
        result.complete = next(items, None) is None
    result.other_columns = as_columns(others)
    return result


def _count_story(result: Preview, story: Story) -> None:
    result.count += 1
    result.sources[story.source] += 1
    if story.published is None:
        result.undated += 1
    else:
        result.first = min(story.published, result.first or story.published)
        result.last = max(story.published, result.last or story.published)
    if len(result.stories) < _STORIES_SHOWN:
        result.stories.append(story)


def _count_reject(result: Preview, reject: Reject) -> None:
    result.rejected += 1
    if len(result.rejects) < _REJECTS_SHOWN:
        result.rejects.append(reject)
    if isinstance(reject.question, DateOrderQuestion):
        result.date_order_question = result.date_order_question or reject.question
    elif reject.question:
        earlier = result.columns_question.columns if result.columns_question else ()
        by_name = {column.name: column for column in earlier + reject.question.columns}
        result.columns_question = ColumnsQuestion(tuple(by_name.values()))
