"""One input: its name, tags and privacy, and reading it again."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from tidings.inputs.live.addresses import without_credentials
from tidings.model.errors import InputError
from tidings.model.jobs import Input, InputKind, Job
from tidings.store import input_details
from tidings.store.action_log import log_action
from tidings.store.inputs import get_input, list_inputs, update_input
from tidings.store.jobs import queue_job
from tidings.store.privacy import set_input_privacy
from tidings.web.access import Admin, Config, Db
from tidings.web.addresses import Id
from tidings.web.pages.admin.previewing import Answers, options_query, preview_page
from tidings.web.parameters import FormText
from tidings.web.rendering import redirect, render

router = APIRouter(prefix="/admin/inputs")

_WITH_FILES: tuple[InputKind, ...] = ("upload", "path", "folder")
READABLE: tuple[InputKind, ...] = (*_WITH_FILES, "page", "feed")
_JOBS_SHOWN = 10


@dataclass
class InputPage:
    summary: input_details.InputSummary
    private_stories: int
    jobs: list[Job]
    location: str
    can_read: bool
    has_files: bool
    options_query: dict[str, str | None]


@router.post("/read")
def read_all(request: Request, viewer: Admin, db: Db) -> Response:
    with db.write() as connection:
        readable = [each for each in reversed(list_inputs(connection)) if each.kind in READABLE]
        for each in readable:
            queue_job(connection, "read", each.name, each.id)
        log_action(connection, viewer.account.id, "Read all inputs again")
    return redirect(request, "/admin", notice=f"Inputs queued for reading: {len(readable):,}.")


@router.get("/{input_id}")
def input_page(request: Request, _: Admin, db: Db, input_id: Id) -> Response:
    with db.read() as connection:
        found = get_input(connection, input_id)
        page = InputPage(
            input_details.summarise(connection, found),
            input_details.count_private_stories(connection, input_id),
            input_details.jobs_of_input(connection, input_id, _JOBS_SHOWN),
            without_credentials(found.location),
            can_read=found.kind in READABLE,
            has_files=found.kind in _WITH_FILES,
            options_query=options_query(found.options),
        )
    return render(request, "admin/input.html", page)


@router.post("/{input_id}")
def describe(
    request: Request,
    viewer: Admin,
    db: Db,
    input_id: Id,
    name: Annotated[str, Form(max_length=300)],
    tags: FormText = "",
) -> Response:
    path = f"/admin/inputs/{input_id}"
    with db.write() as connection:
        known = get_input(connection, input_id)
        name = name.strip() or known.name
        update_input(connection, input_id, name=name)
        input_details.set_tags(connection, input_id, tags.split(","))
        log_action(connection, viewer.account.id, "Changed name or tags of input", name, path)
    return redirect(request, path, notice="Saved.")


@router.post("/{input_id}/privacy")
def change_privacy(
    request: Request, viewer: Admin, db: Db, input_id: Id, private: Annotated[bool, Form()]
) -> Response:
    path, state = f"/admin/inputs/{input_id}", "private" if private else "public"
    with db.write() as connection:
        name = get_input(connection, input_id).name
        set_input_privacy(connection, input_id, private)
        log_action(connection, viewer.account.id, f"Made input {state}", name, path)
    return redirect(request, path, notice=f"The input is now {state}.")


@router.post("/{input_id}/read")
def read_again(request: Request, viewer: Admin, db: Db, input_id: Id) -> Response:
    with db.write() as connection:
        found = _of_kind(get_input(connection, input_id), READABLE)
        path = f"/admin/jobs/{queue_job(connection, 'read', found.name, input_id)}"
        log_action(connection, viewer.account.id, "Read input again", found.name, path)
    return redirect(request, path)


@router.get("/{input_id}/settings")
def correction_preview(
    request: Request,
    _: Admin,
    db: Db,
    settings: Config,
    input_id: Id,
    answers: Annotated[Answers, Query()],
) -> Response:
    with db.read() as connection:
        found = _of_kind(get_input(connection, input_id), _WITH_FILES)
    path = settings.uploads / found.location if found.kind == "upload" else Path(found.location)
    action = f"/admin/inputs/{input_id}/settings"
    page = preview_page(settings, path, found.name, action, answers, is_new=False)
    return render(request, "admin/preview.html", page)


@router.post("/{input_id}/settings")
def read_corrected(
    request: Request, viewer: Admin, db: Db, input_id: Id, answers: Annotated[Answers, Form()]
) -> Response:
    if answers.intent == "preview":
        return redirect(request, answers.address(f"/admin/inputs/{input_id}/settings"))
    options = answers.options()
    with db.write() as connection:
        found = _of_kind(get_input(connection, input_id), _WITH_FILES)
        update_input(connection, input_id, options=options)
        job_id = queue_job(connection, "read", found.name, input_id, {"corrected": True})
        path = f"/admin/jobs/{job_id}"
        log_action(connection, viewer.account.id, "Corrected settings of input", found.name, path)
    return redirect(request, path)


def _of_kind(found: Input, kinds: tuple[InputKind, ...]) -> Input:
    if found.kind not in kinds:
        raise InputError(f"“{found.name}” has no files to read again.")
    return found
