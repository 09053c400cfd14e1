"""More shapes of news than the labelled sets have: short, sparse, with boilerplate, in tables."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from tidings.model.profile import CAPITALISED
from training.corpora import Row, read_set
from training.event_sets import EventSet, event_set

_TEASER = 260  # characters, as in a feed
_ISSUES = 4  # a title that returns on so many days heads a series
_TICKER = re.compile(r"<([A-Z.]+)>")


def variants(name: str, rows: list[Row]) -> Iterator[EventSet]:
    chance = random.Random(name)

    def variant(kind: str, share: float, change: Callable[[Row], Row] = dict) -> EventSet:
        kept = [change(row) for row in rows if chance.random() < share]
        return event_set(f"{name}/{kind}", kept)

    yield variant("half", 0.5, _other_titling)
    yield _in_unknown_language(variant("third", 0.3), cased=True)
    yield _in_unknown_language(variant("caseless", 0.25, _teaser), cased=False)
    if any(row.get("text") for row in rows):
        footers = _footers(rows, chance)
        yield variant("titles", 0.7, _title)

        def of_any_length(row: Row) -> Row:
            return chance.choice([_title, _teaser, _teaser, dict])(row)

        def signed_off(row: Row) -> Row:
            return _with_footer(chance.choice([_teaser, dict])(row), footers)

        yield variant("mixed", 0.7, of_any_length)
        yield variant("boilerplate", 0.4, signed_off)
        yield event_set(f"{name}/snippets", _snippets(rows, chance))
        one_day = [row | {"published": rows[0]["published"]} for row in _of_big_events(rows, 700)]
        yield event_set(f"{name}/one-day", one_day)
        yield event_set(f"{name}/flood", _flood(rows, chance))
    yield from first_runs(name, rows, 24)


def first_runs(name: str, rows: list[Row], count: int) -> Iterator[EventSet]:
    """A few stories in an empty installation: in English or not, from one outlet or from many."""
    chance = random.Random(name)
    rows = sorted(rows, key=lambda row: row["published"])
    for number in range(count):
        start, size = chance.randrange(len(rows) - 80), chance.choice([4, 8, 12, 20, 40, 80])
        few = rows[start : start + size]
        if number % 2:
            few = [_teaser(row) for row in few]
        if number % 4 == 1:
            footers = {"": chance.choice(rows)["text"][-_TEASER:]}
            few = [_with_footer(row | {"source": ""}, footers) for row in few]
        first_run = event_set(f"{name}/first-run", few)
        yield (
            _in_unknown_language(first_run, cased=number % 2 == 0) if number % 3 == 0 else first_run
        )


def templates(data: Path) -> list[EventSet]:
    """Reuters' routine: the same words each time, about another company or another day."""
    rows = read_set(data, "archive/reuters1987")
    earnings = [row for row in rows if "earn" in (row.get("subjects") or "")][:900]
    by_company = [
        row | {"event": ticker[1], "title": _TICKER.sub("", row["title"])}
        for row in earnings
        if (ticker := _TICKER.search(row["title"]))
    ]
    series = defaultdict(list)
    for row in rows:
        series[re.sub(r"[\d.,/-]+", "", row["title"])].append(row)
    by_day = [
        row | {"event": " ".join([row["published"][:10], *title.split()[:1]])}
        for title, issues in series.items()
        if title and len({row["published"][:10] for row in issues}) >= _ISSUES
        for row in issues
    ]
    return [
        each
        for kind, labelled in (("earnings", by_company), ("dailies", by_day))
        for each in (event_set(f"reuters/{kind}", labelled), *first_runs("reuters", labelled, 12))
    ]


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


def _flood(rows: list[Row], chance: random.Random) -> list[Row]:
    """News that every outlet carries: two events retold hundreds of times, amid the usual."""
    start = chance.randrange(len(rows) - 200)
    usual = sorted(rows, key=lambda row: row["published"])[start : start + 200]
    retold = []
    for event in chance.sample(sorted({row["event"] for row in usual if row["event"]}), 2):
        reports = [row for row in usual if row["event"] == event]
        share, length = chance.uniform(0.5, 0.9), chance.choice([40, 150, 300])
        for source in range(chance.choice([120, 400])):
            row = chance.choice(reports)
            words = [word for word in row["text"].split()[:length] if chance.random() < share]
            retold.append(row | {"text": " ".join(words), "source": str(source)})
    return usual + retold


def _footers(rows: list[Row], chance: random.Random) -> dict[str, str]:
    """For each source, a passage that has nothing to do with most of its stories."""
    sources = sorted({row.get("source") or "" for row in rows})
    words = [word for row in chance.sample(rows, 200) for word in row["text"].split()]
    return {source: " ".join(chance.sample(words, chance.randint(20, 90))) for source in sources}


def _with_footer(row: Row, footers: dict[str, str]) -> Row:
    return row | {"text": f"{row['text']}\n\n{footers[row.get('source') or '']}"}


def _in_unknown_language(stories: EventSet, cased: bool) -> EventSet:
    """Only English has a background; the others must do without, and some without capitals."""
    for member in stories.members:
        member.analysis.language = "und"
        if not cased:
            profile = member.analysis.profile
            profile.marks = bytes(mark & ~CAPITALISED for mark in profile.marks)
    return stories
