"""Single stories."""

from fastapi import APIRouter

from tidings.clustering.explain import closest
from tidings.store.browsing.reasons import Reasons, reasons_for
from tidings.store.browsing.story import StoryRecord, find_story, read_story
from tidings.web.access import Db, Reader
from tidings.web.addresses import Id
from tidings.web.parameters import VersionNumber

router = APIRouter(prefix="/api/stories", tags=["Stories"])


@router.get("/{story_id}")
def story(viewer: Reader, db: Db, story_id: Id, version: VersionNumber = None) -> StoryRecord:
    """The text, names and metadata of a story, in its current version unless one is given."""
    with db.read() as connection:
        return read_story(connection, viewer.audience, story_id, version)


@router.get("/{story_id}/why")
def why(viewer: Reader, db: Db, story_id: Id) -> Reasons:
    """Why the story is in its dossier."""
    with db.read() as connection:
        found = find_story(connection, viewer.audience, story_id)
        return reasons_for(connection, viewer.audience, found, closest)
