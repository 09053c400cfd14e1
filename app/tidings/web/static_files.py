"""Style sheets and scripts, compressed once and cached by browsers until they change."""

import gzip
from functools import cache, lru_cache
from hashlib import sha256
from importlib.metadata import distribution
from mimetypes import MimeTypes
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response

from tidings.folders import shipped

PLOTLY = "vendor/plotly.min.js"
_FOR_EVER = "public, max-age=31536000, immutable"
_TYPES = MimeTypes()  # Python's own table: on Windows the system's may call scripts plain text

router = APIRouter()


@cache
def _own_files() -> dict[str, Path]:
    folder = shipped("static")
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path for path in files}


@cache
def _files() -> dict[str, Path]:
    plotly = distribution("plotly").locate_file("plotly/package_data/plotly.min.js")
    return _own_files() | {PLOTLY: Path(str(plotly))}


@cache
def _version(of_plotly: bool) -> str:
    """Our files share one version, so that a module's relative imports carry it too."""
    content = sha256()
    for path in [_files()[PLOTLY]] if of_plotly else _own_files().values():
        content.update(path.read_bytes())
    return content.hexdigest()[:10]


def static_path(name: str) -> str:
    return f"/static/v{_version(name == PLOTLY)}/{name}"


@lru_cache(maxsize=256)
def _compressed(path: Path, _modified: float) -> bytes:
    return gzip.compress(path.read_bytes(), compresslevel=6, mtime=0)


@router.get("/static/{version}/{name:path}")
def static_file(request: Request, version: str, name: str) -> Response:
    if (path := _files().get(name)) is None:
        raise HTTPException(404)
    is_current = static_path(name) == f"/static/{version}/{name}"
    headers = {"Cache-Control": _FOR_EVER if is_current else "no-cache", "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("accept-encoding", ""):
        headers["Content-Encoding"] = "gzip"
        content = _compressed(path, path.stat().st_mtime)
    else:
        content = path.read_bytes()
    return Response(content, headers=headers, media_type=_TYPES.guess_type(name)[0] or "text/plain")
