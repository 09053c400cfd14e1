"""What a reader is given, and what it gives back."""

import hashlib
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TextIO

from tidings.inputs import limits
from tidings.inputs.encoding import SAMPLE_BYTES, encoding_of
from tidings.model.errors import InputError
from tidings.model.recording import Untranscribed
from tidings.model.story import ReadOptions, Reject, Story

Item = Story | Untranscribed | Reject


class Draft(Story, kw_only=True):
    """A story whose date is still as written: only the whole file can say what 01/02 means."""

    place: str = ""
    date: object = None
    date_is_optional: bool = False  # an unreadable date leaves it undated instead of rejected


@dataclass(frozen=True)
class Document:
    """One file on disk. A member of an archive has been unpacked to a temporary folder."""

    path: Path
    origin: str
    options: ReadOptions
    temporary: bool = False
    in_folder: bool = False  # the files beside it are being read too
    media: Path | None = None  # where recordings go that must outlast their archive
    # The files of the folder that is being read, by show. All documents of one reading share it.
    shows: dict[Path, dict[str, list[Path]]] = field(default_factory=dict, compare=False)

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @cached_property
    def size(self) -> int:
        return self.path.stat().st_size

    @cached_property
    def magic(self) -> bytes:
        with self.path.open("rb") as file:
            return file.read(SAMPLE_BYTES)

    @cached_property
    def head(self) -> str:
        """The start of the file as text, without leading space."""
        return self.magic.decode(self._head_encoding, "replace").lstrip("\ufeff \t\r\n")

    @cached_property
    def _head_encoding(self) -> str:
        return encoding_of(self.magic)

    @cached_property
    def encoding(self) -> str:
        if self.size <= len(self.magic):
            return self._head_encoding
        # Blocks of plain ASCII say nothing about the encoding of the rest.
        with self.path.open("rb") as file:
            blocks = iter(lambda: file.read(SAMPLE_BYTES) + file.readline(SAMPLE_BYTES), b"")
            telling = next((block for block in blocks if not block.isascii()), None)
        return encoding_of(telling) if telling else self._head_encoding

    def open_text(self) -> TextIO:
        return self.path.open(encoding=self.encoding, errors="replace")

    def read_text(self) -> str:
        limits.check_size(self.size, limits.DOCUMENT_BYTES, "the file")
        with self.open_text() as file:
            return file.read()

    def read_bytes(self) -> bytes:
        limits.check_size(self.size, limits.DOCUMENT_BYTES, "the file")
        return self.path.read_bytes()

    def reject(self, reason: str, place: str = "") -> Reject:
        return Reject(self.origin, place, reason)

    def lasting_path(self) -> Path:
        """A path to this file that still works after reading has ended."""
        if not self.temporary:
            return self.path.absolute()
        if self.media is None:
            raise InputError("a recording inside an archive has to be unpacked first")
        kept = self.media / content_name(self.path) / self.name
        if not kept.exists() or kept.stat().st_size != self.size:
            kept.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.path, kept)
        return kept


def content_name(recording: Path) -> str:
    """The name of its folder within the media folder."""
    with recording.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def leaves(path: Path, folder: Path) -> bool:
    """Whether `path` is a link to something outside `folder`."""
    return path.is_symlink() and not path.resolve().is_relative_to(folder.resolve())


@dataclass(frozen=True)
class Format:
    name: str
    read: Callable[[Document], Iterable[Item]]
    recognises: Callable[[Document], bool]  # by content
    suffixes: tuple[str, ...] = ()  # decides when no format recognises the content
    may_be_silent: bool = False  # its file can be read as part of another, and give nothing
