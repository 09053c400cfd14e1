"""Unpacking zip, tar, gzip, bzip2 and xz, within limits and only into the given folder."""

import bz2
import gzip
import lzma
import re
import tarfile
import zipfile
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO

from tidings.inputs import limits
from tidings.inputs.document import Document
from tidings.model.errors import InputError
from tidings.model.story import Reject

_COMPRESSIONS: dict[bytes, Callable[[BinaryIO], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)
_OFFICE_PARTS = {"[Content_Types].xml", "META-INF/manifest.xml"}
_BLOCK_BYTES = 1 << 16


class TooLargeError(InputError):
    """Ends the whole archive, where damage costs only one member."""


@dataclass
class Allowance:
    """What one archive, with all the archives inside it, may still unpack to."""

    packed: int
    unpacked: int = 0
    members: int = 0

    def check(self, size: int, members: int = 0) -> None:
        limit = max(limits.UNPACKED_FREELY, self.packed * limits.UNPACKED_RATIO)
        limit = min(limit, limits.UNPACKED_BYTES)
        if self.unpacked + size > limit:
            raise TooLargeError(
                f"it unpacks to more than {limit // limits.MB:,} MB, the limit for an archive of "
                "its size; unpack it yourself if you trust it"
            )
        if self.members + members > limits.ARCHIVE_MEMBERS:
            raise TooLargeError(f"it holds more than the limit of {limits.ARCHIVE_MEMBERS:,} files")


def zip_names(document: Document) -> set[str]:
    """Empty for anything but a sound zip."""
    if document.magic.startswith(b"PK") and zipfile.is_zipfile(document.path):
        with zipfile.ZipFile(document.path) as archive:
            return set(archive.namelist())
    return set()


def check_office_size(document: Document) -> None:
    """Office files are zips that their libraries unpack in memory."""
    if zip_names(document):
        with zipfile.ZipFile(document.path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        Allowance(document.size).check(size)
        limits.check_size(size, limits.OFFICE_BYTES, "unpacked, the file")


def is_compressed(document: Document) -> bool:
    return any(re.match(magic, document.magic) for magic in _COMPRESSIONS)


def is_archive(document: Document) -> bool:
    if document.magic.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return not zip_names(document) & _OFFICE_PARTS
    return document.magic[257:262] == b"ustar"


def decompress(document: Document, folder: Path, allowance: Allowance) -> Iterator[Reject]:
    """Writes one file. What precedes any damage is kept, so that it can still be read."""
    opener = next(o for magic, o in _COMPRESSIONS.items() if re.match(magic, document.magic))
    name = re.sub(r"(?i)\.(gz|gzip|bz2|xz)$", "", document.name).lstrip(".") or "content"
    try:
        with document.path.open("rb") as packed, opener(packed) as content:
            # Measured against the part read so far, a large bomb shows as soon as a small one.
            for written in _write(content, folder / name, allowance):
                Allowance(packed.tell()).check(written)
    except _DAMAGE as error:
        yield document.reject(f"it is damaged or cut short, and was read up to there: {error}")


def unpack(document: Document, folder: Path, allowance: Allowance) -> Iterator[Reject]:
    members = _zip_members if document.magic.startswith(b"PK") else _tar_members
    try:
        for name, opener in members(document.path, allowance):
            target = None
            try:
                allowance.check(0, 1)
                allowance.members += 1
                target = _target(folder, name, allowance.members)
                with opener() as content:
                    deque(_write(content, target, allowance), maxlen=0)
            except TooLargeError:
                raise
            except (InputError, NotImplementedError, *_DAMAGE) as error:
                if target and target.is_file():
                    target.unlink()
                yield Reject(f"{document.origin}/{name}", "", f"it cannot be unpacked: {error}")
    except _DAMAGE as error:
        yield document.reject(f"the archive is damaged or cut short: {error}")


_Members = Iterator[tuple[str, Callable[[], Any]]]


def _zip_members(path: Path, allowance: Allowance) -> _Members:
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        allowance.check(sum(member.file_size for member in members), len(members))
        if any(member.flag_bits & 1 for member in members):
            raise InputError("the archive has a password; unpack it first")
        for member in members:
            yield member.filename, partial(archive.open, member)


def _tar_members(path: Path, allowance: Allowance) -> _Members:
    with tarfile.open(path, "r:") as archive:
        for member in archive:
            if member.isfile():
                allowance.check(member.size)
                yield member.name, partial(archive.extractfile, member)
            elif not member.isdir():
                yield member.name, _refuse_link


def _refuse_link() -> None:
    raise InputError("it is a link or a device")


def _target(folder: Path, name: str, number: int) -> Path:
    parts = PurePosixPath(name.replace("\\", "/").replace(":", "_").lstrip("/")).parts
    if not parts or ".." in parts:
        raise InputError("its name points outside the archive")
    target = folder.joinpath(*parts)
    if target.exists():  # two members may have one name
        target = target.with_name(f"({number}) {target.name}")
    target.parent.mkdir(parents=True, exist_ok=True)
    return target


def _write(content: Any, target: Path, allowance: Allowance) -> Iterator[int]:
    """Yields the number of bytes written so far."""
    with target.open("wb") as file:
        while block := content.read1(_BLOCK_BYTES):
            allowance.check(len(block))
            allowance.unpacked += len(block)
            file.write(block)
            yield file.tell()
