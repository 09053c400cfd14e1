"""spaCy's verdicts on doubtful names. The process that gives them imports little else."""

import logging
from functools import cache
from pathlib import Path

from tidings.inputs.downloads import ensure_spacy_model
from tidings.model.analysis import Doubt
from tidings.model.errors import MissingError
from tidings.text.names import installed_model, judge

_log = logging.getLogger(__name__)


def judge_names(doubtful: list[Doubt], cache_folder: Path) -> list[dict[str, str]]:
    return [judge(doubtful, _english_model(cache_folder))]


def load_judge(cache_folder: Path) -> None:
    judge_names([Doubt("en", "Tidings", "Welcome to ", ".")], cache_folder)


@cache
def _english_model(cache_folder: Path) -> Path | None:
    try:
        return None if installed_model("en") else ensure_spacy_model(cache_folder)
    except MissingError as error:
        _log.warning("%s Until then, names are found without it.", error)
        return None
