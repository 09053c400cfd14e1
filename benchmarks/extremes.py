"""`tidings ingest` and `rebuild` on awkward shapes of news, each at two sizes.

python -m benchmarks.extremes stories.jsonl [SHAPE...]

The shapes are made from the file's stories. TIDINGS_DATABASE_URL is not used.
"""

import json
import os
import random
import tempfile
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.harness import measure, read_stories

Row = dict[str, str]
_DAY = "2010-06-01"


def one_day(rows: list[Row], size: int) -> Iterator[Row]:
    return (row | {"published": _DAY} for row in rows[:size])


def one_dossier(rows: list[Row], size: int) -> Iterator[Row]:
    """Retellings of one long story, each with a sentence of its own."""
    chance = random.Random(size)
    told = max(rows[:2000], key=lambda row: len(row["text"]) * bool(row["title"]))
    lead, *rest = told["text"].split(". ")
    for row in rows[:size]:
        kept = chance.sample(rest, min(len(rest), 5))
        text = ". ".join([lead, *kept, row["text"].split(". ")[0]])
        yield row | {"title": told["title"], "text": text, "published": _DAY}


def one_story(rows: list[Row], size: int) -> Iterator[Row]:
    text = "\n\n".join(row["text"] for row in islice(cycle(rows), size // 100))
    yield {"title": "A long read", "text": text[:size], "published": _DAY}


SHAPES: dict[str, tuple[Callable[[list[Row], int], Iterator[Row]], tuple[int, int]]] = {
    "day": (one_day, (5_000, 20_000)),
    "dossier": (one_dossier, (1_250, 5_000)),
    "story": (one_story, (500_000, 2_000_000)),
}


def main(
    stories: Path,
    shapes: Annotated[list[str] | None, typer.Argument(help=", ".join(SHAPES))] = None,
    rebuild: Annotated[bool, typer.Option(help="Time a rebuild of each too.")] = False,
) -> None:
    os.environ.pop("TIDINGS_DATABASE_URL", None)
    rows = read_stories(stories)
    for name in shapes or SHAPES:
        make, sizes = SHAPES[name]
        for size in sizes:
            with tempfile.TemporaryDirectory() as scratch:
                home, file = Path(scratch, "home"), Path(scratch, "stories.jsonl")
                file.write_text("".join(f"{json.dumps(row)}\n" for row in make(rows, size)))
                print(f"one {name} of {size:,}: {measure(home, 'ingest', file)}", flush=True)
                if rebuild:
                    print(f"  rebuilt: {measure(home, 'rebuild')}", flush=True)


if __name__ == "__main__":
    typer.run(main)
