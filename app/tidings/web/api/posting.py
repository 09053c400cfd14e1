"""Stories sent by a program."""

from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request
from pydantic import BaseModel, ConfigDict

from tidings.model.errors import InputError
from tidings.model.story import ReadOptions, Reject, Story
from tidings.store.inputs import add_input
from tidings.store.receiving import receive
from tidings.web.access import Analyst, Db

router = APIRouter(prefix="/api", tags=["Posting"])

_ORIGIN = "api"
_STORIES_PER_COMMIT = 1000  # others get their turn at writing in between


class PostedStory(BaseModel):
    """It needs `title` or `text`. Other fields are kept as metadata."""

    model_config = ConfigDict(extra="allow")

    title: str | None = None
    text: str | None = None
    id: str | int | None = None
    published: str | None = None
    source: str | None = None
    url: str | None = None
    author: str | None = None
    section: str | None = None
    tags: list[str] | None = None


@dataclass
class RejectedRow:
    place: str
    reason: str


@dataclass
class Posted:
    """`ids` follow the accepted rows; null stands for a story that was deleted for good."""

    added: int = 0
    updated: int = 0
    known: int = 0
    ids: list[int | None] = field(default_factory=list)
    rejected: list[RejectedRow] = field(default_factory=list)


async def _body(request: Request, _viewer: Analyst) -> bytes:
    """Unparsed, so that one bad row does not refuse the others."""
    return await request.body()


_ROW = PostedStory.model_json_schema()
_REQUEST_BODY: dict[str, Any] = {
    "required": True,
    "content": {
        "application/json": {"schema": {"anyOf": [{"type": "array", "items": _ROW}, _ROW]}},
        "application/x-ndjson": {"schema": {"type": "string"}},
    },
}


@router.post("/stories", openapi_extra={"requestBody": _REQUEST_BODY})
def post_stories(
    viewer: Analyst,
    db: Db,
    body: Annotated[bytes, Depends(_body)],
    source: Annotated[str | None, Query(description="For stories that name none.")] = None,
    day_first: Annotated[bool | None, Query(description="How to read 01/02/2024.")] = None,
    private: Annotated[bool, Query(description="Keep these stories from visitors.")] = False,
) -> Posted:
    """Store one story, an array of them or JSON Lines. The worker then places them in dossiers.

    Posting a story again adds nothing. Bad rows are listed and the rest is stored; if no row can be
    used, the status is 400.
    """
    items = _read(body, ReadOptions(source=source, day_first=day_first))
    stories = [item for item in items if isinstance(item, Story)]
    rejected = [RejectedRow(item.place, item.reason) for item in items if isinstance(item, Reject)]
    if rejected and not stories:
        reasons = (f"{row.place or 'the body'}: {row.reason}" for row in rejected[:20])
        raise InputError(f"Nothing was stored. {'; '.join(reasons)}.")

    posted = Posted(rejected=rejected)
    suffix = ", private" if private else ""
    name, place = f"Posted by {viewer.account.name}{suffix}", f"account {viewer.account.id}{suffix}"
    for start in range(0, len(stories), _STORIES_PER_COMMIT):
        with db.write() as connection:
            input_id = add_input(connection, "api", name, place, private=private or None)
            receipt = receive(connection, input_id, stories[start : start + _STORIES_PER_COMMIT])
        posted.added += receipt.added
        posted.updated += receipt.updated
        posted.known += receipt.known
        posted.ids += (story_id or None for story_id in receipt.story_ids)
    return posted


def _read(body: bytes, options: ReadOptions) -> list[object]:
    from tidings.inputs.document import Document
    from tidings.inputs.finishing import finish
    from tidings.inputs.formats.json_records import FORMAT

    if not body.strip():
        raise InputError("The body is empty. Send stories as JSON or JSON Lines.")
    with TemporaryDirectory(prefix="tidings-") as folder:
        document = Document(Path(folder, "posted.json"), _ORIGIN, options)
        document.path.write_bytes(body)
        try:
            return list(finish(lambda: FORMAT.read(document), _ORIGIN, options))
        except (RecursionError, ValueError) as error:
            raise InputError(f"The body cannot be read as JSON: {error}") from error
