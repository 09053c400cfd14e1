"""`tidings search`."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from zoneinfo import ZoneInfo

    from tidings.store.search.results import StoryHit


class Order(StrEnum):
    relevance = "relevance"
    newest = "newest"
    oldest = "oldest"


def search(
    query: Annotated[list[str], typer.Argument(help="As in the search box; see docs/query.md.")],
    sort: Annotated[Order, typer.Option(help="The order of the results.")] = Order.relevance,
    limit: Annotated[int, typer.Option(min=0, max=10_000, help="How many to show.")] = 10,
    dossiers: Annotated[bool, typer.Option("--dossiers", help="Group by dossier.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Write JSON Lines.")] = False,
) -> None:
    """Find stories. Put -- before a query that begins with a minus."""
    import msgspec

    from tidings.query.parser import parse
    from tidings.settings import load_settings
    from tidings.store.installation import time_zone
    from tidings.store.schema import open_database
    from tidings.store.search.results import Search

    wanted = parse(" ".join(query))
    with open_database(load_settings()).read() as connection:
        zone = time_zone(connection)
        found = Search(connection, wanted, "members")
        groups = found.dossiers(sort.value, 0, limit) if dossiers else []
        stories = [] if dossiers else found.stories(sort.value, 0, limit)
    if as_json:
        typer.echo(msgspec.json.Encoder().encode_lines(groups or stories), nl=False)
        return
    for group in groups:
        typer.secho(_printable(group.dossier.headline), bold=True)
        typer.echo(f"dossier {group.dossier.id}: {group.matches} of {group.dossier.size} match\n")
        for story in group.stories:
            _print_story(story, zone, "    ")
    for story in stories:
        _print_story(story, zone, "")
    typer.echo(f"Stories: {len(found.hits):,}. Dossiers: {len(found.hits.per_dossier[0]):,}.")


def _print_story(story: "StoryHit", zone: "ZoneInfo", indent: str) -> None:
    moment = story.published if story.day_only else story.published.astimezone(zone)
    facts = f"{moment.date() if story.dated else 'undated'}, {story.source}, story {story.id}"
    passage = story.snippet.runs()
    marked = "".join(typer.style(_printable(text), reverse=mark) for text, mark in passage)
    typer.echo(indent + typer.style(_printable(story.title) or "(no title)", bold=True))
    typer.echo(f"{indent}{_printable(facts)}\n{indent}{marked}\n")


def _printable(text: str) -> str:
    """On one line, and without the control characters that a terminal would obey."""
    import re

    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text)
