"""Options that several commands share."""

from typing import TYPE_CHECKING, Annotated

import typer

from tidings.model.errors import InputError

if TYPE_CHECKING:
    from tidings.model.story import ReadOptions

Columns = Annotated[
    list[str] | None,
    typer.Option("--column", metavar="FIELD=COLUMN", help="Which column holds a field: title=Kop."),
]
DayFirst = Annotated[
    bool | None,
    typer.Option("--day-first/--month-first", help="How to read dates such as 01/02/2024."),
]


def read_options(
    columns: list[str] | None,
    day_first: bool | None,
    source: str | None = None,
    date: str | None = None,
) -> "ReadOptions":
    from tidings.model.story import ReadOptions

    mapping = {}
    for pair in columns or ():
        field, equals, column = pair.partition("=")
        if not equals:
            raise InputError(f"--column takes FIELD=COLUMN, such as title=Kop, not “{pair}”.")
        mapping[field.strip().lower()] = column
    return ReadOptions(source=source, date=date, day_first=day_first, columns=mapping)
