"""A broadcast story's recording, thumbnail and player, for whoever may read the story."""

from dataclasses import dataclass
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse

from tidings.model.errors import NotFoundError
from tidings.model.recording import thumbnail_name
from tidings.store.recordings import Transcript, find_segment, read_transcript
from tidings.web.access import Config, Db, Reader
from tidings.web.addresses import Id, PageNumber
from tidings.web.rendering import render

router = APIRouter()

_SUBTYPES = {".mp3": "mpeg"}  # the others are named as their suffix


@dataclass(frozen=True)
class Dock:
    transcript: Transcript


@router.get("/stories/{story_id}/recording")
def recording(story_id: Id, viewer: Reader, db: Db, settings: Config) -> Response:
    with db.read() as connection:
        segment = find_segment(connection, viewer.audience, story_id)
    path = _existing(settings.media, segment.recording, "recording")
    subtype = _SUBTYPES.get(path.suffix, path.suffix[1:])
    return FileResponse(path, media_type=f"{segment.medium}/{subtype}")


@router.get("/stories/{story_id}/thumbnail")
def thumbnail(story_id: Id, viewer: Reader, db: Db, settings: Config) -> Response:
    with db.read() as connection:
        segment = find_segment(connection, viewer.audience, story_id)
    name = segment.recording and thumbnail_name(segment.recording, segment.start)
    return FileResponse(_existing(settings.media, name, "thumbnail"), media_type="image/jpeg")


@router.get("/stories/{story_id}/player")
def player(
    request: Request, story_id: Id, viewer: Reader, db: Db, version: PageNumber | None = None
) -> Response:
    """The part that player.js docks in a dossier."""
    with db.read() as connection:
        transcript = read_transcript(connection, viewer.audience, story_id, version)
    return render(request, "media/dock.html", Dock(transcript))


def _existing(media: Path, name: str | None, what: str) -> Path:
    if name is None or not (media / name).is_file():
        raise NotFoundError(f"This story has no {what}.")
    return media / name
