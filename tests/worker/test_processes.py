"""Real processes, which are killed, interrupted and replaced."""

import os
import signal
import subprocess
import sys
from contextlib import ExitStack, closing
from datetime import timedelta

import pytest
from msgspec.structs import replace

from tests import news
from tests.support import (
    command,
    disclose,
    dossiers,
    free_port,
    started,
    tidings,
    wait_for,
    write_jsonl,
)
from tidings.settings import Settings
from tidings.store.generation import LIVE
from tidings.store.inputs import add_input
from tidings.store.invariants import broken_invariants
from tidings.store.pending import count_pending
from tidings.store.receiving import receive
from tidings.store.schema import open_database

WEEKS = [
    replace(s, external_id=f"{s.external_id}/{n}", published=s.published + timedelta(40 * n))
    for n in range(60)
    for s in news.STORIES
]


def pending(db):
    with db.read() as connection:
        return count_pending(connection, LIVE)


def test_a_second_worker_takes_over_and_ingest_cooperates(each_db, settings, tmp_path):
    worker = command(settings, "worker", TIDINGS_PROCESSES="1") | {"stderr": subprocess.PIPE}
    with started(**worker) as first:
        assert "owns clustering" in first.stderr.readline()
        with started(**worker) as second:
            path = write_jsonl(tmp_path / "ferry.jsonl", news.FERRY)
            assert tidings(settings, "ingest", path).returncode == 0
            assert len(dossiers(each_db)) == 1
            first.kill()
            assert any("owns clustering" in line for line in second.stderr)
            assert tidings(settings, "ingest", write_jsonl(path, news.STORIES)).returncode == 0
    assert set(dossiers(each_db).values()) == news.DOSSIERS


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_ingest_is_finished_by_the_next(db, settings, tmp_path, stop):
    path = write_jsonl(tmp_path / "weeks.jsonl", WEEKS)
    with started(**command(settings, "ingest", path), stderr=subprocess.PIPE) as ingest:
        wait_for(lambda: pending(db))
        ingest.send_signal(stop)
        said = ingest.communicate()[1]
    assert stop == signal.SIGKILL or (ingest.returncode, said[:11]) == (130, "Interrupted")
    assert tidings(settings, "ingest", path).returncode == 0
    assert sum(map(len, dossiers(db).values())) == len(WEEKS)
    with db.read() as connection:
        assert broken_invariants(connection) == {}


def test_dask_gives_the_same_dossiers_although_a_worker_is_killed(db, settings, tmp_path):
    distributed = pytest.importorskip("distributed")
    address = f"tcp://127.0.0.1:{free_port()}"
    dask = [sys.executable, "-m", "dask"]
    scheduler = [*dask, "scheduler", "--host", address, "--no-dashboard"]
    worker = [*dask, "worker", address, "--no-nanny", "--nthreads", "1", "--no-dashboard"]
    here = ["--dashboard-address", "127.0.0.1:0"]
    path = write_jsonl(tmp_path / "weeks.jsonl", WEEKS)
    with ExitStack() as stack:
        for args in (scheduler, *[[*worker, "--host", "127.0.0.1"]] * 2):
            stack.enter_context(started(args=[*args, *here], stderr=subprocess.DEVNULL))
        client = stack.enter_context(distributed.Client(address, timeout=120))
        client.wait_for_workers(2)
        pids = client.run(os.getpid)
        launch = command(settings, "ingest", path, TIDINGS_DASK_SCHEDULER=address)
        ingest = stack.enter_context(started(**launch))
        busy = wait_for(lambda: [name for name, tasks in client.processing().items() if tasks])
        os.kill(pids[busy[0]], signal.SIGKILL)
        assert ingest.wait() == 0

    with closing(open_database(Settings(home=tmp_path / "local"))) as local:
        disclose(local, WEEKS)
        assert dossiers(db) == dossiers(local)


def test_a_full_disk_gives_a_clear_message_and_a_clean_resume(db, settings, tmp_path):
    resource = pytest.importorskip("resource")
    path = write_jsonl(tmp_path / "weeks.jsonl", WEEKS)

    def allow_small_files_only():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, 2_000_000))

    launch = command(settings, "ingest", path)
    full = subprocess.run(**launch, capture_output=True, preexec_fn=allow_small_files_only)
    assert full.returncode == 2
    assert "Is the disk full?" in full.stderr
    assert "Traceback" not in full.stderr
    assert tidings(settings, "ingest", path).returncode == 0
    assert sum(map(len, dossiers(db).values())) == len(WEEKS)


def test_the_worker_goes_on_after_the_database_has_dropped_it(settings, postgres_url):
    settings.database_url = postgres_url
    others = "datname = current_database() AND pid <> pg_backend_pid()"
    drop_all = f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {others}"
    worker = command(settings, "worker", TIDINGS_PROCESSES="1") | {"stderr": subprocess.PIPE}
    with closing(open_database(settings)) as db, started(**worker) as process:
        assert "owns clustering" in process.stderr.readline()
        with db.write() as connection:
            receive(connection, add_input(connection, "api", "", ""), news.STORIES)
            connection.exec_driver_sql(drop_all)
        assert any("The database cannot be used" in line for line in process.stderr)
        assert any("owns clustering" in line for line in process.stderr)
        wait_for(lambda: not pending(db))
        assert set(dossiers(db).values()) == news.DOSSIERS
