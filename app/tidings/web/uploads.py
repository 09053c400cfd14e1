"""Uploaded files. Each batch has a folder of its own, which becomes one input."""

import re
import secrets
import shutil
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PureWindowsPath

from msgspec.structs import replace
from starlette.datastructures import FormData, UploadFile
from starlette.requests import Request

from tidings.model.errors import InputError, NotFoundError, StoreError
from tidings.model.story import Reject
from tidings.settings import Settings

_KEY = re.compile("u[0-9a-f]{16}")
_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"|?*\ud800-\udfff]')
_STEM_BYTES, _SUFFIX_BYTES = 200, 20  # file systems allow 255 in all


@dataclass
class Upload:
    key: str
    folder: Path

    @property
    def name(self) -> str:
        first, *others = sorted(path.name for path in self.folder.iterdir()) or ["No files"]
        return f"{first} and {len(others):,} more" if others else first


async def large_form(request: Request) -> FormData:
    """A declared form is read before the guard has run, and so has the small size limit."""
    return await request.form()


def files_of(form: FormData) -> list[UploadFile]:
    return [f for f in form.getlist("files") if isinstance(f, UploadFile) and f.filename]


def save(settings: Settings, files: Sequence[UploadFile]) -> Upload:
    if not files:
        raise InputError("Choose one or more files first.")
    key = f"u{secrets.token_hex(8)}"
    folder = settings.uploads / key
    try:
        folder.mkdir(parents=True)
        for file in files:
            with _free_path(folder, file.filename or "").open("xb") as target:
                shutil.copyfileobj(file.file, target)
    except OSError as error:
        shutil.rmtree(folder, ignore_errors=True)
        raise StoreError(f"The upload could not be saved: {error.strerror}.") from error
    return Upload(key, folder)


def _free_path(folder: Path, sent_name: str) -> Path:
    """The name stays if it can: it may hold the date, or pair a recording with its captions."""
    base = PureWindowsPath(_UNSAFE.sub("_", sent_name)).name  # splits at both kinds of slash
    name = Path(base.lstrip(". ~$") or "upload")  # the readers skip hidden files
    stem, suffix = _cut(name.stem, _STEM_BYTES), _cut(name.suffix, _SUFFIX_BYTES)
    paths = (folder / (stem + (f" ({n})" if n > 1 else "") + suffix) for n in count(1))
    return next(path for path in paths if not path.exists())


def _cut(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")


def find(settings: Settings, key: str) -> Upload:
    if not _KEY.fullmatch(key) or not (settings.uploads / key).is_dir():
        raise NotFoundError("There is no such upload.")
    return Upload(key, settings.uploads / key)


def other_than(settings: Settings, keys: Collection[str]) -> list[Upload]:
    folders = (f for f in sorted(settings.uploads.glob("*")) if _KEY.fullmatch(f.name))
    return [Upload(folder.name, folder) for folder in folders if folder.name not in keys]


def with_short_origin(settings: Settings, reject: Reject) -> Reject:
    """An uploaded file goes by the name that it was sent with."""
    origin = Path(reject.origin)
    if not origin.is_relative_to(settings.uploads):
        return reject
    return replace(reject, origin="/".join(origin.relative_to(settings.uploads).parts[1:]))
