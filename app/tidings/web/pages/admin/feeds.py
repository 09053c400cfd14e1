"""The list of feeds and watched folders with their health, and adding to it."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response, UploadFile

from tidings.inputs.live.lists import OPML_BYTES, feeds_in_opml, new_feed, write_opml
from tidings.inputs.live.watching import permitted_folder
from tidings.model.errors import InputError
from tidings.model.live import FoundFeed, Health
from tidings.model.story import Reject
from tidings.settings import Settings
from tidings.store import feeds
from tidings.store.action_log import log_action
from tidings.store.database import Database
from tidings.store.feeds_health import LiveRow, count_fetches, count_stories_of, live_rows
from tidings.web.access import Admin, Config, Db
from tidings.web.addresses import PageNumber
from tidings.web.formatting import counted
from tidings.web.pages.admin.paging import Paged, paged
from tidings.web.parameters import FormText
from tidings.web.rendering import redirect, render

router = APIRouter(prefix="/admin/feeds")

_PER_PAGE = 50
_WORST_FIRST: tuple[Health, ...] = ("stale", "failing", "quiet", "new", "working", "paused")


@dataclass
class AddForm:
    address: str = ""
    tags: str = ""
    private: bool = False


@dataclass
class FeedsPage:
    rows: Paged[LiveRow]
    stories: dict[int, int]  # by input
    counts: list[tuple[Health, int]]
    health: Health | None
    find: str
    fetches: int
    import_folders: list[Path]
    form: AddForm
    problem: str = ""
    choices: list[FoundFeed] | None = None
    rejects: list[Reject] | None = None


@router.get("")
def feeds_page(
    request: Request,
    _: Admin,
    db: Db,
    settings: Config,
    page: PageNumber = 1,
    health: Health | None = None,
    find: Annotated[str, Query(max_length=200)] = "",
) -> Response:
    return render(
        request, "admin/feeds.html", _page(db, settings, page, health, find), block="live"
    )


@router.post("")
def add(
    request: Request,
    viewer: Admin,
    db: Db,
    settings: Config,
    address: FormText,
    tags: FormText = "",
    private: Annotated[bool, Form()] = False,
) -> Response:
    from tidings.inputs.live.discovery import find_feeds  # the server starts without a client
    from tidings.inputs.live.guard import Guard

    form = AddForm(address, tags, private)
    try:
        found = find_feeds(Guard(settings.allowed_networks), address)
    except InputError as error:
        return _refuse(request, db, settings, error, form)
    if len(found) > 1:
        page = _page(db, settings)
        page.form, page.choices = form, found
        return render(request, "admin/feeds.html", page)
    feed = new_feed(found[0].url, found[0].title, tags.split(","))
    with db.write() as connection:
        [(input_id, is_new)] = feeds.add_feeds(connection, [feed], private)
        path = f"/admin/feeds/{input_id}"
        if not is_new:
            return redirect(request, path, notice="This feed had already been added.")
        log_action(connection, viewer.account.id, "Added feed", feed.name, path)
    return redirect(request, "/admin/feeds", notice=f"Added {feed.name}.")


@router.post("/opml")
def import_opml(
    request: Request, viewer: Admin, db: Db, settings: Config, file: UploadFile
) -> Response:
    try:
        listed, rejects = feeds_in_opml(file.file.read(OPML_BYTES + 1), file.filename or "The file")
    except InputError as error:
        return _refuse(request, db, settings, error)
    with db.write() as connection:
        new = sum(is_new for _, is_new in feeds.add_feeds(connection, listed))
        log_action(connection, viewer.account.id, "Imported feeds", f"{new:,} new", "/admin/feeds")
    known = f"; {len(listed) - new:,} already known" if len(listed) > new else ""
    outcome = f"Added {counted(new, 'feed')}{known}."
    if not rejects:
        return redirect(request, "/admin/feeds", notice=outcome)
    page = _page(db, settings)
    page.problem, page.rejects = f"{outcome} Not added: {len(rejects):,}.", rejects
    return render(request, "admin/feeds.html", page)


@router.get("/opml")
def export_opml(_: Admin, db: Db) -> Response:
    with db.read() as connection:
        opml = write_opml((row.live, row.tags) for row in live_rows(connection))
    headers = {"Content-Disposition": 'attachment; filename="tidings-feeds.opml"'}
    return Response(opml, media_type="text/x-opml", headers=headers)


@router.post("/folders")
def watch_folder(
    request: Request,
    viewer: Admin,
    db: Db,
    settings: Config,
    folder: Annotated[str, Form(max_length=4_000)],
    private: Annotated[bool, Form()] = False,
) -> Response:
    try:
        path = permitted_folder(folder, settings.import_folders)
    except InputError as error:
        return _refuse(request, db, settings, error)
    with db.write() as connection:
        link = f"/admin/feeds/{feeds.add_folder(connection, path.name, str(path), private)}"
        log_action(connection, viewer.account.id, "Watched folder", path.name, link)
    return redirect(request, "/admin/feeds", notice=f"Watching {path}.")


@router.post("/poll")
def poll_all(request: Request, viewer: Admin, db: Db) -> Response:
    with db.write() as connection:
        feeds.poll_now(connection)
        log_action(connection, viewer.account.id, "Polled all feeds", link="/admin/feeds")
    return redirect(request, "/admin/feeds", notice="All feeds are being polled.")


def _refuse(
    request: Request,
    db: Database,
    settings: Settings,
    error: InputError,
    form: AddForm | None = None,
) -> Response:
    page = _page(db, settings)
    page.problem, page.form = str(error), form or page.form
    return render(request, "admin/feeds.html", page, status=400)


def _page(
    db: Database, settings: Settings, number: int = 1, health: Health | None = None, find: str = ""
) -> FeedsPage:
    with db.read() as connection:
        everything = live_rows(connection)
        wanted = [row for row in everything if health in (None, row.health) and _has(row, find)]
        wanted.sort(key=lambda row: row.health not in ("stale", "failing"))
        rows = paged(lambda limit, offset: wanted[offset : offset + limit], number, _PER_PAGE)
        stories = count_stories_of(connection, [row.live.input.id for row in rows.rows])
        fetches = count_fetches(connection)
    tally = Counter(row.health for row in everything)
    counts = [(each, tally[each]) for each in _WORST_FIRST if tally[each]]
    return FeedsPage(
        rows, stories, counts, health, find, fetches, settings.import_folders, AddForm()
    )


def _has(row: LiveRow, find: str) -> bool:
    texts = row.live.input.name, row.live.input.location, *row.tags
    return any(find.strip().casefold() in text.casefold() for text in texts)
