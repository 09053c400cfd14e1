"""tidings backup, restore, copy-to-postgres and doctor"""

from pathlib import Path

import typer


def backup(file: Path) -> None:
    """Write the database, uploads and media to a zip file. Tidings may be running."""
    from tidings.worker.backup import back_up
    from tidings.worker.context import open_context

    with open_context() as context:
        back_up(context.settings, context.database, file)
    typer.echo(f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB)")


def restore(file: Path) -> None:
    """Bring a backup into an empty installation, on SQLite or PostgreSQL."""
    from tidings.worker import backup
    from tidings.worker.context import open_context

    with open_context() as context:
        backup.restore(context.settings, context.database, file)
    typer.echo(f"Restored {file}")


def copy_to_postgres() -> None:
    """Copy the data folder's SQLite database into the empty one at TIDINGS_DATABASE_URL."""
    from contextlib import closing

    from tidings.model.errors import InputError
    from tidings.settings import load_settings
    from tidings.store.copying import copy_database
    from tidings.store.database import SQLITE_FILE
    from tidings.store.schema import open_database

    settings = load_settings()
    if not settings.database_url:
        raise InputError("Set TIDINGS_DATABASE_URL to the PostgreSQL database to copy into.")
    if not (settings.home / SQLITE_FILE).exists():
        raise InputError(f"There is no SQLite database in {settings.home}.")
    sqlite = settings.model_copy(update={"database_url": None})
    with closing(open_database(sqlite)) as source, closing(open_database(settings)) as target:
        copy_database(source, target)
    typer.echo("Copied. Keep TIDINGS_DATABASE_URL set; uploads and media stay in the data folder.")


def doctor() -> None:
    """Check the installation and the data. Exits with 1 if there is a fault."""
    from tidings.worker.context import open_context
    from tidings.worker.doctor import examine

    with open_context() as context, context.database.read() as connection:
        findings = list(examine(context.settings, connection))
    for finding in findings:
        typer.echo(f"{finding.level:<6}{finding.message}")
    raise typer.Exit(int(any(finding.level == "fault" for finding in findings)))
