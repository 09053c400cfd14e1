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
from tidings.store.invariants import broken_invariants
from tidings.store.pending import count_pending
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
