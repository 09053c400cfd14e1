"""Whatever happens to an installation, in whatever order, nothing is lost and nothing leaks."""

import shutil
from contextlib import closing, suppress
from datetime import date, timedelta

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from msgspec.structs import replace
from sqlalchemy import select

from tests import news
from tests.support import POOL, settings_of, work
from tidings.model.errors import InputError
from tidings.settings import Settings
from tidings.store import rebuilding
from tidings.store.browsing.dossier import find_card
from tidings.store.cards import load_brief_cards
from tidings.store.correcting.actions import Corrector
from tidings.store.correcting.history import undo
from tidings.store.generation import NEXT, generations
from tidings.store.housekeeping.stories import delete_stories, redate_story
from tidings.store.inputs import add_input
from tidings.store.invariants import broken_invariants
from tidings.store.jobs import jobs_in, queue_job, update_job
from tidings.store.privacy import set_input_privacy
from tidings.store.receiving import receive
from tidings.store.schema import open_database
from tidings.store.search.mirrored import LABELS, MENTIONS, PLACEMENTS, STORYLINES
from tidings.store.search.rows import Rows
from tidings.store.tables.derived import dossiers, placements
from tidings.store.tables.received import stories
from tidings.worker.disclosure import Disclosure

SEQUELS = [
    news.story(
        "inquiry-1", 20, "Harbour Wire", "Inquiry opens into Fjordline Shipping",
        "Norway opened a public inquiry on Wednesday into the safety record of Fjordline "
        "Shipping, owner of the ferry Nordlys. Captain Ingrid Halvorsen will testify in Bergen.",
    ),
    news.story(
        "lawsuit-1", 29, "Daily Ledger", "Nordlys passengers sue Fjordline Shipping",
        "Passengers of the Nordlys are suing Fjordline Shipping for damages, their lawyer said "
        "in Bergen. The court will hear Ingrid Halvorsen and the Norwegian Coast Guard in June.",
    ),
]  # fmt: skip
STORIES = [*news.FERRY, *SEQUELS, *news.RATES, *news.DIKE, *news.LONE[:2]]
INPUTS = ["wire", "desk", "mail"]  # the format of the last makes its stories private

some_stories = st.lists(st.sampled_from(STORIES), min_size=1, max_size=6, unique_by=id)
picks = st.integers(0, 99)


def pick(choices, number):
    return sorted(choices)[number % len(choices)]


