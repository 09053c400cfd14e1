"""`kill -9` at random moments of an ingest or a rebuild.

python -m benchmarks.crashes stories.jsonl [--kills 50]

After every kill the data's invariants must hold, and a rebuild must still show the old dossiers.
After a few kills the command is left to end, and must give the dossiers of an undisturbed run.
"""

import os
import random
import signal
import subprocess
import tempfile
from collections import defaultdict
from contextlib import closing
from itertools import count
from pathlib import Path

import typer
from sqlalchemy import select

from benchmarks.harness import launch, measure
from tidings.model.jobs import UNFINISHED
from tidings.settings import Settings
from tidings.store.invariants import broken_invariants
from tidings.store.jobs import jobs_in
from tidings.store.schema import open_database
from tidings.store.tables.derived import placements
from tidings.store.tables.received import stories as stories_table

KILLS_IN_A_ROW = 8
_QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def checked_dossiers(home: Path, finished: bool = False) -> dict[int, frozenset[str]]:
    members = defaultdict(list)
    query = select(placements.c.dossier_id, stories_table.c.external_id)
    with closing(open_database(Settings(home=home))) as db, db.read() as connection:
        assert broken_invariants(connection) == {}, broken_invariants(connection)
        assert not (finished and jobs_in(connection, UNFINISHED)), "a job did not finish"
        joined = query.where(stories_table.c.id == placements.c.story_id)
        for dossier, story in connection.execute(joined):
            members[dossier].append(story)
    keys = [story for group in members.values() for story in group]
    assert len(keys) == len(set(keys)), "a story is there twice"
    return {dossier: frozenset(group) for dossier, group in members.items()}


def killed_after(seconds: float | None, home: Path, *arguments: object) -> bool:
    process = launch(home, *arguments, start_new_session=True, **_QUIET)
    try:
        process.wait(seconds)
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        return True
    assert process.returncode <= 1, f"it exited with {process.returncode}"
    return False


def main(stories: Path, kills: int = 50, seed: int = 0) -> None:
    chance = random.Random(seed)
    done = {"ingest": 0, "rebuild": 0}
    with tempfile.TemporaryDirectory() as scratch:
        seconds = measure(Path(scratch, "whole"), "ingest", stories).seconds
        expected = set(checked_dossiers(Path(scratch, "whole")).values())
        for number in count():
            if sum(done.values()) >= kills:
                break
            home, before = Path(scratch, str(number)), None
            for arguments in (("ingest", stories), ("rebuild",)):
                moments = [chance.uniform(0.3, seconds) for _ in range(KILLS_IN_A_ROW)]
                for moment in (*sorted(moments), None):
                    if not killed_after(moment, home, *arguments):
                        break
                    done[arguments[0]] += 1
                    now = checked_dossiers(home)
                    assert before in (None, now), "a rebuild showed half of its work"
                before = checked_dossiers(home, finished=True)
                assert set(before.values()) == expected, "the dossiers differ"
            print(f"kills so far: {done}", flush=True)
    print("Every check held.")


if __name__ == "__main__":
    typer.run(main)
