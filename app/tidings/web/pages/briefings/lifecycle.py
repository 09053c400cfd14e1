"""Starting a briefing, sending it, starting the next from it, and deleting it."""

from dataclasses import replace
from datetime import date
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response

from tidings.model.errors import InputError
from tidings.model.period import Period
from tidings.store.action_log import log_action
from tidings.store.briefings import records
from tidings.web.access import Analyst, Db
from tidings.web.addresses import Id
from tidings.web.briefings.composing import compose
from tidings.web.briefings.files import MEDIA_TYPES, write_file
from tidings.web.briefings.periods import period_after
from tidings.web.parameters import FormText, today
from tidings.web.rendering import redirect

router = APIRouter()

FirstDay = Annotated[date, Form(alias="from")]
LastDay = Annotated[date, Form(alias="to")]


@router.post("/briefings")
def start(
    request: Request, viewer: Analyst, db: Db, first: FirstDay, last: LastDay, title: FormText = ""
) -> Response:
    with db.write() as connection:
        briefing_id = records.add_draft(connection, viewer.account.id, title, Period(first, last))
    return redirect(request, f"/briefings/{briefing_id}/edit")


@router.post("/briefings/{briefing_id}/send")
def send(request: Request, viewer: Analyst, db: Db, briefing_id: Id) -> Response:
    with db.read() as connection:
        draft = records.get_draft(connection, briefing_id)
        composed = compose(request, connection, draft)
    edition = replace(composed.edition, is_draft=False)
    if not edition.items and not edition.lead:
        raise InputError("This briefing is empty. Add an item or write a lead first.")
    files = {form: write_file(edition, form) for form in MEDIA_TYPES}
    with db.write() as connection:
        records.freeze(connection, draft, edition, composed.covered, files)
        log_action(connection, viewer.account.id, "Sent a briefing", draft.title, draft.path)
    return redirect(request, draft.path, notice="Marked as sent. It now stays exactly as it is.")


@router.post("/briefings/{briefing_id}/next")
def start_next(request: Request, viewer: Analyst, db: Db, briefing_id: Id) -> Response:
    with db.write() as connection:
        previous = records.get_briefing(connection, briefing_id)
        if not previous.sent:
            raise InputError("Mark this briefing as sent before you start the next one from it.")
        period = period_after(connection, previous.period, today(viewer))
        next_id = records.add_draft(connection, viewer.account.id, previous.title, period, previous)
    return redirect(request, f"/briefings/{next_id}/edit")


@router.post("/briefings/{briefing_id}/delete")
def delete(request: Request, viewer: Analyst, db: Db, briefing_id: Id) -> Response:
    with db.write() as connection:
        briefing = records.get_briefing(connection, briefing_id)
        if briefing.sent and not viewer.is_admin:
            raise HTTPException(403, "Only an admin can delete a briefing that was sent.")
        records.delete_briefing(connection, briefing_id)
        log_action(connection, viewer.account.id, "Deleted a briefing", briefing.title)
    return redirect(request, "/briefings", notice="The briefing is deleted.")
