"""The lines that a briefing has in every format. They rest on the edition alone."""

from datetime import datetime
from zoneinfo import ZoneInfo

from tidings.model.briefings import Change, Edition, Item, Passage, Reference
from tidings.web.addresses import with_query
from tidings.web.dates import day, day_and_time, days, time_code
from tidings.web.formatting import counted, number

PRIVATE = "This briefing quotes private stories, marked under Sources. Mind who receives it."


def kicker(edition: Edition) -> str:
    period = days(edition.period.first, edition.period.last)
    return f"{'Draft briefing' if edition.is_draft else 'Briefing'} · {period}"


def byline(edition: Edition) -> str:
    return f"By {edition.author} · As of {_moment(edition, edition.as_of)} ({edition.time_zone})"


def paragraphs(lead: str) -> list[str]:
    return [line.strip() for line in lead.splitlines() if line.strip()]


def since(edition: Edition) -> str:
    if edition.previous is None:
        return ""
    changes = [item.change for item in edition.items if item.change]
    added = sum(change.is_new for change in changes)
    stories = sum(change.stories for change in changes)
    news = counted(stories, "new story") if stories else "no new stories"
    if added:
        news = f"{counted(added, 'new item')} and {news}"
    left_out = "; ".join(edition.previous.left_out)
    ending = f" No longer included: {left_out}." if left_out else ""
    return f"Since the briefing of {_moment(edition, edition.previous.as_of)}: {news}.{ending}"


def facts(item: Item) -> str:
    parts = ["Storyline"] if item.kind == "storyline" else []
    parts.append(days(min(item.coverage, default=None), max(item.coverage, default=None)))
    total = sum(item.coverage.values())
    counts = f"{counted(item.stories, 'story')} from {counted(item.sources, 'source')}"
    if not item.stories:
        parts.append("No stories in this period")
    else:
        whole = total == item.stories
        parts.append(counts if whole else f"{counts} in this period, {number(total)} in all")
    return " · ".join(parts)


def change_line(change: Change) -> str:
    if change.is_new:
        return "New in this briefing"
    if not change.stories:
        return "No new stories since the last briefing"
    dossiers = f", {counted(change.dossiers, 'new dossier')}" if change.dossiers else ""
    return f"Since the last briefing: {counted(change.stories, 'new story')}{dossiers}"


def mark(passage: Passage) -> str:
    """'3', or '3, at 2:05' in a broadcast."""
    at = "" if passage.seconds is None else f", at {time_code(passage.seconds)}"
    return f"{passage.reference}{at}"


def reference_of(edition: Edition, passage: Passage) -> Reference:
    return edition.references[passage.reference - 1]


def credit(reference: Reference) -> str:
    return f"{reference.source}, {day(reference.day) if reference.day else 'undated'}"


def airtime(reference: Reference) -> str:
    if reference.start is None or reference.end is None:
        return ""
    return f"Broadcast, {time_code(reference.start)}–{time_code(reference.end)}"


def stored_url(edition: Edition, reference: Reference) -> str:
    return with_query(f"{edition.site}/stories/{reference.story}", version=reference.version)


def item_url(edition: Edition, item: Item) -> str:
    return f"{edition.site}/{item.kind}s/{item.id}"


def _moment(edition: Edition, moment: datetime) -> str:
    return day_and_time(moment.astimezone(ZoneInfo(edition.time_zone)))
