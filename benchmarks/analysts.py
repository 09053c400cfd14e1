"""A newsroom's working day on a large archive: triage, watches, briefings, corrections and alerts.

python -m benchmarks.analysts a/disclosed/home

Run it on a copy: it leaves accounts, watches, notes, alerts and briefings behind. Every request
goes over a socket and follows a correction, so none finds its answer remembered. Where it says
"worker", that step is called directly, since its lane first rests for some seconds.
"""

import os
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from itertools import accumulate, cycle
from pathlib import Path
from tempfile import NamedTemporaryFile

import httpx2
import typer
from sqlalchemy import func, select

from benchmarks.harness import output, percentile, serving, signed_in
from tidings.model.alerts import Rule
from tidings.query.parser import parse
from tidings.store import notes
from tidings.store.accounts import add_account, find_account
from tidings.store.alerts.rules import add_alert, adopt_watches
from tidings.store.cards import load_brief_cards
from tidings.store.correcting.arrangement import arrange, read_arrangement
from tidings.store.correcting.history import history
from tidings.store.desks import save_desk
from tidings.store.search.hits import find
from tidings.store.subjects import Subject
from tidings.store.tables.derived import day_counts, dossier_cards, dossiers, names, storyline_cards
from tidings.store.tables.received import input_stories, sources, versions
from tidings.store.triage.mutes import add_mute
from tidings.store.triage.visits import current_visit, note_visit
from tidings.store.watches import add_watch
from tidings.worker.alerts.noticing import give_notices
from tidings.worker.context import Context, open_context
from tidings.worker.housekeeping import keep_house

ROUNDS = 5
ANALYSTS = 5  # each with 4 desks, 200 watches, 50 mutes, 200 notes and 20 saved searches
ITEMS = 12  # of a briefing
HUGE = 5000  # stories in one dossier, at most
DESKS = "topic:politics", "oil OR gas OR energy", 'place:"China" -topic:sport', "election"
PAGES = {
    "a page without news": "/account /healthz /desks /api/desks /api/mutes",
    "triage, a month unread": "/triage /api/triage /triage/arrived?through=1",
    "triage at a desk": "/triage?q=topic:politics /triage?q=oil+OR+gas /api/triage?q=election",
    "watches": "/watches /api/watches",
    "what is new in one watch": "/api/triage/dossier/{dossier} /api/triage/storyline/{storyline}",
    "the same, commonest name": "/api/triage/name/{name}",
    "notes": "/notes /notes?words=source /api/notes",
    "alerts and notices": "/alerts /api/alerts /notices /api/notices",
    "briefing": "/briefings /briefings/{draft} /briefings/{sent} /api/briefings/{draft}",
    "briefing editor": "/briefings/{draft}/edit /briefings/{draft}/edit?q=president",
    "briefing as HTML, Markdown": "/briefings/{draft}/export /briefings/{draft}/export?format=md",
    "briefing as DOCX": "/briefings/{draft}/export?format=docx",
    "admin": "/admin /admin/inputs/1 /admin/feeds /admin/jobs /admin/log /admin/welcome/ready",
    "admin: sources": "/admin/sources /admin/sources?q=times",
    "admin: ask to remove the archive": "/admin/inputs/1/remove",
}


