"""The preview and its questions, for a new upload and for an input that is read again."""

import multiprocessing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, ConfigDict, Field

from tidings.model.story import Column, ReadOptions
from tidings.settings import Settings
from tidings.web.addresses import with_query
from tidings.web.uploads import with_short_origin

if TYPE_CHECKING:
    from tidings.inputs.preview import Preview

PREVIEW_SECONDS = 45  # proxies usually give up after 60
_ROWS_AGAIN = 2000  # of an input that was read before, whose size and rejects are known
_COLUMN = "column_"


class Answers(BaseModel):
    """The form, which is also the preview's query string. `column_title` names a column."""

    model_config = ConfigDict(extra="allow", str_strip_whitespace=True, str_max_length=5_000)

    source: str = Field(default="", max_length=200)
    date: str = ""
    order: Literal["", "day", "month"] = ""
    tags: str = ""
    private: bool = False
    intent: Literal["preview", "read"] = "read"

    def options(self) -> ReadOptions:
        from tidings.inputs.reading import check_options

        columns = {
            name.removeprefix(_COLUMN): value
            for name, value in (self.model_extra or {}).items()
            if name.startswith(_COLUMN) and value and isinstance(value, str)
        }
        options = ReadOptions(
            source=self.source or None,
            date=self.date or None,
            day_first=self.order == "day" if self.order else None,
            columns=columns,
        )
        check_options(options)
        return options

    def address(self, path: str) -> str:
        own = {"tags": self.tags, "private": "true" if self.private else None}
        return with_query(path, **options_query(self.options()), **own)


def options_query(options: ReadOptions) -> dict[str, str | None]:
    order = {True: "day", False: "month", None: None}[options.day_first]
    columns = {_COLUMN + field: column for field, column in options.columns.items()}
    return {"source": options.source, "date": options.date, "order": order, **columns}


@dataclass
class PreviewPage:
    name: str
    action: str  # the path that takes the form
    is_new: bool
    answers: Answers
    options: ReadOptions
    fields: tuple[str, ...]
    preview: "Preview | None" = None  # None: it took too long
    columns: tuple[Column, ...] = ()  # those that a field could be taken from


def preview_page(
    settings: Settings, path: Path, name: str, action: str, answers: Answers, *, is_new: bool
) -> PreviewPage:
    from tidings.inputs.columns import FIELDS

    page = PreviewPage(name, action, is_new, answers, answers.options(), FIELDS)
    page.preview = found = _preview_apart(path, page.options, is_new)
    if found:
        found.rejects = [with_short_origin(settings, reject) for reject in found.rejects]
        question = found.columns_question
        page.columns = question.columns if question else found.other_columns
    return page


def _preview_apart(path: Path, options: ReadOptions, is_new: bool) -> "Preview | None":
    """In a process of its own, so that a heavy or damaged file cannot slow or stop the server."""
    from tidings.inputs.preview import MOST_ROWS, preview

    rows = MOST_ROWS if is_new else _ROWS_AGAIN
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        try:
            return pool.apply_async(preview, ([path], options, rows)).get(PREVIEW_SECONDS)
        except multiprocessing.TimeoutError:
            return None
