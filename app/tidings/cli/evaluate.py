"""tidings evaluate"""

from pathlib import Path
from typing import Annotated

import typer

from tidings.cli.options import Columns, DayFirst, read_options


def evaluate(
    file: Path,
    label: Annotated[str, typer.Option(metavar="FIELD", help="The column of labels.")] = "event",
    storylines: Annotated[bool, typer.Option(help="Score storylines, not dossiers.")] = False,
    columns: Columns = None,
    day_first: DayFirst = None,
) -> None:
    """Score clustering against a file's own labels, storing nothing.

    Stories without a label are clustered but not scored.
    """
    from tidings.cli.progress import report_rejects
    from tidings.clustering.agreement import agreement
    from tidings.settings import load_settings
    from tidings.worker.groups import find_groups, read_grouped

    grouped, rejects = read_grouped(file, read_options(columns, day_first), label)
    report_rejects(rejects)
    found = find_groups(load_settings(), [story for story, _ in grouped])
    pairs = [
        (true, storyline if storylines else dossier)
        for (_, true), (dossier, storyline) in zip(grouped, found, strict=True)
        if true is not None
    ]
    scores = agreement(pairs)
    true_groups, found_groups = (len(set(side)) for side in zip(*pairs, strict=True))
    typer.echo(f"{len(pairs):,} stories: {true_groups:,} groups labelled, {found_groups:,} found")
    typer.echo("          precision  recall     F1")
    for name, each in (("B-cubed", scores.b_cubed), ("pairwise", scores.pairwise)):
        typer.echo(f"{name:<10}{each.precision:9.3f}{each.recall:8.3f}{each.f1:7.3f}")
    typer.echo(f"{'score':<10}{scores.score:24.3f}")
    raise typer.Exit(1 if rejects else 0)
