"""Where the folders that ship with the package are."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).resolve().parent


def shipped(name: Literal["templates", "static", "migrations"]) -> Path:
    """A wheel has them inside the package; a checkout has them at its top."""
    inside = _PACKAGE / name
    return inside if inside.is_dir() else _PACKAGE.parents[1] / name
