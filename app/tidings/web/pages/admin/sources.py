"""Renaming, describing and merging sources."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal, get_args

from fastapi import APIRouter, Form, Request, Response

from tidings.store.action_log import log_action
from tidings.store.housekeeping.sources import (
    Source,
    SourceKind,
    describe_source,
    list_sources,
    merge_sources,
)
from tidings.web.access import Admin, Db
from tidings.web.addresses import FormId, Id, PageNumber
from tidings.web.pages.admin.paging import Paged, paged
from tidings.web.parameters import FormText
from tidings.web.rendering import redirect, render

router = APIRouter(prefix="/admin/sources")

_PER_PAGE = 50


@dataclass
class SourcesPage:
    sources: Paged[Source]
    q: str
    kinds: tuple[str, ...] = get_args(SourceKind)


@router.get("")
def sources_page(request: Request, _: Admin, db: Db, q: str = "", page: PageNumber = 1) -> Response:
    with db.read() as connection:
        listed = paged(partial(list_sources, connection, q), page, _PER_PAGE)
    return render(request, "admin/sources.html", SourcesPage(listed, q))


@router.post("/merge")
def merge(
    request: Request,
    viewer: Admin,
    db: Db,
    source: Annotated[set[FormId], Form(default_factory=set)],
) -> Response:
    with db.write() as connection:
        kept, others = merge_sources(connection, source)
        done = f"{', '.join(others)} into {kept}"
        log_action(connection, viewer.account.id, "Merged sources", done)
    return redirect(request, "/admin/sources", notice=f"Merged {done}.", q=kept)


@router.post("/{source_id}")
def describe(
    request: Request,
    viewer: Admin,
    db: Db,
    source_id: Id,
    name: Annotated[str, Form(max_length=200)],
    kind: Annotated[SourceKind | Literal[""], Form()] = "",
    country: Annotated[str, Form(max_length=60)] = "",
    q: FormText = "",
    page: Annotated[FormId, Form()] = 1,
) -> Response:
    with db.write() as connection:
        describe_source(connection, source_id, name, kind or None, country)
        log_action(connection, viewer.account.id, "Changed source", name)
    return redirect(request, "/admin/sources", notice=f"Saved {name}.", q=q, page=page)
