"""Looking into a watched folder."""

import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from tidings.inputs.reading import files_in
from tidings.model.errors import InputError

_UNFINISHED = (".part", ".partial", ".crdownload", ".download", ".filepart", ".tmp")


def permitted_folder(typed: str, import_folders: Sequence[Path]) -> Path:
    """Its real path. A relative one is taken to be in the first of the import folders."""
    roots = [Path(os.path.realpath(root.expanduser())) for root in import_folders]
    if not roots:
        raise InputError("No folder may be watched until TIDINGS_IMPORT_FOLDERS names one.")
    named = typed.strip().strip('"').replace("\0", "")
    folder = Path(os.path.realpath(roots[0] / os.path.expanduser(named)))  # noqa: PTH111
    if not any(folder.is_relative_to(root) for root in roots):
        raise InputError("The folder is not within TIDINGS_IMPORT_FOLDERS.")
    if not os.path.isdir(folder):  # noqa: PTH112
        raise InputError("There is no such folder.")
    return folder


def file_states(folder: Path) -> tuple[dict[int, Path], list[OSError]]:
    """Each file under a number that changes when it does, and what could not be listed."""
    states: dict[int, Path] = {}
    unreadable: list[OSError] = []
    for path in files_in(folder, unreadable):
        if path.suffix.lower() not in _UNFINISHED:
            with suppress(OSError):  # it has just been moved
                status = path.stat()
                state = ascii((str(path), status.st_size, status.st_mtime_ns)).encode()
                states[int.from_bytes(blake2b(state, digest_size=8).digest())] = path
    return states, unreadable


def settled(new: dict[int, Path], earlier: Collection[int]) -> dict[int, Path]:
    """Those that were the same at the look before. Captions wait for their recording."""
    growing = {_show(path) for state, path in new.items() if state not in earlier}
    return {state: path for state, path in new.items() if _show(path) not in growing}


def _show(path: Path) -> tuple[Path, str]:
    """show.mp4, show.srt and show.en.srt belong together; news.1.csv and news.2.csv do not."""
    stem, _, qualifier = path.stem.rpartition(".")
    return path.parent, stem if stem and qualifier.isalpha() else path.stem
