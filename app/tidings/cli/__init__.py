"""The `tidings` command. Each module imports what it needs when run, so that help is quick."""

import sys

import typer

from tidings.cli import describe, evaluate, export, feeds, ingest, operations, search, serve, users
from tidings.model.errors import TidingsError
from tidings.runtime import tune

app = typer.Typer(
    help="Tidings turns a stream of news into dossiers, one per event.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    serve.demo,
    serve.serve,
    serve.worker,
    ingest.ingest,
    ingest.rebuild,
    search.search,
    export.export,
    describe.describe,
    evaluate.evaluate,
    operations.backup,
    operations.restore,
    operations.copy_to_postgres,
    operations.doctor,
):
    app.command()(command)
app.add_typer(feeds.app, name="feeds")
app.add_typer(users.app, name="users")


def main() -> None:
    tune()
    try:
        app()
    except (TidingsError, OSError) as error:
        print(f"tidings: {error}", file=sys.stderr)
        sys.exit(2)
