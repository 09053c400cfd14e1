"""Working on a draft: its words, its period, its items and their sentences."""

from dataclasses import dataclass
from types import ModuleType
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Request, Response
from pydantic import BaseModel, Field

from tidings.model.briefings import LONGEST_LEAD, LONGEST_TITLE, Kind, Passage, Reference, Span
from tidings.model.errors import InputError, NotFoundError
from tidings.model.period import Period
from tidings.store.briefings import records
from tidings.store.briefings.citing import Citer, check_span
from tidings.store.briefings.lineup import Lineup
from tidings.store.briefings.records import Briefing
from tidings.store.browsing.dossier import find_card
from tidings.store.cards import Card
from tidings.store.database import Connection
from tidings.store.subjects import Subject
from tidings.web.access import Analyst, Db
from tidings.web.addresses import FormId, Id, with_query
from tidings.web.briefings import wording
from tidings.web.briefings.candidates import Candidates, find_candidates
from tidings.web.briefings.composing import Composition, compose
from tidings.web.briefings.material import Material
from tidings.web.pages.briefings.lifecycle import FirstDay, LastDay
from tidings.web.parameters import FormText
from tidings.web.rendering import redirect, render, wants_fragment

router = APIRouter()

SpanKey = Annotated[str, Field(pattern=r"^([0-9]{1,9}-){4}[01]$")]


@dataclass(frozen=True)
class EditorPage:
    draft: Briefing
    composed: Composition
    candidates: Candidates
    q: str
    trouble: str
    wording: ModuleType = wording
    longest_title: int = LONGEST_TITLE
    longest_lead: int = LONGEST_LEAD


@dataclass(frozen=True)
class SentencesPage:
    draft: Briefing
    card: Card
    replaced: Passage | None
    offers: list[tuple[Reference, list[Passage]]]
    wording: ModuleType = wording


class ItemForm(BaseModel):
    action: Literal["add", "remove", "up", "down", "head", "drop", "use", "restore", "unclip"]
    kind: Kind
    id: FormId
    heading: str = ""
    span: SpanKey | None = None
    instead_of: SpanKey | None = None


@router.get("/briefings/{briefing_id}/edit")
def editor(request: Request, viewer: Analyst, db: Db, briefing_id: Id, q: str = "") -> Response:
    return _editor(request, viewer, db, briefing_id, q)


def _editor(
    request: Request, viewer: Analyst, db: Db, briefing_id: int, q: str, trouble: str = ""
) -> Response:
    with db.read() as connection:
        draft = records.get_briefing(connection, briefing_id)
        if draft.sent:
            return redirect(
                request, draft.path, notice="This briefing was sent, and stays as it is."
            )
        composed = compose(request, connection, draft)
        candidates = find_candidates(connection, viewer.account.id, draft, composed.lineup, q)
    context = EditorPage(draft, composed, candidates, q, trouble)
    status = 400 if trouble else 200
    return render(request, "briefings/editor.html", context, block="desk", status=status)


@router.post("/briefings/{briefing_id}/text")
def save_text(
    request: Request,
    _viewer: Analyst,
    db: Db,
    briefing_id: Id,
    title: FormText = "",
    lead: FormText = "",
    preview: FormText = "",
) -> Response:
    with db.write() as connection:
        records.set_text(connection, briefing_id, title, lead)
    if wants_fragment(request):
        return Response("Saved.", media_type="text/html")
    if preview:
        return redirect(request, f"/briefings/{briefing_id}")
    return redirect(request, f"/briefings/{briefing_id}/edit", notice="Saved.")


@router.post("/briefings/{briefing_id}/period")
def save_period(
    request: Request, _viewer: Analyst, db: Db, briefing_id: Id, first: FirstDay, last: LastDay
) -> Response:
    with db.write() as connection:
        records.set_period(connection, briefing_id, Period(first, last))
    return redirect(request, f"/briefings/{briefing_id}/edit")


@router.post("/briefings/{briefing_id}/items")
def change_item(
    request: Request,
    viewer: Analyst,
    db: Db,
    briefing_id: Id,
    form: Annotated[ItemForm, Form()],
    q: str = "",
) -> Response:
    try:
        with db.write() as connection:
            _apply(connection, records.get_draft(connection, briefing_id), form)
    except (InputError, NotFoundError) as error:
        return _editor(request, viewer, db, briefing_id, q, str(error))
    if wants_fragment(request):
        return _editor(request, viewer, db, briefing_id, q)
    place = with_query(f"/briefings/{briefing_id}/edit", q=q)
    return redirect(request, f"{place}#{form.kind}-{form.id}")


def _apply(connection: Connection, draft: Briefing, form: ItemForm) -> None:
    lineup = Lineup(connection, draft)
    if form.action == "add":
        lineup.add(find_card(connection, "members", form.kind, form.id))
        return lineup.save()
    subject = lineup.find(Subject(form.kind, form.id))
    match form.action, form.span and Span.of_key(form.span):
        case "remove", _:
            lineup.remove(subject)
        case "up" | "down", _:
            lineup.shift(subject, -1 if form.action == "up" else 1)
        case "head", _:
            headline = find_card(connection, "members", form.kind, form.id).headline
            # An unchanged headline keeps its citation.
            lineup.set_heading(subject, "" if form.heading == headline else form.heading)
        case "restore", _:
            lineup.restore(subject)
        case "drop", Span() as span:
            lineup.drop(subject, span)
        case "unclip", Span() as span:
            lineup.unclip(subject, span)
        case "use", Span() as span:
            check_span(connection, span)
            card = find_card(connection, "members", form.kind, form.id)
            [material] = Material.of(connection, [card], draft.period)
            summary = material.summary(lineup)
            old = Span.of_key(form.instead_of) if form.instead_of else None
            if old and old in summary:
                lineup.drop(subject, old)
                lineup.set_summary(subject, [span if each == old else each for each in summary])
            else:
                lineup.set_summary(subject, [*summary, span])
        case _:
            raise InputError("Choose a sentence first.")
    return lineup.save()


@router.get("/briefings/{briefing_id}/sentences")
def sentences_page(
    request: Request,
    _viewer: Analyst,
    db: Db,
    briefing_id: Id,
    kind: Kind,
    wanted: Annotated[FormId, Query(alias="id")],
    instead_of: Annotated[SpanKey | None, Query()] = None,
) -> Response:
    with db.read() as connection:
        draft = records.get_draft(connection, briefing_id)
        lineup, citer = Lineup(connection, draft), Citer(connection)
        lineup.find(Subject(kind, wanted))
        card = find_card(connection, "members", kind, wanted)
        [material] = Material.of(connection, [card], draft.period)
        used = material.summary(lineup)
        offered = citer.cite([span for span in material.offers() if span not in used])
        offers = [
            (reference, [each for each in offered if each.reference == reference.number])
            for reference in citer.references()
        ]
        replaced = citer.cite([Span.of_key(instead_of)] if instead_of else [])
    context = SentencesPage(draft, card, next(iter(replaced), None), offers)
    return render(request, "briefings/sentences.html", context)
