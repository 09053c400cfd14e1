"""Whole searches and dossiers as downloads."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse

from tidings.store.export_formats import ExportFormat
from tidings.store.export_paging import Exported, export_rows, within_dossier
from tidings.web.access import Db, Reader
from tidings.web.addresses import LARGEST_ID
from tidings.web.parameters import Selected

router = APIRouter(prefix="/api", tags=["Export"])

_MEDIA_TYPES = {"jsonl": "application/x-ndjson", "csv": "text/csv"}


@router.get(
    "/export/{rows}",
    response_class=StreamingResponse,
    responses={200: {"content": {media_type: {} for media_type in _MEDIA_TYPES.values()}}},
)
def export(
    viewer: Reader,
    db: Db,
    rows: Exported,
    selected: Selected,
    form: Annotated[ExportFormat, Query(alias="format")] = "jsonl",
    dossier: Annotated[int | None, Query(ge=1, le=LARGEST_ID)] = None,
) -> StreamingResponse:
    """Every matching story, or every dossier or burst that has one, as `tidings export` gives."""
    query = within_dossier(db, selected.whole, dossier, viewer.audience)
    name = f"tidings-dossier-{dossier}-{rows}" if dossier else f"tidings-{rows}"
    return StreamingResponse(
        export_rows(db, rows, query, viewer.audience, form),
        media_type=_MEDIA_TYPES[form],
        headers={"Content-Disposition": f'attachment; filename="{name}.{form}"'},
    )
