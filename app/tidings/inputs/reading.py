"""A path to its stories: through folders and archives to the reader of each file."""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tidings.inputs import archives, limits
from tidings.inputs.archives import Allowance
from tidings.inputs.cleaning import storable
from tidings.inputs.columns import FIELDS
from tidings.inputs.dates import parse_date
from tidings.inputs.document import Document, Item, leaves
from tidings.inputs.finishing import finish
from tidings.inputs.recognition import format_of
from tidings.model.errors import InputError, TidingsError
from tidings.model.story import ReadOptions, Reject

_log = logging.getLogger(__name__)

_CLUTTER = {"__MACOSX", "Thumbs.db", "desktop.ini"}


def read(
    path: Path,
    options: ReadOptions,
    media: Path | None = None,
    *,
    only: Iterable[Path] | None = None,
    origin: str | None = None,
) -> Iterator[Item]:
    """Bad content gives a Reject and the rest goes on; only unusable `options` raise.

    Recordings that come out of an archive are kept in the folder `media`. Of a folder, `only`
    some files can be read. `origin` is the address from which the file was downloaded.
    """
    check_options(options)
    document = Document(path, origin or str(path), options, media=media)
    items = _read(document, None, 0) if only is None else _read_members(document, only, None, 0)
    return (_storable(item) if isinstance(item, Reject) else item for item in items)


def check_options(options: ReadOptions) -> None:
    parse_date(options.date, options.day_first)
    for field in options.columns:
        if field not in FIELDS:
            raise InputError(f"a story has no field “{field}”; its fields are {', '.join(FIELDS)}")


def _read(document: Document, allowance: Allowance | None, depth: int) -> Iterator[Item]:
    try:
        if document.path.is_dir():
            yield from _or_reject(_read_folder(document, allowance, depth), document, "files")
        elif not document.path.is_file():
            exists = document.path.exists()
            yield document.reject("it is not a regular file" if exists else "there is no such file")
        elif archives.is_compressed(document) or archives.is_archive(document):
            allowed = allowance or Allowance(document.size)
            yield from _or_reject(_read_archive(document, allowed, depth + 1), document, "files")
        else:
            reader = partial(format_of(document).read, document)
            stories = finish(reader, storable(document.origin), document.options)
            yield from _or_reject(stories, document, "stories")
    except TidingsError as error:
        yield document.reject(str(error))
    except OSError as error:
        yield document.reject(f"it cannot be read: {error.strerror or error}")
    except RecursionError:
        yield document.reject("it is nested too deeply")
    except Exception as error:  # libraries fail in their own ways on damaged files
        _log.debug("Reading %s failed", document.origin, exc_info=True)
        yield document.reject(f"it seems damaged: {type(error).__name__}: {error}")


def _or_reject(items: Iterator[Item], document: Document, what: str) -> Iterator[Item]:
    if (first := next(items, None)) is not None:
        yield first
        yield from items
    elif what == "files" or not format_of(document).may_be_silent:
        yield document.reject(f"it holds no {what}")


def _read_folder(folder: Document, allowance: Allowance | None, depth: int) -> Iterator[Item]:
    unreadable: list[OSError] = []
    yield from _read_members(folder, files_in(folder.path, unreadable), allowance, depth)
    for error in unreadable:
        yield Reject(str(error.filename), "", f"it cannot be read: {error.strerror}")


def _read_members(
    folder: Document, paths: Iterable[Path], allowance: Allowance | None, depth: int
) -> Iterator[Item]:
    for path in paths:
        origin = f"{folder.origin}/{path.relative_to(folder.path).as_posix()}"
        if leaves(path, folder.path):
            yield Reject(origin, "", "it is a link that leads out of the folder")
        elif not path.is_dir():
            member = replace(folder, path=path, origin=origin, in_folder=True)
            yield from _read(member, allowance, depth)


def files_in(folder: Path, unreadable: list[OSError]) -> Iterator[Path]:
    """At any depth, without clutter. Links to folders are listed, and not followed."""
    for parent, folders, files in os.walk(folder, onerror=unreadable.append):
        links = [name for name in folders if Path(parent, name).is_symlink()]
        folders[:] = sorted(name for name in folders if not _is_clutter(name, files))
        yield from (Path(parent, n) for n in sorted(files + links) if not _is_clutter(n, []))


def _is_clutter(name: str, beside: list[str]) -> bool:
    """Hidden files, Office's lock files, and the pictures that a browser saves with a page."""
    page = name.removesuffix("_files")
    belongs_to_page = page != name and (f"{page}.html" in beside or f"{page}.htm" in beside)
    return name.startswith((".", "~$")) or name in _CLUTTER or belongs_to_page


def _read_archive(archive: Document, allowance: Allowance, depth: int) -> Iterator[Item]:
    if depth > limits.ARCHIVE_NESTING:
        raise InputError(f"archives are nested deeper than the limit of {limits.ARCHIVE_NESTING}")
    with TemporaryDirectory(prefix="tidings-") as name:
        folder = replace(archive, path=Path(name), temporary=True, shows={})
        if archives.is_compressed(archive):
            yield from archives.decompress(archive, folder.path, allowance)
            for path in folder.path.iterdir():
                yield from _read(replace(folder, path=path), allowance, depth)
        else:
            yield from archives.unpack(archive, folder.path, allowance)
            yield from _read_folder(folder, allowance, depth)


def _storable(reject: Reject) -> Reject:
    return Reject(storable(reject.origin), reject.place, storable(reject.reason), reject.question)
