"""tidings describe"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from tidings.cli.options import Columns, DayFirst, read_options


def describe(
    file: Path,
    group_by: Annotated[str, typer.Option(metavar="FIELD", help="The column that names groups.")],
    words: Annotated[int, typer.Option(min=0, help="The length of each summary.")] = 100,
    columns: Columns = None,
    day_first: DayFirst = None,
) -> None:
    """Label the groups that a file already has, storing nothing. Writes JSON Lines."""
    import msgspec

    from tidings.cli.progress import report_rejects
    from tidings.settings import load_settings
    from tidings.worker.groups import describe_groups, read_grouped

    grouped, rejects = read_grouped(file, read_options(columns, day_first), group_by)
    report_rejects(rejects)
    if ungrouped := sum(group is None for _, group in grouped):
        typer.echo(f"Stories without a “{group_by}” are in no group: {ungrouped:,}", err=True)
    described = describe_groups(load_settings(), grouped, words)
    for number, (group, stories, labels) in enumerate(described, 1):
        times = [story.published for story in stories if story.published]
        row = {
            "id": number,
            "group": group,
            "headline": labels.headline.text,
            "first": min(times, default=None),
            "last": max(times, default=None),
            "size": len(stories),
            "names": [{"text": name.text, "type": name.type} for name in labels.names],
            "keywords": labels.keywords,
            "topics": labels.topics,
            "summary": [
                {"text": each.text, "story": grouped[each.story - 1][0].external_id or each.story}
                for each in labels.summary
            ],
            "storyline": None,
        }
        sys.stdout.buffer.write(msgspec.json.encode(row) + b"\n")
    raise typer.Exit(1 if rejects else 0)
