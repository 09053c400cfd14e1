"""Many readers, some of them making corrections, during a bulk ingest.

python -m benchmarks.crowd stories.jsonl [--readers 50]
"""

import random
import re
import subprocess
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2
import typer

from benchmarks.harness import launch, output, percentile, serving, signed_in

PAGES = ("/", "/bursts", "/topics", "/triage", "/search?q=oil", "/api/search?q=president")
MOST_REQUESTS = 2_000  # for each reader
THINKING_SECONDS = 2.0


def browse(client: httpx2.Client, number: int, ingest: subprocess.Popen[str]) -> list[tuple]:
    """(kind, status, seconds) of each request. Every fifth reader also corrects."""
    chance, seen, log = random.Random(number), [], []
    while ingest.poll() is None and len(log) < MOST_REQUESTS:
        time.sleep(chance.uniform(0, THINKING_SECONDS))
        start = time.perf_counter()
        if number % 5 == 0 and len(seen) > 1 and chance.random() < 0.5:
            one, other = chance.sample(seen, 2)
            action = chance.choice(["rename", "merge", "join"])
            form = {"action": action, "headline": f"Named by {number}", "other": other}
            kind, response = "correction", client.post(f"/dossiers/{one}/correct", data=form)
        else:
            paths = [*PAGES, *(f"/dossiers/{each}" for each in seen[:3])]
            kind, response = "page", client.get(chance.choice(paths))
            seen = sorted(set(re.findall(r'"/dossiers/(\d+)"', response.text))) or seen
        log.append((kind, response.status_code, time.perf_counter() - start))
    return log


def main(stories: Path, readers: int = 50) -> None:
    with tempfile.TemporaryDirectory() as scratch, serving(home := Path(scratch)) as address:
        clients = [signed_in(home, address) for _ in range(readers)]
        ingest = launch(home, "ingest", stories)
        with ThreadPoolExecutor(readers) as threads:
            logs = threads.map(browse, clients, range(readers), [ingest] * readers)
            requests = [entry for log in logs for entry in log]
        ingest.wait()
        print(output(home, "doctor").splitlines()[-1])
    for kind in ("page", "correction"):
        statuses = Counter(status for each, status, _ in requests if each == kind)
        times = [seconds for each, _, seconds in requests if each == kind]
        middle, slow = (1000 * percentile(times, share) for share in (0.5, 0.95))
        print(f"{kind}: {dict(statuses)}, median {middle:,.0f} ms, 95% under {slow:,.0f} ms")


if __name__ == "__main__":
    typer.run(main)
