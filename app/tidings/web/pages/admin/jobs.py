"""Jobs: their history, progress and rejects; cancelling, retrying, and starting a rebuild."""

from dataclasses import dataclass
from functools import partial

from fastapi import APIRouter, Request, Response

from tidings.model.errors import InputError
from tidings.model.jobs import UNFINISHED, Job
from tidings.model.story import Reject
from tidings.store import jobs
from tidings.store.action_log import log_action
from tidings.web.access import Admin, Config, Db
from tidings.web.addresses import Id, PageNumber
from tidings.web.pages.admin.paging import Paged, paged
from tidings.web.rendering import redirect, render
from tidings.web.uploads import with_short_origin

router = APIRouter(prefix="/admin")
_PER_PAGE = 50


@dataclass
class HistoryPage:
    jobs: Paged[Job]


@dataclass
class JobPage:
    job: Job
    unfinished: bool
    rejects: Paged[Reject]


@router.get("/jobs")
def history_page(request: Request, _: Admin, db: Db, page: PageNumber = 1) -> Response:
    with db.read() as connection:
        history = paged(partial(jobs.job_history, connection), page, _PER_PAGE)
    return render(request, "admin/jobs.html", HistoryPage(history))


@router.get("/jobs/{job_id}")
def job_page(
    request: Request, _: Admin, db: Db, settings: Config, job_id: Id, page: PageNumber = 1
) -> Response:
    with db.read() as connection:
        job = jobs.get_job(connection, job_id)
        rejects = paged(partial(jobs.job_rejects, connection, job_id), page, _PER_PAGE)
    rejects.rows = [with_short_origin(settings, reject) for reject in rejects.rows]
    context = JobPage(job, job.state in UNFINISHED, rejects)
    return render(request, "admin/job.html", context, block="live")


@router.post("/jobs/{job_id}/cancel")
def cancel(request: Request, viewer: Admin, db: Db, job_id: Id) -> Response:
    path = f"/admin/jobs/{job_id}"
    with db.write() as connection:
        job = jobs.get_job(connection, job_id)
        if job.state not in UNFINISHED:
            return redirect(request, path, notice="The job had already ended.")
        jobs.cancel_job(connection, job_id)
        log_action(connection, viewer.account.id, "Cancelled job", job.title, path)
    return redirect(request, path)


@router.post("/jobs/{job_id}/retry")
def retry(request: Request, viewer: Admin, db: Db, job_id: Id) -> Response:
    with db.write() as connection:
        job = jobs.get_job(connection, job_id)
        if job.kind == "read" and job.input_id is None:
            raise InputError("The input of this job has been removed.")
        path = f"/admin/jobs/{jobs.retry_job(connection, job_id)}"
        log_action(connection, viewer.account.id, "Retried job", job.title, path)
    return redirect(request, path)


@router.post("/rebuild")
def rebuild(request: Request, viewer: Admin, db: Db) -> Response:
    with db.write() as connection:
        path = f"/admin/jobs/{jobs.queue_job(connection, 'rebuild', 'Rebuild')}"
        log_action(connection, viewer.account.id, "Started a rebuild", link=path)
    return redirect(request, path)
