"""Bursts."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter

from tidings.model.paging import Page
from tidings.store.browsing.bursts import (
    ShownBurst,
    find_burst,
    page_of_burst_stories,
    page_of_bursts,
)
from tidings.store.browsing.story_rows import StoryRow
from tidings.web.access import Db, Reader
from tidings.web.api.paging import Paged, Paging, pages_of
from tidings.web.parameters import BurstId, Selected

router = APIRouter(prefix="/api/bursts", tags=["Bursts"])


@dataclass(frozen=True)
class BurstWithStories:
    burst: ShownBurst
    stories: Page[StoryRow]


@router.get("")
def bursts(
    viewer: Reader, db: Db, selection: Selected, paging: Annotated[Paging, pages_of(15)]
) -> Page[ShownBurst]:
    """Strongest first. Without `from` and `to`, those of the latest period that has news."""
    with db.read() as connection:
        return page_of_bursts(connection, selection.scope(connection, viewer), *paging)


@router.get("/{burst_id}")
def burst(viewer: Reader, db: Db, burst_id: BurstId, paging: Paged) -> BurstWithStories:
    """One burst and its stories, those with the most of its features first."""
    with db.read() as connection:
        return BurstWithStories(
            find_burst(connection, viewer.audience, burst_id),
            page_of_burst_stories(connection, viewer.audience, burst_id, *paging),
        )
