"""Start-up, every page and API route, and new stories on a running worker, over a real socket.

python -m benchmarks.pages a/disclosed/home [--news more-stories.jsonl]

This adds an admin account to that installation and, with --news, 300 stories.
"""

import json
import re
import statistics
import time
from datetime import date
from pathlib import Path

import httpx2
import typer
from sqlalchemy import func, select

from benchmarks.harness import output, percentile, read_stories, serving, signed_in
from tidings.settings import Settings
from tidings.store.schema import open_database
from tidings.store.tables.derived import day_counts, dossier_cards, names, storyline_cards

REPEATS = 10
WITH_JSON_TWIN = """
    /dossiers/{dossier} /storylines/{storyline} /stories/1000 /names/{name} /bursts /topics
    /bursts?{ever} /topics?{ever} /search?q=the /search?q=oil /search?q=zeppelin
    /search?q="prime+minister"+-china /search?q=name:"{text}" /search?{ever}
"""
OTHERS = """
    / /?{ever} /?{ever}&by=storylines /?{ever}&sort=growth /?q=topic:politics
    /?q=name:"{text}"&{ever} /dossiers/{dossier}/correct /stories/1000/why /triage /watches
    /notices /briefings /admin /admin/sources /admin/feeds /healthz /api/dossiers
    /api/dossiers?{ever} /api/dossiers/{dossier}/stories /api/complete?text=un
"""


def worst_cases(home: Path) -> dict[str, object]:
    """The biggest dossier and storyline, the commonest name, and the first and last day."""
    with open_database(Settings(home=home)).read() as connection:

        def top(column, by):
            return connection.scalar(select(column).order_by(by.desc()).limit(1))

        days = connection.execute(select(func.min(day_counts.c.day), func.max(day_counts.c.day)))
        first, last = map(date.fromordinal, days.one())
        return {
            "dossier": top(dossier_cards.c.id, dossier_cards.c.size),
            "storyline": top(storyline_cards.c.id, storyline_cards.c.size),
            "name": top(names.c.id, names.c.stories),
            "text": top(names.c.text, names.c.stories),
            "ever": f"from={first}&to={last}",
            "last": last,
        }


def paths(client: httpx2.Client, home: Path) -> list[str]:
    burst = re.search(r"/bursts/\d+", client.get("/bursts").text)[0]
    twins = [*WITH_JSON_TWIN.split(), burst]
    every = *OTHERS.split(), *twins, *(f"/api{each}" for each in twins)
    cases = worst_cases(home)
    return [path.format(**cases) for path in every]


def timed(action, *arguments) -> float:
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def time_pages(client: httpx2.Client, home: Path) -> None:
    every = []
    print(" first  median  (ms)")
    for path in paths(client, home):
        first, *later = (
            1000 * timed(lambda p: client.get(p).raise_for_status(), path) for _ in range(REPEATS)
        )
        every += [first, *later]
        print(f"{first:6.0f}  {statistics.median(later):6.0f}  {path}", flush=True)
    print(f"median {percentile(every, 0.5):.0f} ms, 95% under {percentile(every, 0.95):.0f} ms")


def time_news(client: httpx2.Client, home: Path, news: Path) -> None:
    def post_and_wait(rows: list[dict[str, str]]) -> None:
        client.post("/api/stories", content=json.dumps(rows)).raise_for_status()
        while client.get("/healthz").json()["pending"]:
            time.sleep(0.05)

    day, run = str(worst_cases(home)["last"]), time.time()
    rows = [row | {"id": f"{run}-{row['id']}", "published": day} for row in read_stories(news)]
    client.headers["Content-Type"] = "application/json"
    for start in range(0, 300, 100):
        print(f"100 new stories: {timed(post_and_wait, rows[start : start + 100]):.2f} s")
        time.sleep(3)


def main(home: Path, news: Path | None = None) -> None:
    print(f"--help: {min(timed(output, home, '--help') for _ in range(5)):.2f} s")
    start = time.perf_counter()
    with serving(home, "--public") as address:
        httpx2.get(address, trust_env=False, timeout=60).raise_for_status()
        print(f"serve to its first page: {time.perf_counter() - start:.2f} s")
        time.sleep(10)  # the server and the worker warm up
        client = signed_in(home, address)
        time_pages(client, home)
        if news:
            time_news(client, home, news)


if __name__ == "__main__":
    typer.run(main)
