"""Loading a thesaurus, and training it."""

import shutil
from collections import Counter
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response
from starlette.datastructures import FormData

from tidings.inputs.thesaurus import read_thesaurus
from tidings.model.thesaurus import Thesaurus
from tidings.query.parser import parse
from tidings.store.action_log import log_action
from tidings.store.jobs import queue_job
from tidings.store.thesaurus import load_concepts, set_thesaurus, stored_thesaurus
from tidings.web import uploads
from tidings.web.access import Admin, Config, Db
from tidings.web.parameters import FormText
from tidings.web.rendering import redirect, render

router = APIRouter(prefix="/admin/topics")


@dataclass
class TopicsPage:
    branches: Counter[str]  # topics under each top-level one; empty for the default thesaurus
    trained_on: int


@router.get("")
def topics_page(request: Request, _: Admin, db: Db) -> Response:
    with db.read() as connection:
        packed = stored_thesaurus(connection)
    page = TopicsPage(Counter(), 0)
    if packed:
        thesaurus = Thesaurus.from_bytes(packed)
        page = TopicsPage(
            Counter(each.path[0] for each in thesaurus.concepts), thesaurus.trained_on
        )
    return render(request, "admin/topics.html", page)


@router.post("/load")
def load(
    request: Request,
    viewer: Admin,
    db: Db,
    settings: Config,
    form: Annotated[FormData, Depends(uploads.large_form)],
) -> Response:
    saved = uploads.save(settings, uploads.files_of(form)[:1])
    try:
        name = saved.name
        concepts = read_thesaurus(saved.folder / name, str(form.get("language") or "en"))
    finally:
        shutil.rmtree(saved.folder)
    with db.write() as connection:
        load_concepts(connection, concepts)
        path = f"/admin/jobs/{queue_job(connection, 'train', f'Load the thesaurus {name}')}"
        log_action(connection, viewer.account.id, "Loaded thesaurus", name, path)
    return redirect(request, path)


@router.post("/train")
def train(
    request: Request,
    viewer: Admin,
    db: Db,
    field: Annotated[str, Form(min_length=1, max_length=100)],
    q: FormText = "",
) -> Response:
    parse(q)  # a mistake shows now rather than in the job
    with db.write() as connection:
        details = {"field": field.strip(), "query": q}
        path = f"/admin/jobs/{queue_job(connection, 'train', 'Train the thesaurus', None, details)}"
        log_action(connection, viewer.account.id, "Trained thesaurus", field, path)
    return redirect(request, path)


@router.post("/reset")
def reset(request: Request, viewer: Admin, db: Db) -> Response:
    with db.write() as connection:
        load_concepts(connection, None)
        set_thesaurus(connection, None)
        log_action(connection, viewer.account.id, "Went back to the default thesaurus")
    return redirect(request, "/admin/topics", notice="Dossiers are being labelled again.")
