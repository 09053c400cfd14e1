"""Running `tidings` from outside, as its users do."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx2
import psutil


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float  # the peak of all its processes together, shared pages counted once

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} CPU s, {self.megabytes:,.0f} MB"


def launch(home: Path, *arguments: object, **options: object) -> subprocess.Popen[str]:
    command = [sys.executable, "-m", "tidings", *map(str, arguments)]
    env = os.environ | {"TIDINGS_HOME": str(home), "TIDINGS_LOG_LEVEL": "warning"}
    return subprocess.Popen(command, env=env, text=True, **options)


def output(home: Path, *arguments: object) -> str:
    return launch(home, *arguments, stdout=subprocess.PIPE).communicate()[0]


def measure(home: Path, *arguments: object) -> Run:
    before, start, peak = os.times(), time.perf_counter(), 0
    process = launch(home, *arguments, stdout=subprocess.DEVNULL)
    while True:
        try:
            process.wait(2)
            break
        except subprocess.TimeoutExpired:
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                family = parent, *parent.children(recursive=True)
                peak = max(peak, sum(each.memory_full_info().pss for each in family))
    seconds, after = time.perf_counter() - start, os.times()
    if process.returncode > 1:
        sys.exit(f"tidings {arguments[0]} exited with {process.returncode}")
    return Run(seconds, sum(after[2:4]) - sum(before[2:4]), peak / 1e6)


@contextmanager
def serving(home: Path, *options: str) -> Iterator[str]:
    """The address of a server on a free port of the loopback interface."""
    with launch(home, "serve", "--port", 0, *options, stdout=subprocess.PIPE) as server:
        try:
            yield re.search(r"http://\S+", server.stdout.readline())[0].rstrip("/")
        finally:
            server.terminate()


def signed_in(home: Path, address: str, name: str = "benchmark") -> httpx2.Client:
    """A client with the cookie and the CSRF token of an admin, who is added if need be."""
    from tidings.settings import Settings
    from tidings.store.accounts import add_account, find_account
    from tidings.store.credentials import issue, new_secret
    from tidings.store.passwords import hash_password
    from tidings.store.schema import open_database
    from tidings.web.guards import CSRF_HEADER, csrf_token

    with open_database(Settings(home=home)).write() as connection:
        account = find_account(connection, name)
        account = account or add_account(connection, name, "admin", hash_password(new_secret()))
        secret = issue(connection, account.id, "sign_in")
    return httpx2.Client(
        base_url=address,
        cookies={f"tidings_secret{address.rsplit(':', 1)[1]}": secret},
        headers={CSRF_HEADER: csrf_token(secret)},
        timeout=120,
        trust_env=False,
    )


def read_stories(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(int(share * len(values)), len(values) - 1)]
