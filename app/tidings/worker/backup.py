"""Backups: one zip file with an SQLite database, the uploads and the media."""

import shutil
import zipfile
import zlib
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from tidings.model.errors import InputError
from tidings.settings import Settings
from tidings.store.copying import copy_database, require_empty, snapshot_sqlite
from tidings.store.database import SQLITE_FILE, Database
from tidings.store.schema import open_database


def back_up(settings: Settings, database: Database, target: Path) -> None:
    """The database goes first: a file is always stored before the row that names it."""
    if target.exists():
        raise InputError(f"{target} exists already. Choose another name.")
    if not target.parent.is_dir():
        raise InputError(f"There is no folder {target.parent}.")
    with TemporaryDirectory(dir=target.parent, prefix=".tidings-backup-") as name:
        scratch = Path(name)
        if database.is_sqlite:
            snapshot_sqlite(database, scratch / SQLITE_FILE)
        else:
            with closing(_open_sqlite(scratch)) as copy:
                copy_database(database, copy, searchable=False)  # restoring makes the index
        partial = scratch / "backup.zip"
        partial.touch(mode=0o600)
        with zipfile.ZipFile(partial, "w", strict_timestamps=False) as archive:
            archive.write(scratch / SQLITE_FILE, SQLITE_FILE, zipfile.ZIP_DEFLATED, compresslevel=1)
            for folder in (settings.uploads, settings.media):
                for path in sorted(folder.rglob("*")):
                    with suppress(FileNotFoundError):  # removed meanwhile
                        archive.write(path, path.relative_to(settings.home))
        partial.rename(target)


def restore(settings: Settings, database: Database, backup: Path) -> None:
    """Into an empty installation. A backup from an earlier release is migrated on the way."""
    with database.read() as connection:
        require_empty(connection)
    with TemporaryDirectory(dir=settings.home, prefix=".restore-") as name:
        scratch = Path(name)
        try:
            with zipfile.ZipFile(backup) as archive:
                archive.getinfo(SQLITE_FILE)
                archive.extractall(scratch)
        except (zipfile.BadZipFile, zlib.error, KeyError) as error:
            raise InputError(f"{backup} is not a whole Tidings backup: {error}") from error
        with closing(_open_sqlite(scratch)) as source:
            for folder in (settings.uploads, settings.media):
                if (unpacked := scratch / folder.name).is_dir():
                    shutil.copytree(unpacked, folder, copy_function=shutil.move, dirs_exist_ok=True)
            copy_database(source, database)


def _open_sqlite(folder: Path) -> Database:
    return open_database(Settings(home=folder, database_url=None))
