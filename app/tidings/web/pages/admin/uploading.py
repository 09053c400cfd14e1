"""Uploading files, checking what they hold, and adding them as an input."""

import shutil
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Query, Request, Response
from starlette.datastructures import FormData

from tidings.model.errors import InputError
from tidings.store.action_log import log_action
from tidings.store.database import Database
from tidings.store.input_details import set_tags
from tidings.store.inputs import add_input, find_input
from tidings.store.jobs import queue_job
from tidings.web import uploads
from tidings.web.access import Admin, Config, Db, SignedIn
from tidings.web.pages.admin.previewing import Answers, preview_page
from tidings.web.rendering import redirect, render

router = APIRouter(prefix="/admin/uploads")


@router.post("")
def upload(
    request: Request,
    viewer: Admin,
    db: Db,
    settings: Config,
    form: Annotated[FormData, Depends(uploads.large_form)],
) -> Response:
    saved = uploads.save(settings, uploads.files_of(form))
    answers = Answers(private="private" in form)
    if form.get("intent") == "read":
        return redirect(request, _add(db, viewer, saved, answers))
    return redirect(request, answers.address(f"/admin/uploads/{saved.key}"))


@router.get("/{key}")
def upload_preview(
    request: Request,
    _: Admin,
    db: Db,
    settings: Config,
    key: str,
    answers: Annotated[Answers, Query()],
) -> Response:
    saved = uploads.find(settings, key)
    with db.read() as connection:
        if input_id := find_input(connection, "upload", key):
            return redirect(request, f"/admin/inputs/{input_id}")
    action = f"/admin/uploads/{key}"
    page = preview_page(settings, saved.folder, saved.name, action, answers, is_new=True)
    return render(request, "admin/preview.html", page)


@router.post("/{key}")
def confirm(
    request: Request,
    viewer: Admin,
    db: Db,
    settings: Config,
    key: str,
    answers: Annotated[Answers, Form()],
) -> Response:
    saved = uploads.find(settings, key)
    if answers.intent == "preview":
        return redirect(request, answers.address(f"/admin/uploads/{key}"))
    return redirect(request, _add(db, viewer, saved, answers))


@router.post("/{key}/discard")
def discard(request: Request, _: Admin, db: Db, settings: Config, key: str) -> Response:
    saved = uploads.find(settings, key)
    with db.write() as connection:  # so that nobody adds it meanwhile
        if find_input(connection, "upload", key):
            raise InputError("This upload has been added, so its files are kept.")
        shutil.rmtree(saved.folder)
    return redirect(request, "/admin", notice="The upload is discarded.")


def _add(db: Database, viewer: SignedIn, saved: uploads.Upload, answers: Answers) -> str:
    """The page to go to next."""
    name, options = saved.name, answers.options()
    with db.write() as connection:
        if input_id := find_input(connection, "upload", saved.key):  # the form was sent twice
            return f"/admin/inputs/{input_id}"
        private = answers.private or None  # unticked, mail and licensed exports stay private
        input_id = add_input(connection, "upload", name, saved.key, options, private)
        set_tags(connection, input_id, answers.tags.split(","))
        log_action(connection, viewer.account.id, "Uploaded", name, f"/admin/inputs/{input_id}")
        return f"/admin/jobs/{queue_job(connection, 'read', name, input_id)}"
