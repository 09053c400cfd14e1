"""Checks of the installation and of its data."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from tidings.inputs.broadcasts.speech import require_speech
from tidings.inputs.downloads import SPACY_MODEL
from tidings.model.errors import MissingError
from tidings.settings import Settings
from tidings.store.database import Connection
from tidings.store.health import worker_health
from tidings.store.inputs import list_inputs
from tidings.store.invariants import broken_invariants, file_damage, recordings_in_use
from tidings.text.names import installed_model

_LOW_DISK_BYTES = 1 << 30


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "note", "fault"]
    message: str


def examine(settings: Settings, connection: Connection) -> Iterator[Finding]:
    yield from _installation(settings)
    health = worker_health(connection)
    state = "is running" if health.running else "is not running"
    yield Finding(
        "ok" if health.running else "note",
        f"The worker {state}; {health.pending:,} stories are pending",
    )
    faults = [*_data(connection), *_files(settings, connection)]
    yield from faults or [Finding("ok", "Stories, dossiers, the index and the files agree")]


def _installation(settings: Settings) -> Iterator[Finding]:
    free = shutil.disk_usage(settings.home).free
    level: Literal["ok", "note"] = "ok" if free > _LOW_DISK_BYTES else "note"
    yield Finding(level, f"The data folder {settings.home} has {free / 1e9:.1f} GB free")
    if installed_model("en") or (settings.cache / SPACY_MODEL.name).exists():
        yield Finding("ok", "spaCy's English model is here")
    else:
        yield Finding("note", "spaCy's English model will be downloaded when it is first needed")
    try:
        require_speech()
        yield Finding("ok", "Speech recognition is installed")
    except MissingError as error:
        yield Finding("note", str(error))
    for folder in settings.import_folders:
        if not folder.is_dir():
            yield Finding("fault", f"TIDINGS_IMPORT_FOLDERS names {folder}, which is no folder")


def _data(connection: Connection) -> Iterator[Finding]:
    for damage in file_damage(connection):
        yield Finding("fault", f"The database file is damaged ({damage}). Restore a backup.")
    for rule, count in broken_invariants(connection).items():
        yield Finding("fault", f"There are {rule} ({count:,}). Run `tidings rebuild`.")


def _files(settings: Settings, connection: Connection) -> Iterator[Finding]:
    uploads = (each.location for each in list_inputs(connection) if each.kind == "upload")
    expected = [settings.uploads / name for name in uploads]
    expected += [settings.media / name for name in recordings_in_use(connection)]
    return (Finding("fault", f"{path} is missing") for path in expected if not path.exists())
