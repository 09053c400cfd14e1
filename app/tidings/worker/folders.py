"""The lane that looks into watched folders, and queues a job for the files that have arrived."""

import os
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from tidings.inputs.cleaning import storable
from tidings.inputs.document import Item
from tidings.inputs.live.watching import file_states, permitted_folder, settled
from tidings.inputs.reading import read
from tidings.model.errors import InputError, NotFoundError
from tidings.model.jobs import Input
from tidings.model.live import LiveInput
from tidings.settings import Settings
from tidings.store import feeds
from tidings.store.jobs import queue_job
from tidings.store.locks import try_lock
from tidings.worker.context import Context

LOOK_SECONDS = 5.0  # so a file is read once it has been the same for this long
_REST_TIMES = 50  # the time that a look took: a huge folder gets 2% of the worker
_FILES_PER_JOB = 2_000


def watch_folders(context: Context) -> bool:
    if not _due(context):
        return False
    with try_lock(context.database, "folders") as owned:
        live = _due(context) if owned else None
        if live:
            try:
                _look(context, live)
            except NotFoundError:
                pass  # it has been removed meanwhile
            except InputError as error:
                with context.database.write() as connection:
                    feeds.record_failure(connection, live, storable(str(error)), _next_look(0))
    return live is not None


def read_folder(settings: Settings, source: Input, files: list[str] | None) -> Iterator[Item]:
    """These files of a job, or all."""
    folder = permitted_folder(source.location, settings.import_folders)
    if files is None:
        return read(folder, source.options, settings.media)
    wanted = (folder / os.fsdecode(unquote_to_bytes(name)) for name in files)
    # Since the look, a file may have gone, or a folder have become a link.
    only = (p for p in wanted if os.path.lexists(p) and p.parent.resolve() == p.parent)
    return read(folder, source.options, settings.media, only=only)


def _due(context: Context) -> LiveInput | None:
    with context.database.read() as connection:
        return feeds.next_due(connection, "folder", datetime.now(UTC))


def _look(context: Context, live: LiveInput) -> None:
    started, input_id = time.monotonic(), live.input.id
    folder = permitted_folder(live.input.location, context.settings.import_folders)
    states, unreadable = file_states(folder)
    with context.database.read() as connection:
        seen = set(feeds.recall(connection, input_id, "seen"))
        changing = set(feeds.recall(connection, input_id, "changing"))
    new = {state: path for state, path in states.items() if state not in seen}
    # "Look now" must not make a moment's standstill count as the end of writing.
    rested = not live.last_poll or datetime.now(UTC) >= live.last_poll + _rest(0) * 0.9
    ready = settled(new, changing if rested else ())
    next_look = _next_look(time.monotonic() - started)

    with context.database.write() as connection:
        feeds.get_live_input(connection, input_id)
        paths = list(ready.values())
        for start in range(0, len(paths), _FILES_PER_JOB):
            part = paths[start : start + _FILES_PER_JOB]
            # Quoted, since a file's name need not be text that a database takes.
            names = [quote(os.fsencode(path.relative_to(folder))) for path in part]
            queue_job(connection, "read", _title(part), input_id, {"files": names})
        if ready:
            feeds.remember(
                connection, input_id, "seen", [s for s in states if s in seen or s in ready]
            )
        if new or changing:
            feeds.remember(connection, input_id, "changing", [s for s in new if s not in ready])
        feeds.record_success(connection, input_id, next_look, has_news=bool(ready))
        if unreadable:
            message = f"{unreadable[0].filename} cannot be read: {unreadable[0].strerror}"
            feeds.record_failure(connection, live, storable(message), next_look)


def _title(paths: list[Path]) -> str:
    others = f" and {len(paths) - 1:,} more" if len(paths) > 1 else ""
    return f"Read {storable(paths[0].name)}{others}"


def _rest(took: float) -> timedelta:
    return timedelta(seconds=max(LOOK_SECONDS, _REST_TIMES * took))


def _next_look(took: float) -> datetime:
    return datetime.now(UTC) + _rest(took)
