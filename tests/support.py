"""Running the real pipeline inside a test."""

import os
import socket
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import msgspec
from sqlalchemy import select

from tidings.settings import Settings
from tidings.store.inputs import add_input
from tidings.store.invariants import broken_invariants
from tidings.store.jobs import get_job, queue_job
from tidings.store.locks import Lock
from tidings.store.receiving import receive
from tidings.store.tables.derived import placements
from tidings.store.tables.received import stories as stories_table
from tidings.worker.context import Context
from tidings.worker.coordinator import Coordinator
from tidings.worker.executor import Pool
from tidings.worker.housekeeping import keep_house
from tidings.worker.jobs import run_next_job
from tidings.worker.reading import read_input

# A thread instead of processes, so that models are loaded once for all tests.
POOL = Pool(lambda: ThreadPoolExecutor(1))


def settings_of(db):
    url = None if db.is_sqlite else db.engine.url.render_as_string(hide_password=False)
    return Settings(home=db.home, database_url=url)


def context_of(db):
    return Context(settings_of(db), db)


def work(db):
    """Do what a running worker would: read inputs, rebuild, place stories, refresh labels."""
    context = context_of(db)
    coordinator = Coordinator(context, POOL, Lock())
    while run_next_job(context, "read", read_input) or keep_house(context) or coordinator.step():
        pass
    with db.read() as connection:
        assert broken_invariants(connection) == {}


def disclose(db, stories, private=None):
    """Store and place the stories. Returns their ids."""
    name = "private stories" if private else "stories"
    with db.write() as connection:
        input_id = add_input(connection, "api", name, name, private=private)
        ids = receive(connection, input_id, stories).story_ids
    work(db)
    return ids


def rebuild(db):
    with db.write() as connection:
        job_id = queue_job(connection, "rebuild", "Rebuild")
    work(db)
    with db.read() as connection:
        return get_job(connection, job_id)


def seat_of(db, external_id):
    """The story's row of placements: `.story_id`, `.dossier_id`, `.copy_of`."""
    query = select(placements).join(stories_table, stories_table.c.id == placements.c.story_id)
    with db.read() as connection:
        return connection.execute(query.where(stories_table.c.external_id == external_id)).one()


def command(settings, *arguments, **variables):
    """Keyword arguments for `subprocess` that run `tidings` on these settings."""
    env = {**os.environ, "TIDINGS_HOME": str(settings.home), **variables}
    env["TIDINGS_DATABASE_URL"] = settings.database_url or ""
    args = [sys.executable, "-m", "tidings", *map(str, arguments)]
    return {"args": args, "env": env, "text": True}


def tidings(settings, *arguments, **variables):
    launch = command(settings, *arguments, **variables)
    return subprocess.run(**launch, capture_output=True, check=False)


def write_jsonl(path, stories, **columns):
    """Each keyword is a function from a story to the value of a further column."""
    fields = "published", "source", "url", "title", "text"
    rows = (
        {"id": story.external_id}
        | {field: getattr(story, field) for field in fields}
        | {name: value(story) for name, value in columns.items()}
        for story in stories
    )
    path.write_bytes(msgspec.json.Encoder().encode_lines(rows))
    return path


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def started(**launch):
    with subprocess.Popen(**launch) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(60)
            finally:
                process.kill()


def dossiers(db):
    """The external ids of each dossier's stories."""
    query = select(placements.c.dossier_id, stories_table.c.external_id)
    grouped = defaultdict(set)
    with db.read() as connection:
        joined = query.where(stories_table.c.id == placements.c.story_id)
        for dossier, key in connection.execute(joined):
            grouped[dossier].add(key)
    return {dossier: frozenset(keys) for dossier, keys in grouped.items()}
