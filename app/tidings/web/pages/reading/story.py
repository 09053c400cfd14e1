"""A story: its text with names marked, what is known about it, and why it is in its dossier."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from tidings.clustering.explain import closest
from tidings.store.audience import Audience
from tidings.store.browsing.reasons import Reasons, reasons_for
from tidings.store.browsing.story import StoryRecord, find_story, read_story, read_version
from tidings.store.cards import Card, load_brief_cards
from tidings.store.database import Connection
from tidings.store.recordings import Transcript, read_transcript
from tidings.web.access import Db, Reader
from tidings.web.addresses import Id, url
from tidings.web.changes import Piece, changes
from tidings.web.marking import Marker, Span
from tidings.web.parameters import VersionNumber
from tidings.web.rendering import render

router = APIRouter()

Place = Annotated[str | None, Query(pattern=r"^[0-9]{1,9}-[0-9]{1,9}$")]


@dataclass(frozen=True)
class Edit:
    title: list[Piece]
    text: list[Piece]


@dataclass(frozen=True)
class StoryPage:
    record: StoryRecord
    marker: Marker
    title_span: Span | None
    text_span: Span | None
    transcript: Transcript | None
    edit: Edit | None  # since the version before
    card: Card | None
    reasons: Reasons | None


@dataclass(frozen=True)
class ReasonsPart:
    reasons: Reasons


@router.get("/stories/{story_id}")
def story_page(
    request: Request,
    viewer: Reader,
    db: Db,
    story_id: Id,
    version: VersionNumber = None,
    at: Place = None,
    part: Annotated[Literal["text", "title"], Query(alias="in")] = "text",
) -> Response:
    audience = viewer.audience
    with db.read() as connection:
        record = read_story(connection, audience, story_id, version)
        edit = _edit(connection, audience, record)
        cards = load_brief_cards(connection, audience, "dossier", [record.story.dossier or 0])
        reasons = reasons_for(connection, audience, record.story, closest) if cards else None
        transcript = None
        if record.story.start is not None:
            transcript = read_transcript(connection, audience, story_id, version)

    marker = Marker(record.names, lambda name_id: url(request, f"/names/{name_id}"))
    in_title, in_text = (_span(at), None) if part == "title" else (None, _span(at))
    card = next(iter(cards), None)
    context = StoryPage(record, marker, in_title, in_text, transcript, edit, card, reasons)
    return render(request, "reading/story.html", context)


@router.get("/stories/{story_id}/why")
def reasons_part(request: Request, viewer: Reader, db: Db, story_id: Id) -> Response:
    with db.read() as connection:
        story = find_story(connection, viewer.audience, story_id)
        reasons = reasons_for(connection, viewer.audience, story, closest)
    return render(request, "reading/why.html", ReasonsPart(reasons), block="reasons")


def _span(at: str | None) -> Span | None:
    start, end = map(int, (at or "0-0").split("-"))
    return (start, end) if start < end else None


def _edit(connection: Connection, audience: Audience, record: StoryRecord) -> Edit | None:
    earlier = [each.number for each in record.versions if each.number < record.version]
    if not earlier:
        return None
    title, text, _ = read_version(connection, audience, record.story.id, earlier[-1])
    return Edit(
        changes(title, record.title) if title != record.title else [],
        changes(text, record.text) if text != record.text else [],
    )
