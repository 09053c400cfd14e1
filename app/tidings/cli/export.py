"""`tidings export`."""

from enum import StrEnum
from typing import Annotated

import typer


class Rows(StrEnum):
    stories = "stories"
    dossiers = "dossiers"
    bursts = "bursts"


class Format(StrEnum):
    jsonl = "jsonl"
    csv = "csv"


def export(
    rows: Annotated[Rows, typer.Argument(help="What to export.")],
    form: Annotated[Format, typer.Option("--format", help="JSON Lines or CSV.")] = Format.jsonl,
    query: Annotated[str, typer.Option(help="Only what has a story that matches.")] = "",
    dossier: Annotated[int | None, typer.Option(help="Only this dossier.", min=1)] = None,
) -> None:
    """Write stories, dossiers or bursts to standard output."""
    import sys

    from tidings.query.parser import parse
    from tidings.settings import load_settings
    from tidings.store.export_paging import export_rows, within_dossier
    from tidings.store.schema import open_database

    wanted = parse(query)
    db = open_database(load_settings())
    wanted = within_dossier(db, wanted, dossier, "members")
    sys.stdout.buffer.writelines(export_rows(db, rows.value, wanted, "members", form.value))
    sys.stdout.buffer.flush()
