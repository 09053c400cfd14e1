"""Start-up, every page and API route, and new stories on a running worker, over a real socket.

python -m benchmarks.pages a/disclosed/home [--news more-stories.jsonl] [--only /search]

With TIDINGS_DATABASE_URL it measures that PostgreSQL database. Run it on a copy: it adds an admin
with a desk, an alert and a briefing and, with --news, 300 stories.
"""

import json
import re
import statistics
import sys
import time
from datetime import date, timedelta
from pathlib import Path
from urllib.parse import quote

import httpx2
import typer
from fastapi.routing import iter_route_contexts
from sqlalchemy import func, select

from benchmarks.harness import output, percentile, read_stories, serving, signed_in
from tidings.model.alerts import Rule
from tidings.settings import load_settings
from tidings.store.accounts import find_account
from tidings.store.alerts.rules import add_alert
from tidings.store.credentials import issue
from tidings.store.database import Database
from tidings.store.desks import save_desk
from tidings.store.search.mirror import take_revision
from tidings.store.tables.bursts import bursts
from tidings.store.tables.derived import day_counts, dossier_cards, dossiers, names, storyline_cards
from tidings.store.tables.desks import desks
from tidings.store.tables.jobs import jobs
from tidings.store.tables.received import inputs, sources
from tidings.web.app import create_app

ROUNDS = 2
CHANGED = 100  # the latest dossiers, which each revision says have changed

# Every route is asked for as it stands. These need more, or are asked for in their hardest forms.
FORMS = {
    "/": "{ever} {ever}&by=storylines {ever}&sort=growth q=topic:politics q={name}&{ever}",
    "/api/overview": "{ever} {ever}&by=storylines&sort=recency",
    "/api/dossiers": "q=the&sort=oldest",
    "/bursts": "{ever} {ever}&q={name}",
    "/topics": "{ever}",
    "/search": """q=the q=the&view=stories q=oil q=zeppelin q=un* q="prime+minister"+-china q={name}
        q=person:john q=source:{source} q=keyword:oil q=author:smith q=url:example
        q=oil&compare=gas&compare=the&scale=share""",
    "/api/search": "q=said q=election q=cocoa q=trade+NEAR/5+deficit q=section:world",
    "/api/search/dossiers": "q=president",
    "/api/complete": "text=u text=unit",
}
REQUIRED = {
    "/api/export/{rows}": "dossier={dossier_id}",
    "/briefings/add/item": "kind=dossier&id={dossier_id}",
    "/briefings/add/quote": "story={story_id}&version=1",
    "/briefings/{briefing_id}/sentences": "kind=dossier&id={dossier_id}",
}
# An archive has none of these, and none of them grows with it.
NOT_TIMED = {
    "/static/{version}/{name:path}": "a file",
    "/setup": "an installation without an admin",
    "/password": "a forgotten password",
    "/admin/uploads/{key}": "an upload",
    "/admin/feeds/{input_id}": "a feed",
    "/notices/{notice_id}": "a notice",
    "/stories/{story_id}/recording": "a broadcast",
    "/stories/{story_id}/thumbnail": "a broadcast",
    "/stories/{story_id}/player": "a broadcast",
}


def worst_cases(db: Database) -> dict[str, object]:
    """The biggest dossier, storyline and burst, the commonest name, the first and last day."""
    with db.read() as connection:

        def top(column, by=None):
            ordered = select(column).order_by((column if by is None else by).desc())
            return connection.scalar(ordered.limit(1))

        days = connection.execute(select(func.min(day_counts.c.day), func.max(day_counts.c.day)))
        first, last = map(date.fromordinal, days.one())
        return {
            "dossier_id": top(dossier_cards.c.id, dossier_cards.c.size),
            "storyline_id": top(storyline_cards.c.id, storyline_cards.c.size),
            "burst_id": top(bursts.c.id, bursts.c.stories),
            "name_id": top(names.c.id, names.c.stories),
            "name": quote(f'name:"{top(names.c.text, names.c.stories)}"'),
            "kind": "name",
            "subject_id": top(names.c.id, names.c.stories),
            "source": quote(f'"{top(sources.c.name, -sources.c.id)}"'),
            "story_id": 1000,
            "input_id": top(inputs.c.id, -inputs.c.id),
            "job_id": top(jobs.c.id),
            "rows": "stories",
            "ever": f"from={first}&to={last}",
            "last": last,
        }


