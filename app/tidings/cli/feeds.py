"""`tidings feeds`: the feeds and folders that the worker keeps reading."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from tidings.cli.terminal import printable

app = typer.Typer(help="Manage feeds and watched folders.", no_args_is_help=True)

Private = Annotated[bool, typer.Option("--private", help="Keep the stories from visitors.")]


@app.command()
def add(
    address: Annotated[str, typer.Argument(help="Of a feed, or of a site that has one.")],
    tag: Annotated[list[str] | None, typer.Option(help="May be given several times.")] = None,
    source: Annotated[str | None, typer.Option(help="Instead of the feed's title.")] = None,
    private: Private = False,
) -> None:
    """Add a feed, which the worker then polls."""
    from tidings.inputs.live.discovery import find_feeds
    from tidings.inputs.live.guard import Guard
    from tidings.inputs.live.lists import new_feed
    from tidings.store.action_log import log_action
    from tidings.store.feeds import add_feeds
    from tidings.worker.context import open_context

    with open_context() as context:
        first, *others = find_feeds(Guard(context.settings.allowed_networks), address)
        feed = new_feed(first.url, first.title, tag or (), source)
        with context.database.write() as connection:
            [(input_id, is_new)] = add_feeds(connection, [feed], private)
            if is_new:
                log_action(connection, None, "Added feed", feed.name, f"/admin/feeds/{input_id}")
    _print_row("Added" if is_new else "Already added", feed.name, first.url)
    for other in others:
        _print_row("Also on offer", other.title, other.url)


@app.command()
def watch(folder: Path, private: Private = False) -> None:
    """Watch a folder within TIDINGS_IMPORT_FOLDERS for new and changed files."""
    from tidings.inputs.live.watching import permitted_folder
    from tidings.store.action_log import log_action
    from tidings.store.feeds import add_folder
    from tidings.worker.context import open_context

    with open_context() as context, context.database.write() as connection:
        path = permitted_folder(str(folder.absolute()), context.settings.import_folders)
        input_id = add_folder(connection, path.name, str(path), private)
        log_action(connection, None, "Watched folder", path.name, f"/admin/feeds/{input_id}")
    _print_row("Watching", str(path))


@app.command("list")
def list_() -> None:
    """List feeds and watched folders: health, name, address, tags and last error."""
    from tidings.inputs.live.addresses import without_credentials
    from tidings.store.feeds_health import live_rows
    from tidings.worker.context import open_context

    with open_context() as context, context.database.read() as connection:
        rows = live_rows(connection)
    for row in rows:
        name, location = row.live.input.name, without_credentials(row.live.input.location)
        _print_row(row.health, name, location, ", ".join(row.tags), row.live.error)
    if not rows:
        print("No feeds yet. Add one: tidings feeds add ADDRESS", file=sys.stderr)


@app.command("import")
def import_(opml: Path, private: Private = False) -> None:
    """Add the feeds of an OPML file. Its folders become tags. Exits with 1 if any is rejected."""
    from tidings.cli.progress import report_rejects
    from tidings.inputs.live.lists import OPML_BYTES, feeds_in_opml
    from tidings.store.action_log import log_action
    from tidings.store.feeds import add_feeds
    from tidings.worker.context import open_context

    with opml.open("rb") as file:
        feeds, rejects = feeds_in_opml(file.read(OPML_BYTES + 1), str(opml))
    with open_context() as context, context.database.write() as connection:
        new = sum(is_new for _, is_new in add_feeds(connection, feeds, private))
        log_action(connection, None, "Imported feeds", f"{new:,} new", "/admin/feeds")
    report_rejects(rejects)
    print(f"{new:,} new, {len(feeds) - new:,} already known, {len(rejects):,} rejected")
    raise typer.Exit((1 if feeds else 2) if rejects else 0)


@app.command()
def export() -> None:
    """Write the feeds as OPML to standard output, with any passwords in their addresses."""
    from tidings.inputs.live.lists import write_opml
    from tidings.store.feeds_health import live_rows
    from tidings.worker.context import open_context

    with open_context() as context, context.database.read() as connection:
        rows = live_rows(connection)
    sys.stdout.buffer.write(write_opml((row.live, row.tags) for row in rows))


def _print_row(*fields: str) -> None:
    print("\t".join(map(printable, fields)))
