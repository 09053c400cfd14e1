"""Search with facets, beside Datasette on the same stories with the same facets.

    TIDINGS_HOME=a/disclosed/archive python benchmarks/search.py [--peer-file stories.db]

Both answer in this process, without a socket, with 20 stories and the 20 commonest values of each
facet. Datasette gets FTS5 with Porter stemming and no time limits, so that it finishes its counts.
Its table keeps no texts, since its facets would read them all, so it shows no snippets either.
"""

import json
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from fastapi.testclient import TestClient

from tidings.settings import load_settings
from tidings.store.database import Database
from tidings.store.export_paging import export_rows
from tidings.store.search.mirror import load_mirrors
from tidings.web.app import create_app

WORDS = ("the", "said", "president", "oil", "election", "earthquake", "cocoa", "zeppelin")
OTHER_QUERIES = (
    *("", "oil price", '"prime minister"', "negotiat*", "iraq OR iran", "oil -opec"),
    *("said source:reuters", "place:china", "topic:politics", "trade NEAR/5 deficit"),
)
PATIENCE_MS = 2000  # a request this slow is not repeated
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


def datasette_client(path: Path) -> TestClient:
    from datasette.app import Datasette

    patient = {"sql_time_limit_ms": 600_000, "facet_time_limit_ms": 600_000}
    peer = Datasette([str(path)], settings={**patient, "suggest_facets": False})
    return TestClient(peer.app())


def milliseconds(ask: Callable[[], Any], repeats: int, clock: Callable[[], float]) -> float:
    times: list[float] = []
    while len(times) < repeats and sum(times) < PATIENCE_MS:
        began = clock()
        ask().raise_for_status()
        times.append(1000 * (clock() - began))
    return statistics.median(times)


def with_every_facet(ask: Callable[[], Any]) -> Any:
    answer = ask()
    assert len(answer.json()["facet_results"]) == len(PLAIN_FACETS + LIST_FACETS)
    return answer


def main(
    peer_file: Annotated[Path | None, typer.Option(help="Keep Datasette's database here.")] = None,
    peer: Annotated[bool, typer.Option(help="Measure Datasette too.")] = True,
    cpu: Annotated[bool, typer.Option(help="CPU time, for a busy machine.")] = False,
    repeats: int = 5,
) -> None:
    app = create_app(load_settings().model_copy(update={"public": True}))
    timed = partial(
        milliseconds, repeats=repeats, clock=time.process_time if cpu else time.perf_counter
    )
    loading = time.process_time()
    load_mirrors(app.state.database)
    print(f"Columns read into memory in {time.process_time() - loading:.1f} CPU seconds")
    print(f"{'query':24}{'stories':>9}{'page ms':>9}{'API ms':>9}{'Datasette':>11}{'ratio':>7}")

    with tempfile.TemporaryDirectory() as folder, TestClient(app, "http://localhost") as tidings:
        path = peer_file or Path(folder, "peer.db")
        if peer and not path.exists():
            write_peer_file(app.state.database, path)
        datasette = datasette_client(path) if peer else None
        for query in (*WORDS, *OTHER_QUERIES):
            page, api = (
                partial(tidings.get, route, params={"q": query})
                for route in ("/search", "/api/search")
            )
            total, ours = api().json()["total"], timed(api)
            line = f"{query or '(none)':24}{total:9,}{timed(page):9.0f}{ours:9.0f}"
            if datasette and query in WORDS:
                wanted = {"_search": query, "_size": 20, "_facet_size": 20}
                facets = {"_facet": PLAIN_FACETS, "_facet_array": LIST_FACETS}
                ask = partial(datasette.get, f"/{path.stem}/stories.json", params=wanted | facets)
                theirs = timed(partial(with_every_facet, ask))
                line += f"{theirs:11.0f}{theirs / ours:7.1f}"
            print(line, flush=True)


if __name__ == "__main__":
    typer.run(main)
