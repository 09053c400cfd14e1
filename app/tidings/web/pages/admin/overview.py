"""The admin page: inputs, and what the worker is doing with them."""

from dataclasses import dataclass
from functools import partial

from fastapi import APIRouter, Request, Response

from tidings.model.jobs import UNFINISHED, InputKind, Job
from tidings.store.feeds_health import Staleness, staleness
from tidings.store.health import WorkerHealth, worker_health
from tidings.store.input_details import InputSummary, input_summaries
from tidings.store.inputs import list_inputs
from tidings.store.jobs import job_history, jobs_in
from tidings.web import uploads
from tidings.web.access import Admin, Config, Db
from tidings.web.addresses import PageNumber
from tidings.web.gate import UPLOAD_BYTES, UPLOAD_FILES
from tidings.web.pages.admin.inputs import READABLE
from tidings.web.pages.admin.paging import Paged, paged
from tidings.web.rendering import render

router = APIRouter()

_LISTED: tuple[InputKind, ...] = ("upload", "path", "folder", "page", "api")  # feeds have a page
_INPUTS_PER_PAGE = 25
_JOBS_SHOWN = 6


@dataclass
class AdminPage:
    worker: WorkerHealth
    jobs: list[Job]  # the unfinished ones first, in the order in which they run
    unfinished: int
    inputs: Paged[InputSummary]
    unconfirmed: list[uploads.Upload]
    stale: Staleness | None
    readable: tuple[InputKind, ...] = READABLE
    upload_bytes: int = UPLOAD_BYTES
    upload_files: int = UPLOAD_FILES


@router.get("/admin")
def admin_page(
    request: Request, viewer: Admin, db: Db, settings: Config, page: PageNumber = 1
) -> Response:
    with db.read() as connection:
        unfinished = jobs_in(connection, UNFINISHED)
        ended = [job for job in job_history(connection, _JOBS_SHOWN) if job not in unfinished]
        added = {each.location for each in list_inputs(connection)}
        context = AdminPage(
            worker_health(connection),
            (unfinished + ended)[:_JOBS_SHOWN],
            len(unfinished),
            paged(partial(input_summaries, connection, _LISTED), page, _INPUTS_PER_PAGE),
            uploads.other_than(settings, added),
            staleness(connection, viewer.audience),
        )
    return render(request, "admin/overview.html", context, block="live")
