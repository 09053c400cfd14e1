"""Correcting a dossier, and undoing that."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Request, Response
from pydantic import BaseModel

from tidings.model.errors import InputError
from tidings.model.paging import Page
from tidings.query.parser import parse
from tidings.store.browsing.dossier import describe_dossier, find_card
from tidings.store.browsing.roll import page_of_stories, read_roll
from tidings.store.browsing.story_rows import StoryRow, load_story_rows
from tidings.store.cards import Card, load_cards
from tidings.store.correcting.actions import LONGEST_HEADLINE, Corrector
from tidings.store.correcting.history import Correction, history, undo
from tidings.store.database import Connection
from tidings.store.redirects import follow
from tidings.store.search.hits import find
from tidings.web.access import Analyst, Db
from tidings.web.addresses import FormId, Id, PageNumber
from tidings.web.rendering import redirect, render

router = APIRouter()

_STORIES_PER_PAGE = 100
_CANDIDATES = 8


@dataclass(frozen=True)
class CorrectionPage:
    card: Card
    storyline: Card | None
    stories: Page[StoryRow]
    ticked: StoryRow | None
    q: str
    candidates: list[Card]
    history: list[Correction]
    longest_headline: int = LONGEST_HEADLINE


class CorrectionForm(BaseModel):
    action: Literal["rename", "split", "take-out", "move", "merge", "join", "leave"]
    headline: str = ""
    story: set[FormId] = set()
    other: FormId | None = None


@router.get("/dossiers/{dossier_id}/correct")
def correction_page(
    request: Request,
    viewer: Analyst,
    db: Db,
    dossier_id: Id,
    q: str = "",
    story: Annotated[FormId | None, Query()] = None,
    page: PageNumber = 1,
) -> Response:
    audience = viewer.audience
    with db.read() as connection:
        card = find_card(connection, audience, "dossier", dossier_id)
        roll = read_roll(connection, audience, card.id)
        dossier = describe_dossier(connection, audience, card, roll)
        ticked = [entry.story for entry in roll if entry.story == story]
        context = CorrectionPage(
            card,
            dossier.storyline,
            page_of_stories(connection, audience, roll, "weakest", page, _STORIES_PER_PAGE),
            next(iter(load_story_rows(connection, audience, ticked)), None),
            q,
            _matching(connection, q, card.id) if q.strip() else dossier.related,
            history(connection, card.id),
        )
    return render(request, "correcting/dossier.html", context, block="candidates")


def _matching(connection: Connection, q: str, own_id: int) -> list[Card]:
    ids, counts = find(connection, parse(q), "members").per_dossier
    best = ids[(-counts).argsort(kind="stable")[: _CANDIDATES + 1]].tolist()
    return load_cards(connection, "members", "dossier", [each for each in best if each != own_id])


@router.post("/dossiers/{dossier_id}/correct")
def correct(
    request: Request,
    viewer: Analyst,
    db: Db,
    dossier_id: Id,
    form: Annotated[CorrectionForm, Form()],
) -> Response:
    with db.write() as connection:
        corrector = Corrector(connection, viewer.account.id, dossier_id)
        _apply(corrector, form)
        present = follow(connection, "dossier", corrector.dossier_id)
        done = history(connection, present)[0].description
    return redirect(request, f"/dossiers/{present}/correct", notice=f"{done}.")


def _apply(corrector: Corrector, form: CorrectionForm) -> None:
    match form.action, form.other:
        case "rename", _:
            corrector.rename(form.headline)
        case "split", _:
            corrector.split(form.story)
        case "take-out", _:
            corrector.take_out(form.story)
        case "leave", _:
            corrector.leave_storyline()
        case "move", int(other):
            corrector.move(form.story, other)
        case "merge", int(other):
            corrector.merge_into(other)
        case "join", int(other):
            corrector.join_storyline_of(other)
        case _:
            raise InputError("Choose the other dossier first.")


@router.post("/corrections/{correction_id}/undo")
def undo_correction(request: Request, viewer: Analyst, db: Db, correction_id: Id) -> Response:
    with db.write() as connection:
        dossier_id = undo(connection, viewer.account.id, correction_id)
    return redirect(request, f"/dossiers/{dossier_id}/correct", notice="The correction is undone.")
