"""Adding to a briefing while reading: a dossier or storyline, or a quote from a story."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response
from pydantic import BaseModel

from tidings.model.briefings import Kind, Span
from tidings.model.errors import InputError
from tidings.model.period import Period
from tidings.store.briefings.citing import find_words
from tidings.store.briefings.lineup import Lineup
from tidings.store.briefings.records import Briefing, add_draft, get_draft, page_of_briefings
from tidings.store.browsing.dossier import find_card
from tidings.store.browsing.story import find_story, read_version
from tidings.store.browsing.story_rows import StoryRow
from tidings.store.cards import Card
from tidings.store.database import Connection
from tidings.web.access import Analyst, Db
from tidings.web.addresses import FormId, with_query
from tidings.web.briefings.periods import latest_week
from tidings.web.pages.briefings.editing import SpanKey
from tidings.web.parameters import today
from tidings.web.rendering import redirect, render

router = APIRouter()

_DRAFTS_OFFERED = 12
_CHARACTERS_LISTED = 40_000  # of a story, as sentences to tick; further on, words can be pasted


@dataclass(frozen=True)
class AddPage:
    card: Card
    drafts: list[Briefing]


@dataclass(frozen=True)
class ClipPage:
    story: StoryRow
    version: int
    words: str
    sentences: dict[str, str]  # by the key of their span
    drafts: list[Briefing]
    trouble: str


class AddForm(BaseModel):
    kind: Kind
    id: FormId
    briefing: FormId | None = None  # None starts one


class ClipForm(BaseModel):
    story: FormId
    version: FormId
    words: str = ""
    sentence: list[SpanKey] = []
    briefing: FormId | None = None


@router.get("/briefings/add/item")
def add_page(
    request: Request,
    _viewer: Analyst,
    db: Db,
    kind: Kind,
    wanted: Annotated[FormId, Query(alias="id")],
) -> Response:
    with db.read() as connection:
        context = AddPage(find_card(connection, "members", kind, wanted), _drafts(connection))
    return render(request, "briefings/add.html", context, block="choice")


@router.post("/briefings/add/item")
def add(request: Request, viewer: Analyst, db: Db, form: Annotated[AddForm, Form()]) -> Response:
    with db.write() as connection:
        card = find_card(connection, "members", form.kind, form.id)
        draft = _chosen(connection, viewer, form.briefing, card.last)
        lineup = Lineup(connection, draft)
        lineup.add(card)
        lineup.save()
    return redirect(request, card.path, notice=f"Added to “{draft.title}”.")


@router.get("/briefings/add/quote")
def clip_page(
    request: Request,
    _viewer: Analyst,
    db: Db,
    story: Annotated[FormId, Query()],
    version: Annotated[FormId, Query()],
    words: str = "",
) -> Response:
    return _clip_page(request, db, ClipForm(story=story, version=version, words=words))


def _clip_page(request: Request, db: Db, form: ClipForm, trouble: str = "") -> Response:
    from tidings.text.sentences import sentence_spans

    with db.read() as connection:
        story = find_story(connection, "members", form.story)
        _, text, _ = read_version(connection, "members", form.story, form.version)
        drafts = _drafts(connection)
    sentences = {
        Span(story.id, form.version, start, end).key: text[start:end]
        for start, end in sentence_spans(text[:_CHARACTERS_LISTED])
    }
    context = ClipPage(story, form.version, form.words, sentences, drafts, trouble)
    return render(request, "briefings/clip.html", context, status=400 if trouble else 200)


@router.post("/briefings/add/quote")
def clip(request: Request, viewer: Analyst, db: Db, form: Annotated[ClipForm, Form()]) -> Response:
    try:
        with db.write() as connection:
            story = find_story(connection, "members", form.story)
            day = story.published.astimezone(viewer.time_zone).date() if story.dated else None
            draft = _chosen(connection, viewer, form.briefing, day)
            lineup = Lineup(connection, draft)
            for span in _clipped(connection, form):
                lineup.clip(span)
            lineup.save()
    except InputError as error:
        return _clip_page(request, db, form, str(error))
    at = None if span.in_title else f"{span.start}-{span.end}"
    place = with_query(f"/stories/{story.id}", version=form.version, at=at)
    return redirect(request, place, notice=f"Clipped to “{draft.title}”.")


def _clipped(connection: Connection, form: ClipForm) -> list[Span]:
    """Ticked sentences that follow each other are one quote."""
    _, text, _ = read_version(connection, "members", form.story, form.version)
    spans: list[Span] = []
    for ticked in sorted(map(Span.of_key, form.sentence), key=lambda span: span.start):
        follows = spans and not text[spans[-1].end : ticked.start].strip()
        start = spans.pop().start if follows else ticked.start
        spans.append(Span(form.story, form.version, start, ticked.end))
    if form.words.strip():
        spans.append(find_words(connection, form.story, form.version, form.words))
    if not spans:
        raise InputError("Tick a sentence, or paste words from the story.")
    return spans


def _drafts(connection: Connection) -> list[Briefing]:
    return page_of_briefings(connection, 1, _DRAFTS_OFFERED, only_drafts=True).items


def _chosen(
    connection: Connection, viewer: Analyst, briefing_id: int | None, day: date | None
) -> Briefing:
    """A new draft is about the latest week or, if `day` is not in that, the week up to it."""
    if briefing_id is None:
        week = latest_week(connection, today(viewer))
        period = Period.ending(day, week.length) if day and day not in week else week
        briefing_id = add_draft(connection, viewer.account.id, "", period)
    return get_draft(connection, briefing_id)
