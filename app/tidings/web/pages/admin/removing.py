"""Correcting or deleting one story, and removing an input."""

from dataclasses import dataclass
from datetime import date, time
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from tidings.model.jobs import Input
from tidings.store.action_log import log_action
from tidings.store.browsing.story import find_story
from tidings.store.browsing.story_rows import StoryRow, load_story_rows
from tidings.store.housekeeping.stories import (
    count_only_from,
    delete_stories,
    noted_only_from,
    redate_story,
)
from tidings.store.inputs import get_input
from tidings.store.jobs import queue_job, update_job
from tidings.web.access import Admin, Db
from tidings.web.addresses import Id
from tidings.web.rendering import redirect, render

router = APIRouter(prefix="/admin")

_NOTED_SHOWN = 100


@dataclass
class StoryPage:
    story: StoryRow


@dataclass
class RemovalPage:
    input: Input
    stories: int
    noted_count: int
    noted: list[StoryRow]


@router.get("/stories/{story_id}")
def story_page(request: Request, _: Admin, db: Db, story_id: Id) -> Response:
    with db.read() as connection:
        page = StoryPage(find_story(connection, "members", story_id))
    return render(request, "admin/story.html", page)


@router.post("/stories/{story_id}/date")
def correct_date(
    request: Request,
    viewer: Admin,
    db: Db,
    story_id: Id,
    day: Annotated[date, Form(ge=date(1800, 1, 1), le=date(2999, 1, 1))],
    at: Annotated[time | None, Form()] = None,
) -> Response:
    path = f"/stories/{story_id}"
    with db.write() as connection:
        redate_story(connection, story_id, day, at)
        title = find_story(connection, "members", story_id).title
        log_action(connection, viewer.account.id, f"Dated story {day}", title, path)
    return redirect(request, path, notice="The story is being placed among those of its new date.")


@router.post("/stories/{story_id}/delete")
def delete(request: Request, viewer: Admin, db: Db, story_id: Id) -> Response:
    with db.write() as connection:
        source = find_story(connection, "members", story_id).source
        if recordings := delete_stories(connection, [story_id], for_good=True):
            details = {"recordings": list(recordings)}
            queue_job(connection, "remove", "Remove a recording if unused", None, details)
        log_action(connection, viewer.account.id, "Deleted story", f"No. {story_id} from {source}")
    return redirect(request, "/admin", notice="The story is deleted for good.")


@router.get("/inputs/{input_id}/remove")
def removal_page(request: Request, _: Admin, db: Db, input_id: Id) -> Response:
    with db.read() as connection:
        found, noted = get_input(connection, input_id), noted_only_from(connection, input_id)
        shown = load_story_rows(connection, "members", noted[:_NOTED_SHOWN])
        page = RemovalPage(found, count_only_from(connection, input_id), len(noted), shown)
    return render(request, "admin/removal.html", page)


@router.post("/inputs/{input_id}/remove")
def remove_input(request: Request, viewer: Admin, db: Db, input_id: Id) -> Response:
    with db.write() as connection:
        name = get_input(connection, input_id).name
        job_id = queue_job(connection, "remove", f"Remove {name}", input_id)
        update_job(connection, job_id, total=count_only_from(connection, input_id))
        log_action(connection, viewer.account.id, "Removed input", name)
    return redirect(request, f"/admin/jobs/{job_id}")