def furnish(client: httpx2.Client, db: Database, last: date, dossier: int) -> dict[str, object]:
    with db.write() as connection:
        account = find_account(connection, "benchmark").id
        name = f"Oil {time.time():.0f}"
        save_desk(connection, account, name, "oil", None)
        own = {
            "account_id": account,
            "desk_id": connection.scalar(select(func.max(desks.c.id))),
            "alert_id": add_alert(connection, account, Rule(name)).id,
            "secret": issue(connection, account, "feed"),
        }
    draft = client.post("/briefings", data={"from": last - timedelta(6), "to": last})
    briefing = re.search(r"\d+", draft.headers["location"])[0]
    client.post(
        f"/briefings/{briefing}/items", data={"action": "add", "kind": "dossier", "id": dossier}
    )
    return own | {"briefing_id": briefing}


def addresses(routes: list[str], cases: dict[str, object]) -> list[str]:
    if gone := {*FORMS, *REQUIRED, *NOT_TIMED} - set(routes):
        sys.exit(f"These are no routes: {', '.join(sorted(gone))}")
    asked = (
        f"{route}?{form}".rstrip("?")
        for route in routes
        if route not in NOT_TIMED
        for form in (REQUIRED.get(route, ""), *FORMS.get(route, "").split())
    )
    try:
        return [each.format(**cases) for each in asked]
    except KeyError as missing:
        sys.exit(f"A route takes {missing}, for which this benchmark has no value.")


def timed(action, *arguments) -> float:
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def time_pages(client: httpx2.Client, db: Database, paths: list[str]) -> None:
    with db.read() as connection:
        latest = select(dossiers.c.id).order_by(dossiers.c.id.desc()).limit(CHANGED)
        changed = connection.scalars(latest).all()

    def ask(path: str) -> float:
        start = time.perf_counter()
        answer = client.get(path)
        if answer.is_error:
            sys.exit(f"{path} answered {answer.status_code}: {answer.text[:200]}")
        return 1000 * (time.perf_counter() - start)

    every: dict[str, list[float]] = {"first": [], "revised": [], "again": []}
    print("In ms: the first time, straight after a revision, and once more\n first revised  again")
    for path in paths:
        times = {"first": [ask(path)], "revised": [], "again": []}
        for _ in range(ROUNDS):
            with db.write() as connection:
                take_revision(connection, changed)
            times["revised"].append(ask(path))
            times["again"].append(ask(path))
        for kind, each in times.items():
            every[kind] += each
        print(*(f"{statistics.median(each):6.0f} " for each in times.values()), path, flush=True)
    for kind, each in (every | {"all": [t for ts in every.values() for t in ts]}).items():
        median, most = percentile(each, 0.5), percentile(each, 0.95)
        print(f"{kind:>7}: median {median:.0f} ms, 95% under {most:.0f} ms, worst {max(each):.0f}")


def time_news(client: httpx2.Client, day: date, news: Path) -> None:
    def post_and_wait(rows: list[dict[str, str]]) -> None:
        client.post("/api/stories", content=json.dumps(rows)).raise_for_status()
        while client.get("/healthz").json()["pending"]:
            time.sleep(0.05)

    run = time.time()
    rows = [row | {"id": f"{run}-{row['id']}", "published": str(day)} for row in read_stories(news)]
    client.headers["Content-Type"] = "application/json"
    for start in range(0, 300, 100):
        print(f"100 new stories: {timed(post_and_wait, rows[start : start + 100]):.2f} s")
        time.sleep(3)


def main(home: Path, news: Path | None = None, only: str = "") -> None:
    """`--only` keeps the addresses that contain this text."""
    app = create_app(load_settings().model_copy(update={"home": home}))
    routes = sorted({r.path for r in iter_route_contexts(app.routes) if "GET" in r.methods})
    db = app.state.database
    cases = worst_cases(db)

    print(f"--help: {min(timed(output, home, '--help') for _ in range(3)):.2f} s")
    start = time.perf_counter()
    with serving(home, "--public", *([] if news else ["--no-worker"])) as address:
        for label, path in (("its first page", "/"), ("facets of the whole archive", "/search")):
            httpx2.get(address + path, trust_env=False, timeout=120).raise_for_status()
            print(f"serve to {label}: {time.perf_counter() - start:.2f} s")
        time.sleep(10)  # the server and the worker warm up
        client = signed_in(home, address)
        paths = addresses(routes, cases | furnish(client, db, cases["last"], cases["dossier_id"]))
        time_pages(client, db, [path for path in paths if only in path])
        if news:
            time_news(client, cases["last"], news)


if __name__ == "__main__":
    typer.run(main)
