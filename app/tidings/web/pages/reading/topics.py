"""The tree of topics."""

from dataclasses import dataclass

from fastapi import APIRouter, Request, Response

from tidings.store.browsing.scope import Scope
from tidings.store.browsing.topics import Topic, topic_tree
from tidings.web.access import Db, Reader
from tidings.web.pages.reading.periods import PeriodControl, period_control
from tidings.web.parameters import Selected, Selection
from tidings.web.rendering import render

router = APIRouter()


@dataclass(frozen=True)
class TopicsPage:
    selection: Selection
    scope: Scope
    control: PeriodControl | None
    topics: list[Topic]


@router.get("/topics")
def topics_page(request: Request, viewer: Reader, db: Db, selection: Selected) -> Response:
    with db.read() as connection:
        scope = selection.scope(connection, viewer)
        topics = topic_tree(connection, viewer.audience, scope.hits)
    control = period_control(scope.calendar, scope.period)
    return render(request, "reading/topics.html", TopicsPage(selection, scope, control, topics))
