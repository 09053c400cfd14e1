"""Search with facets, beside Datasette on the same stories with the same facets.

    python -m benchmarks.search a/disclosed/home [--peer-file stories.db]

Both are servers, asked in turn over a socket for 20 stories and the 20 commonest values of seven
facets. The words are drawn from titles, and are timed the first time and when asked again.
Datasette gets an immutable file, an optimised FTS5 index with Porter stemming, and no time limits,
so that it finishes its counts. Its table keeps no texts, since its facets would read them all, so
unlike Tidings it makes no snippets.
"""

import json
import random
import re
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from http.client import HTTPConnection
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlencode, urlsplit

import psutil
import typer

from benchmarks.harness import serving
from tidings.settings import load_settings
from tidings.store.database import Database
from tidings.store.export_paging import export_rows
from tidings.store.schema import open_database

# The least and most stories that a word has, and how many such words are asked for.
BANDS = (1, 9, 40), (10, 99, 40), (100, 999, 20), (1000, 9999, 6), (10_000, 10**9, 3)
WARM_UP = 150  # rare words that are asked for first, and not timed
PLAIN_FACETS = ("source", "medium", "language")
LIST_FACETS = ("person", "org", "place", "topic")


def write_peer_file(db: Database, path: Path) -> None:
    def rows(kind: Any) -> Any:
        pages = export_rows(db, kind, None, "members", "jsonl")
        return (json.loads(line) for page in pages for line in page.splitlines())

    topics = {
        row["id"]: sorted({" > ".join(p[: n + 1]) for p in row["topics"] for n in range(len(p))})
        for row in rows("dossiers")
    }
    plain = ("id", "title", "text", "published", *PLAIN_FACETS)

    def cells(story: dict[str, Any]) -> list[Any]:
        names = ([n["text"] for n in story["names"] if n["type"] == t] for t in LIST_FACETS[:3])
        return [*map(story.get, plain), *map(json.dumps, (*names, topics[story["dossier"]]))]

    columns = (*plain, *LIST_FACETS)
    with closing(sqlite3.connect(path)) as peer, peer:
        peer.execute(f"CREATE TABLE stories (id INTEGER PRIMARY KEY, {', '.join(columns[1:])})")
        insert = f"INSERT INTO stories VALUES ({', '.join('?' * len(columns))})"
        peer.executemany(insert, map(cells, rows("stories")))
        for column in PLAIN_FACETS:
            peer.execute(f"CREATE INDEX by_{column} ON stories ({column})")
        peer.executescript(
            """
            CREATE VIRTUAL TABLE stories_fts
                USING FTS5 (title, text, tokenize="porter", content="stories");
            INSERT INTO stories_fts (stories_fts) VALUES ('rebuild'), ('optimize');
            ALTER TABLE stories DROP COLUMN text;
            """
        )


def draw_words(path: Path) -> list[list[str]]:
    """Those to warm up with, and then those of each band."""
    bands = (1, 99, WARM_UP), *BANDS
    drawn: list[list[str]] = [[] for _ in bands]
    with closing(sqlite3.connect(path)) as peer:
        titles = [title for (title,) in peer.execute("SELECT title FROM stories")]
        words = re.findall(r"\b[a-z]{3,}\b", " ".join(titles).lower())
        for word in dict.fromkeys(random.Random(0).sample(words, min(len(words), 20_000))):
            if all(len(own) == band[2] for own, band in zip(drawn, bands, strict=True)):
                break
            counted = "SELECT count(*) FROM stories_fts(?)"
            (stories,) = peer.execute(counted, [f'"{word}"']).fetchone()
            for own, (least, most, wanted) in zip(drawn, bands, strict=True):
                if least <= stories <= most and len(own) < wanted:
                    own.append(word)
                    break
    return drawn


@contextmanager
def serving_datasette(path: Path) -> Iterator[str]:
    settings = {"sql_time_limit_ms": 600_000, "facet_time_limit_ms": 600_000, "suggest_facets": 0}
    command = [sys.executable, "-m", "datasette", "--immutable", path, "--port", "0"]
    command += [str(part) for each in settings.items() for part in ("--setting", *each)]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **quiet) as server:
        try:
            yield next(found[0] for line in server.stderr if (found := re.search(r"http\S+", line)))
        finally:
            server.terminate()


def compare(ours: str, theirs: str, drawn: list[list[str]]) -> None:
    # The plainest client, since its time counts for both. It asks for no compression.
    connect = cache(HTTPConnection)

    def ask(address: str, **parameters: object) -> tuple[float, Any]:
        parts = urlsplit(address)
        server, path = connect(parts.netloc), f"{parts.path}?{urlencode(parameters, doseq=True)}"
        start = time.perf_counter()
        server.request("GET", path)
        answer = server.getresponse()
        body, seconds = answer.read(), time.perf_counter() - start
        assert answer.status == 200, body
        if seconds > 1:
            connect.cache_clear()  # the other server may have closed its idle connection
        return 1000 * seconds, json.loads(body)

    def cpu_seconds() -> list[float]:
        servers = psutil.Process().children()
        servers.sort(key=lambda each: "datasette" in each.cmdline())
        return [sum(each.cpu_times()[:2]) for each in servers]

    def race(word: str) -> tuple[int, int, float, float]:
        our_time, our = ask(ours, q=word)
        facets = {"_facet": PLAIN_FACETS, "_facet_array": LIST_FACETS}
        their_time, their = ask(theirs, _search=word, _size=20, _facet_size=20, **facets)
        assert len(their["facet_results"]) == len(our["facets"])
        return our["total"], their["filtered_table_rows_count"], our_time, their_time

    ask(ours)  # it waits until the server has read its columns
    time.sleep(5)
    connect.cache_clear()
    for word in drawn[0]:
        race(word)
    print("Tidings / Datasette: median stories found, median ms, and mean CPU ms of the server")
    for words in filter(None, drawn[1:]):
        for turn in ("first", "again"):
            before = cpu_seconds()
            found, also, we, they = map(statistics.median, zip(*map(race, words), strict=True))
            spent = zip(before, cpu_seconds(), strict=True)
            our_cpu, their_cpu = (1000 * (end - start) / len(words) for start, end in spent)
            print(
                f"{len(words):3} words, {turn}  {found:7,.0f} / {also:<7,.0f}"
                f"  {we:6.1f} / {they:<7.1f} {they / we:5.1f} times"
                f"  {our_cpu:6.1f} / {their_cpu:<7.1f} {their_cpu / our_cpu:5.1f} times",
                flush=True,
            )


def main(
    home: Path,
    peer_file: Annotated[Path | None, typer.Option(help="Keep Datasette's database here.")] = None,
) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = peer_file or Path(folder, "peer.db")
        if not path.exists():
            write_peer_file(open_database(load_settings().model_copy(update={"home": home})), path)
        drawn = draw_words(path)
        with serving(home, "--public", "--no-worker") as ours, serving_datasette(path) as theirs:
            compare(f"{ours}/api/search", f"{theirs}/{path.stem}/stories.json", drawn)


if __name__ == "__main__":
    typer.run(main)
