"""The jobs that bring stories: reading an input, and transcribing a recording."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import msgspec

from tidings.inputs.document import Item
from tidings.inputs.reading import read
from tidings.model.errors import InputError
from tidings.model.jobs import Input, Job
from tidings.model.recording import Untranscribed
from tidings.model.story import Reject, Story
from tidings.settings import Settings
from tidings.store.database import Connection
from tidings.store.generation import LIVE
from tidings.store.inputs import get_input, stories_only_from, update_input
from tidings.store.jobs import add_rejects, count_stories, get_job, queue_job, update_job
from tidings.store.pending import count_pending
from tidings.store.receiving import receive
from tidings.store.withdrawal import exclude
from tidings.worker.context import Context
from tidings.worker.executor import Failure, Pool
from tidings.worker.folders import read_folder
from tidings.worker.recordings import kept, transcribe

_SLICE_ITEMS = 4_000  # a fifth of a second in the database, after which other writers get a turn
_SLICE_CHARACTERS = 2_000 * _SLICE_ITEMS
# A commit writes each index page that it touched, and in a large index every story touches its own.
_GROW_EVERY, _MOST_GROWTH = 25, 4  # slices; times the first size


def read_input(context: Context, job: Job) -> None:
    source = _input_of(context, job)
    store_items(context, job, source, _items_of(context, job, source))


def _items_of(context: Context, job: Job, source: Input) -> Iterator[Item]:
    settings = context.settings
    if source.kind in ("feed", "page"):
        from tidings.worker.polling_once import read_address  # files need no HTTP client

        return read_address(context, source)
    if source.kind == "folder":
        return read_folder(settings, source, job.details.get("files"))
    path = settings.uploads / source.location if source.kind == "upload" else Path(source.location)
    return read(path, source.options, settings.media)


def transcribe_recording(pool: Pool, context: Context, job: Job) -> None:
    recording = msgspec.convert(job.details, Untranscribed)
    [stories] = pool.map(partial(_transcribe, context.settings), [[recording]]).results()
    if isinstance(stories, Failure):
        raise InputError(f"The recording could not be transcribed: {stories.reason}")
    store_items(context, job, _input_of(context, job), stories)


def store_items(context: Context, job: Job, source: Input, items: Iterable[Item]) -> None:
    """Commit in slices, and leave the job to the coordinator, which places its stories."""
    corrected: set[int] | None = set() if job.details.get("corrected") else None
    recordings = 0
    for part in _slices(kept(items, context.settings.media)):
        stories = [item for item in part if isinstance(item, Story)]
        with context.database.write() as connection:
            if context.stopping.is_set() or not update_job(connection, job.id, state="running"):
                return
            receipt = receive(connection, source.id, stories, job.id, corrected)
            count_stories(connection, job.id, receipt.added, receipt.updated, receipt.known)
            add_rejects(connection, job.id, [item for item in part if isinstance(item, Reject)])
            for item in part:
                if isinstance(item, Untranscribed):
                    queue_transcription(connection, source.id, item)
                    recordings += 1
        if corrected is not None:
            corrected.update(receipt.story_ids)

    with context.database.write() as connection:
        job = get_job(connection, job.id)
        update_input(connection, source.id, last_read=datetime.now(UTC))
        if job.rejected and not (job.added or job.updated or job.known or recordings):
            update_job(connection, job.id, state="failed", message="No story could be read.")
            return
        # An upload never changes, so what it no longer gives was a misreading.
        if corrected and source.kind == "upload" and not recordings:
            misread = set(stories_only_from(connection, source.id)) - corrected
            exclude(connection, dict.fromkeys(misread, "its input was read with other settings"))
        total = count_pending(connection, LIVE, job.id)
        update_job(connection, job.id, state="placing" if total else "done", done=0, total=total)


def queue_transcription(connection: Connection, input_id: int, recording: Untranscribed) -> None:
    details = msgspec.json.decode(msgspec.json.encode(recording))
    title = f"Transcribe {recording.show.title or Path(recording.show.origin).name}"
    queue_job(connection, "transcribe", title, input_id, details)


def _input_of(context: Context, job: Job) -> Input:
    with context.database.read() as connection:
        return get_input(connection, job.input_id or 0)


def _transcribe(settings: Settings, recordings: list[Untranscribed]) -> list[list[Story]]:
    return [transcribe(recording, settings) for recording in recordings]


def _slices(items: Iterable[Item]) -> Iterator[list[Item]]:
    part: list[Item] = []
    characters, done, growth = 0, 0, 1
    for item in items:
        is_full = len(part) >= growth * _SLICE_ITEMS or characters > growth * _SLICE_CHARACTERS
        if is_full and not _of_one_show(part[-1], item):
            yield part
            part, characters, done = [], 0, done + 1
            growth = min(1 + done // _GROW_EVERY, _MOST_GROWTH)
        part.append(item)
        characters += len(item.text) if isinstance(item, Story) else 0
    if part:
        yield part


def _of_one_show(item: Item, following: Item) -> bool:
    if not (isinstance(item, Story) and isinstance(following, Story)):
        return False
    return item.start is not None and following.start is not None and item.start <= following.start
