"""Stories labelled by event, analysed and ready to be fed to clustering."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import Literal

from tidings.model.placement import Member
from training.corpora import Row, analyses_of, read_set

Pace = int | Literal["day"]
ONE_FILE = 3000  # more than a labelled set has, so each goes in as one file would


@dataclass
class EventSet:
    name: str
    origin: str  # the set of which this is a variant
    rows: list[Row]
    members: list[Member]  # the story with id n is rows[n - 1]

    def label(self, story: int, field: str = "event") -> str | None:
        label: str | None = self.rows[story - 1][field]
        return label

    def batches(self, pace: Pace = ONE_FILE) -> Iterator[list[Member]]:
        if pace == "day":
            yield from (list(day) for _, day in groupby(self.members, lambda each: each.day))
        else:
            yield from (self.members[at : at + pace] for at in range(0, len(self.members), pace))


def labelled_rows(data: Path) -> dict[str, list[Row]]:
    names = sorted(path.name.split(".")[0] for path in (data / "events").glob("*.jsonl.gz"))
    return {name: read_set(data, f"events/{name}") for name in names}


def event_set(name: str, rows: list[Row]) -> EventSet:
    rows = sorted(rows, key=lambda row: row["published"])
    sources: dict[str, int] = {}
    members = []
    for story, (row, analysis) in enumerate(zip(rows, analyses_of(rows), strict=True), start=1):
        published = datetime.fromisoformat(row["published"]).replace(tzinfo=UTC)
        source = sources.setdefault(row.get("source") or "", len(sources))
        members.append(
            Member(story, published.toordinal(), published.timestamp(), source, analysis)
        )
    return EventSet(name, name.partition("/")[0], rows, members)