class Installation(RuleBasedStateMachine):
    """Keeps its own account of what must be true, and compares the store with it."""

    def __init__(self, db):
        super().__init__()
        self.db = db
        self.ids = {}  # by external id
        self.deleted = set()
        self.brought = {name: set() for name in INPUTS}
        self.is_private = {"wire": False, "desk": False, "mail": True}
        self.links = set()
        self.promises = {}  # by correction: the place of some stories, a headline, a storyline
        self.corrections = 0
        self.placed, self.lines = {}, {}

    def teardown(self):
        with closing(self.db):
            work(self.db)
            self.all_is_well()
            assert self.placed.keys() == set(self.ids.values()) - self.deleted

    @initialize(first=st.permutations(STORIES))
    def begin(self, first):
        self.arrive(first[:10], "wire")
        work(self.db)

    @rule(batch=some_stories, name=st.sampled_from(INPUTS))
    def arrive(self, batch, name):
        """New stories, or known ones again."""
        batch = [replace(story, private=name == "mail") for story in batch]
        with self.db.write() as c:
            receipt = receive(c, add_input(c, "api", name, name), batch)
        for story, story_id in zip(batch, receipt.story_ids, strict=True):
            known = self.ids.setdefault(story.external_id, story_id)
            assert story_id == (0 if known in self.deleted else known)
            self.brought[name].add(known)

    @rule(story=st.sampled_from(STORIES), other=st.sampled_from(STORIES))
    def edit(self, story, other):
        if self.ids.get(story.external_id, 0) not in {0, *self.deleted}:
            self.arrive([replace(story, text=f"{story.text} {other.text}")], "desk")

    @rule()
    def let_the_worker_finish(self):
        work(self.db)

    @rule()
    def rebuild_halfway(self):
        """Until the worker finishes, all else happens during a rebuild."""
        with self.db.write() as c:
            if not jobs_in(c, ["running"]):
                update_job(c, queue_job(c, "rebuild", "Rebuild"), state="running", total=1)
                rebuilding.begin_generation(c)
            assert NEXT in generations(c)
        Disclosure(settings_of(self.db), POOL, NEXT).step(self.db)

    @rule(name=st.sampled_from(INPUTS), private=st.booleans())
    def set_privacy(self, name, private):
        with self.db.write() as c:
            set_input_privacy(c, add_input(c, "api", name, name), private)
        self.is_private[name] = private

    @precondition(lambda self: self.placed)
    @rule(number=picks)
    def delete(self, number):
        story_id = pick(self.placed, number)
        with self.db.write() as c:
            ending = {link for link in self.links if self.stories_of(c, link) == {story_id}}
            delete_stories(c, [story_id], for_good=True)
        self.links -= ending
        self.deleted.add(story_id)

    @precondition(lambda self: self.placed)
    @rule(number=picks, days=st.sampled_from([0, 3, 25, 400]))
    def redate(self, number, days):
        with self.db.write() as c:
            redate_story(c, pick(self.placed, number), date(2024, 3, 4) + timedelta(days), None)

    @precondition(lambda self: self.placed)
    @rule(action=st.sampled_from(["merge_into", "move", "split", "take_out"]), one=picks, to=picks)
    def regroup(self, action, one, to):
        story_id, other = pick(self.placed, one), pick(self.lines, to)
        arguments = {"merge_into": [other], "move": [[story_id], other]}.get(action, [[story_id]])
        self.correct(
            self.placed[story_id], other if other in arguments else None, action, arguments
        )

    @precondition(lambda self: self.placed)
    @rule(
        action=st.sampled_from(["rename", "join_storyline_of", "leave_storyline"]),
        one=picks,
        to=picks,
    )
    def describe(self, action, one, to):
        other = pick(self.lines, to) if action == "join_storyline_of" else None
        arguments = {"rename": [f"Name {to}"], "join_storyline_of": [other]}.get(action, [])
        self.correct(pick(self.lines, one), other, action, arguments)

    def correct(self, dossier_id, other, action, arguments):
        concerned = [s for s, d in self.placed.items() if d in (dossier_id, other)]
        with suppress(InputError):  # the same dossier twice, or nothing would be left
            with self.db.write() as c:
                getattr(Corrector(c, None, dossier_id), action)(*arguments)
            self.look()
            self.corrections += 1
            promise = {("story", story): self.placed[story] for story in concerned}
            if action == "rename":
                promise["headline", dossier_id] = arguments[0]
            if "storyline" in action:
                promise |= {("storyline", d): self.lines[d] for d in {dossier_id, other} - {None}}
            self.promises[self.corrections] = promise

    @precondition(lambda self: self.promises)
    @rule(number=picks)
    def undo(self, number):
        correction = pick(self.promises, -1 - number % 2)
        with suppress(InputError):  # a later one builds on it, or its stories are gone
            with self.db.write() as c:
                undo(c, None, correction)
            del self.promises[correction]

    @invariant()
    def all_is_well(self):
        self.look()
        with self.db.read() as c:
            assert broken_invariants(c) == {}
            for kind, group_id in self.links:
                assert find_card(c, "members", kind, group_id).size
            self.corrections_hold(c)
            self.nothing_private_shows(c)
            self.memory_agrees(c)

    def look(self):
        with self.db.read() as c:
            self.placed = dict(c.execute(select(placements.c["story_id", "dossier_id"])).all())
            self.lines = dict(c.execute(select(dossiers.c["id", "storyline_id"])).all())
        self.links |= {("dossier", each) for each in self.lines}
        self.links |= {("storyline", line) for line in self.lines.values() if line}

    def stories_of(self, c, link):
        card = find_card(c, "members", *link)
        return self.members(card.kind, card.id)

    def members(self, kind, group_id):
        group = (lambda d: d) if kind == "dossier" else self.lines.get
        return {story for story, dossier in self.placed.items() if group(dossier) == group_id}

    def corrections_hold(self, c):
        latest = {}
        for promise in self.promises.values():
            latest |= promise
        for (what, subject), promised in latest.items():
            if what == "story":
                assert subject in self.deleted or self.placed[subject] == promised
            elif subject in self.lines:
                card = find_card(c, "members", "dossier", subject)
                assert getattr(card, what) == promised

    def memory_agrees(self, c):
        for mirror in (PLACEMENTS, STORYLINES, MENTIONS, *LABELS.values()):
            kept, stored = (
                sorted(zip(*(column.tolist() for column in rows), strict=True))
                for rows in (mirror.everything(c), Rows(mirror._read(c)))
            )
            if mirror is MENTIONS:  # those of stories that are gone may linger
                kept = [row for row in kept if row[0] in self.placed]
            assert kept == stored

    def nothing_private_shows(self, c):
        private = {s for name in INPUTS if self.is_private[name] for s in self.brought[name]}
        public = set(self.ids.values()) - private - self.deleted
        assert set(c.scalars(select(stories.c.id).where(~stories.c.private))) == public
        for kind, group_id in self.links:
            shown = load_brief_cards(c, "visitors", kind, [group_id])
            size = len(self.members(kind, group_id) & public)
            assert [card.size for card in shown] == ([size] if size else [])
            for card in shown:
                assert {q.story for q in (card.headline_source, *card.summary) if q} <= public


def test_any_history_keeps_stories_links_corrections_and_secrets(tmp_path):
    open_database(Settings(home=tmp_path / "empty")).close()

    def installation():
        shutil.rmtree(tmp_path / "home", ignore_errors=True)
        shutil.copytree(tmp_path / "empty", tmp_path / "home")
        return Installation(open_database(Settings(home=tmp_path / "home")))

    quick = settings(
        max_examples=12, stateful_step_count=25, suppress_health_check=list(HealthCheck)
    )
    run_state_machine_as_test(installation, settings=quick)
