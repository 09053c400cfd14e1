"""More shapes of news than the labelled sets have: short, sparse, with boilerplate, in tables."""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from training.corpora import Row, read_set
from training.event_sets import EventSet, event_set

_TEASER = 260  # characters, as in a feed
_TICKER = re.compile(r"<([A-Z.]+)>")


def variants(name: str, rows: list[Row]) -> Iterator[EventSet]:
    chance = random.Random(name)

    def variant(kind: str, share: float, change: Callable[[Row], Row] = dict) -> EventSet:
        kept = [change(row) for row in rows if chance.random() < share]
        return event_set(f"{name}/{kind}", kept)

    yield variant("half", 0.5, _other_titling)
    yield _in_unknown_language(variant("third", 0.3))
    if any(row.get("text") for row in rows):
        footers = _footers(rows, chance)
        yield variant("titles", 0.7, _title)
        yield variant(
            "mixed", 0.7, lambda row: chance.choice([_title, _teaser, _teaser, dict])(row)
        )
        yield variant(
            "boilerplate",
            0.4,
            lambda row: _with_footer(chance.choice([_teaser, dict])(row), footers),
        )
        yield event_set(
            f"{name}/snippets",
            _snippets(rows, chance),
        )
        yield event_set(
            f"{name}/one-day",
            [row | {"published": rows[0]["published"]} for row in _of_big_events(rows, 700)],
        )
    for number in range(12):
        start, size = chance.randrange(len(rows) - 80), chance.choice([4, 8, 20, 40, 80])
        first_run = event_set(f"{name}/first-run", rows[start : start + size])
        yield _in_unknown_language(first_run) if number % 3 == 0 else first_run


def templates(data: Path) -> EventSet:
    """Reuters' tables of earnings and dividends: the same words, and another company each time."""
    rows = [
        row
        for row in read_set(data, "archive/reuters1987")
        if "earn" in (row.get("subjects") or "")
    ]
    tagged = ((row, _TICKER.search(row["title"])) for row in rows[:900])
    labelled = [
        row | {"event": ticker[1], "title": _TICKER.sub("", row["title"])}
        for row, ticker in tagged
        if ticker
    ]
    return event_set("reuters/templates", labelled)


def _title(row: Row) -> Row:
    return row | {"title": row.get("title") or row["text"].split("\n")[0][:120], "text": ""}


def _other_titling(row: Row) -> Row:
    """Whether a set has titles should teach nothing."""
    if not row.get("text"):
        return row | {"title": "", "text": row["title"]}
    if row.get("title"):
        return row | {"title": ""}
    title, _, text = row["text"].partition("\n")
    return row | {"title": title, "text": text} if len(title) < _TEASER else row


def _teaser(row: Row) -> Row:
    return row | {"text": row["text"][:_TEASER].rpartition(" ")[0]}


def _of_big_events(rows: list[Row], count: int) -> list[Row]:
    sizes = Counter(row["event"] for row in rows if row["event"])
    kept = [row for row in rows if sizes[row["event"]] > 2]
    return sorted(kept, key=lambda row: (-sizes[row["event"]], row["event"]))[:count]


def _snippets(rows: list[Row], chance: random.Random) -> list[Row]:
    """As an aggregator sees news: big events, each told in dozens of one-line variations."""
    snippets = []
    days = sorted({row["published"] for row in rows})
    for row in _of_big_events(rows, 130):
        day = days[random.Random(row["event"]).randrange(min(2, len(days)))]
        title, opening = _title(row)["title"].split(), row["text"].split()[:22]
        for words in [title] * 3 + [opening] * 3:
            kept = [word for word in words if chance.random() < min(0.8, 10 / len(words))]
            source = str(chance.randrange(300))
            snippets.append(
                row | {"title": " ".join(kept), "text": "", "published": day, "source": source}
            )
    return snippets


def _footers(rows: list[Row], chance: random.Random) -> dict[str, str]:
    """For each source, a passage that has nothing to do with most of its stories."""
    sources = sorted({row.get("source") or "" for row in rows})
    words = [word for row in chance.sample(rows, 200) for word in row["text"].split()]
    return {source: " ".join(chance.sample(words, chance.randint(20, 90))) for source in sources}


def _with_footer(row: Row, footers: dict[str, str]) -> Row:
    return row | {"text": f"{row['text']}\n\n{footers[row.get('source') or '']}"}


def _in_unknown_language(stories: EventSet) -> EventSet:
    """Only English has a background; the others must do without."""
    for member in stories.members:
        member.analysis.language = "und"
    return stories