class Day:
    def __init__(self, context: Context) -> None:
        self.context, self.db = context, context.database
        self.times: dict[str, list[float]] = defaultdict(list)
        self.run = f"{time.time():.0f}"
        with self.db.read() as c:

            def top(table, by, *where):
                return c.execute(select(table).where(*where).order_by(by.desc()).limit(300)).all()

            self.last = date.fromordinal(c.scalar(select(func.max(day_counts.c.day))))
            recent = dossier_cards.c.last_day > self.last.toordinal() - 30
            self.dossiers = [row.id for row in top(dossier_cards, dossier_cards.c.size, recent)]
            self.storylines = [row.id for row in top(storyline_cards, storyline_cards.c.size)]
            self.names = top(names, names.c.stories)
            self.source = c.scalar(select(sources.c.name).order_by(sources.c.id.desc()))

    def furnish(self) -> str:
        """Returns the name of an admin, who like the analysts has been away for a month."""
        with self.db.write() as c:
            for number in range(ANALYSTS):
                if not find_account(c, name := f"analyst {number}"):
                    self._furnish(c, add_account(c, name, "admin").id, number)
        adopt_watches(self.db)
        return name

    def _furnish(self, c, account: int, number: int) -> None:
        visit = current_visit(c, account, datetime.now(UTC))
        note_visit(c, account, replace(visit, first_day=self.last - timedelta(30)))
        cards = load_brief_cards(c, "members", "dossier", self.dossiers)
        lines = load_brief_cards(c, "members", "storyline", self.storylines[:30])
        for query in DESKS:
            save_desk(c, account, query, query, None)
        for card in cards[:150] + lines:
            add_watch(c, account, Subject(card.kind, card.id), card.headline)
        for name in self.names[:100:5]:
            add_watch(c, account, Subject("name", name.id), name.text)
        for card in cards[150:199]:
            add_mute(c, account, "dossier", str(card.id), card.headline)
        add_mute(c, account, "source", self.source, self.source)
        for card in cards[:200]:
            notes.add_note(c, account, card, f"Ask a second source about this: {card.headline}")
        shapes = cycle(('"{}"', 'name:"{}"', "{} topic:politics", 'person:"{}" OR strike'))
        for name in self.names[number:100:ANALYSTS]:
            add_alert(c, account, Rule(next(shapes).format(name.text)))

    @contextmanager
    def timing(self, label: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.times[label].append(1000 * (time.perf_counter() - start))

    def ask(self, label: str, path: str, data: object = None, json: object = None):
        self.correct("", self.dossiers[-1], "rename", headline=f"At {time.time()}")
        with self.timing(label):
            method = "GET" if data is None and json is None else "POST"
            answer = self.client.request(method, path, data=data, json=json)
        assert answer.status_code < 400, (path, answer.text)
        return answer

    def correct(self, label: str, dossier: int, action: str, **form: object) -> None:
        with self.timing(label):
            answer = self.client.post(
                f"/dossiers/{dossier}/correct", data={"action": action} | form
            )
        assert answer.status_code == 303, answer.text

    def start_briefings(self) -> dict[str, str]:
        """One that was sent, and the next week's draft that starts from it."""
        period = {"from": self.last - timedelta(13), "to": self.last - timedelta(7)}
        path = self.ask("", "/briefings", period).headers["location"].removesuffix("/edit")
        picks = [("storyline", each) for each in self.storylines[: ITEMS // 4]]
        for kind, each in (picks + [("dossier", each) for each in self.dossiers])[:ITEMS]:
            self.ask("small changes", f"{path}/items", {"action": "add", "kind": kind, "id": each})
        self.ask("", f"{path}/send", {})
        draft = self.ask("", f"{path}/next", {}).headers["location"]
        return {"sent": path.split("/")[2], "draft": draft.split("/")[2]}

    def read(self, **ids: object) -> None:
        ids |= {"dossier": self.dossiers[0], "storyline": self.storylines[0]}
        for label, paths in PAGES.items():
            for path in paths.format(name=self.names[0].id, **ids).split():
                self.client.get(path)  # the first one imports, and compiles the template
                for _ in range(ROUNDS):
                    self.ask(label, path)

    def mark(self) -> None:
        for dossier in self.dossiers[200 : 200 + ROUNDS]:
            for action in ("watch", "unwatch", "opened", "unread"):
                self.ask("small changes", f"/triage/dossier/{dossier}", {"do": action})
            note = {"kind": "dossier", "subject": dossier, "text": "Checked."}
            self.ask("small changes", "/api/notes", json=note)
            done = self.ask("mark a month as read", "/triage/read", {"since": 0, "through": 2**31})
            marking = httpx2.URL(done.headers["location"]).params["marked"]
            self.ask("small changes", "/triage/unread", {"marking": marking})

    def rearrange(self, label: str, dossier: int) -> None:
        with self.db.read() as c:
            stories = read_arrangement(c, [dossier]).members(dossier)
        some, other = stories[: min(100, len(stories) // 2)], self.dossiers[1]
        for action in ("merge", "split", "move"):
            self.ask(label, f"/dossiers/{dossier}/correct")
            self.correct(label, dossier, action, story=some, other=other)
            with self.db.read() as c:
                done = history(c, other if action == "merge" else dossier)[0].id
            self.ask(label, f"/corrections/{done}/undo", {})

    @contextmanager
    def huge_dossier(self) -> Iterator[tuple[int, int]]:
        """The biggest storyline as one dossier, and its size."""
        with self.db.write() as c:
            within = (
                dossiers.c.storyline_id == self.storylines[0],
                dossiers.c.id != self.dossiers[1],
            )
            rows = c.execute(select(dossiers).where(*within).order_by(dossiers.c.id)).all()
            sizes = accumulate(row.size for row in rows)
            ids = [row.id for row, size in zip(rows, sizes, strict=True) if size <= HUGE]
            apart = read_arrangement(c, ids)
            joined = deepcopy(apart)
            joined.dossier_of, joined.redirected = dict.fromkeys(apart.dossier_of, ids[0]), {}
            arrange(c, apart, joined)
        yield ids[0], len(apart.dossier_of)
        with self.db.write() as c:
            arrange(c, read_arrangement(c, ids), apart)

    def bring_news(self) -> list[int]:
        """100 stories from two new sources. Without a date they are news to the alerts."""
        with self.db.read() as c:
            texts = select(*versions.c["title", "text"]).order_by(versions.c.story_id.desc())
            rows = [
                {"id": number, "source": f"Run {self.run} {number % 2}", **row._asdict()}
                for number, row in enumerate(c.execute(texts.offset(1000).limit(100)))
            ]
        give_notices(self.context, datetime.now(UTC))
        ids = self.ask("", "/api/stories", json=rows).json()["ids"]
        with NamedTemporaryFile("w", suffix=".jsonl") as one:  # any ingest places all that waits
            print(f'{{"title": "Run {self.run}"}}', file=one, flush=True)
            output(self.db.home, "ingest", one.name)
        with self.db.read() as c:
            find(c, parse(DESKS[0]), "members")  # a running worker has its parser and its topics
        with self.timing("worker: notices for 100 stories"):
            give_notices(self.context, datetime.now(UTC))
        return ids

    def clear_away(self, story_ids: list[int]) -> None:
        for story in story_ids[:ROUNDS]:
            self.ask("delete a story, merge sources", f"/admin/stories/{story}/delete", {})
        with self.db.read() as c:
            both = c.scalars(
                select(sources.c.id).where(sources.c.name.startswith(f"Run {self.run}"))
            )
            merged = {"source": both.all()}
            posted = c.scalar(select(input_stories.c.input_id).filter_by(story_id=story_ids[-1]))
        self.ask("delete a story, merge sources", "/admin/sources/merge", merged)
        self.ask("small changes", f"/admin/inputs/{posted}/remove", {})
        with self.timing("worker: remove 95 stories"):
            keep_house(self.context)

    def report(self) -> None:
        print("median   worst  (ms)")
        for label, times in self.times.items():
            if label:
                print(f"{percentile(times, 0.5):6.0f}  {max(times):6.0f}  {label}")
        every = [
            t for label, ts in self.times.items() if label and "worker" not in label for t in ts
        ]
        print(f"{len(every)} requests, 95% under {percentile(every, 0.95):.0f} ms")


def main(home: Path) -> None:
    os.environ["TIDINGS_HOME"] = str(home)
    with open_context() as context, serving(home, "--no-worker") as address:
        day = Day(context)
        day.client = signed_in(home, address, day.furnish())
        time.sleep(10)  # the server warms up
        news = day.bring_news()
        day.read(**day.start_briefings())
        day.mark()
        day.rearrange("merge, split, move, undo", day.dossiers[0])
        with day.huge_dossier() as (dossier, size):
            day.rearrange(f"the same, {size:,} stories", dossier)
        day.clear_away(news)
        day.report()


if __name__ == "__main__":
    typer.run(main)
