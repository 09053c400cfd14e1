"""The way from a new installation to its first dossiers."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from tidings.inputs.live.lists import new_feed
from tidings.inputs.live.starter import STARTER_FEEDS, SUGGESTED_GROUP
from tidings.store import feeds
from tidings.store.action_log import log_action
from tidings.store.feeds_health import FirstNews, first_news
from tidings.web.access import Admin, Db
from tidings.web.pages.admin.settings import zone_names
from tidings.web.rendering import redirect, render

router = APIRouter(prefix="/admin/welcome")


@dataclass
class ZoneStep:
    zones: list[str]


@dataclass
class NewsStep:
    groups: dict[str, list[tuple[str, str]]]  # source and address
    suggested: str = SUGGESTED_GROUP


@dataclass
class ReadyStep:
    news: FirstNews


@router.get("")
def zone_step(request: Request, _: Admin) -> Response:
    return render(request, "admin/welcome/zone.html", ZoneStep(zone_names()))


@router.get("/news")
def news_step(request: Request, _: Admin) -> Response:
    step = NewsStep({})
    for group, source, address in STARTER_FEEDS:
        step.groups.setdefault(group, []).append((source, address))
    return render(request, "admin/welcome/news.html", step)


@router.post("/news")
def add_starter_feeds(
    request: Request, viewer: Admin, db: Db, feed: Annotated[list[str] | None, Form()] = None
) -> Response:
    chosen = [
        new_feed(address, f"{source}: {group}", [group], source)
        for group, source, address in STARTER_FEEDS
        if address in (feed or ())
    ]
    if not chosen:
        return redirect(request, "/admin/welcome/news", notice="Tick at least one feed.")
    with db.write() as connection:
        new = sum(is_new for _, is_new in feeds.add_feeds(connection, chosen))
        log_action(
            connection, viewer.account.id, "Added starter feeds", f"{new} new", "/admin/feeds"
        )
    return redirect(request, "/admin/welcome/ready")


@router.get("/ready")
def ready_step(request: Request, _: Admin, db: Db) -> Response:
    with db.read() as connection:
        step = ReadyStep(first_news(connection))
    return render(request, "admin/welcome/ready.html", step, block="live")
