"""The CPU time of clustering alone: `python -m benchmarks.clustering_speed STORIES.jsonl`.

The file holds 20,000 stories or so, in order of publication.
"""

import gc
import json
import random
import sys
import time
from collections import Counter
from pathlib import Path

from msgspec.structs import replace

from tidings.worker.lookahead import BATCH_STORIES
from training.event_sets import event_set
from training.replay import Replay

BIG_EVENT = 5000


def run(name, replay, members):
    placing = linking = 0
    for at in range(0, len(members), BATCH_STORIES):
        started = time.process_time()
        changed = replay.add(members[at : at + BATCH_STORIES])
        placed = time.process_time()
        replay.link(changed)
        placing, linking = placing + placed - started, linking + time.process_time() - placed
    largest = max(Counter(each.dossier for each in replay.placements.values()).values())
    print(
        f"{name}: {len(members)} stories, dossiers {placing:.2f} s, storylines {linking:.2f} s, "
        f"{1000 * (placing + linking) / len(members):.2f} ms a story, largest dossier {largest}",
        flush=True,
    )


def retellings(row):
    """One event in thousands of versions, each with three quarters of the original's words."""
    chance, words = random.Random(0), row["text"].split()[:150]
    for source in range(BIG_EVENT):
        text = " ".join(word for word in words if chance.random() < 0.75)
        yield row | {"text": text, "source": str(source % 200)}


def main(path):
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    members = event_set("archive", rows).members
    longest = max(rows[:100], key=lambda row: len(row["text"]))
    big_event = event_set("big event", list(retellings(longest))).members
    gc.freeze()
    replay = Replay()
    run("in order", replay, members[:-100])
    run("a few more", replay, members[-100:])
    run("all on one day", Replay(), [replace(each, day=members[0].day) for each in members])
    run("one event", Replay(), big_event)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
