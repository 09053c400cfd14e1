"""What runs in the pool besides `analyse`. Each of its processes imports this, and no database."""

import logging
from functools import cache, lru_cache
from pathlib import Path

from tidings.labels.collection import Collection
from tidings.labels.describe import Dossier, describe
from tidings.labels.thesaurus import default_thesaurus
from tidings.model.analysis import Doubt
from tidings.model.errors import MissingError
from tidings.model.labels import Labels
from tidings.model.thesaurus import Thesaurus
from tidings.text.analysis import analyse
from tidings.text.names import installed_model, judge

_log = logging.getLogger(__name__)


def load_models() -> None:
    analyse([("Tidings", "The worker is ready for the news of the day.")])
    default_thesaurus()


def judge_names(doubtful: list[Doubt], cache_folder: Path) -> list[dict[str, str]]:
    return [judge(doubtful, _english_model(cache_folder))]


def label(
    dossiers: list[Dossier], collection: Collection, thesaurus: bytes | None, words: int
) -> list[Labels]:
    return describe(dossiers, collection, _thesaurus(thesaurus), words)


@cache
def _english_model(cache_folder: Path) -> Path | None:
    from tidings.inputs.downloads import ensure_spacy_model

    try:
        return None if installed_model("en") else ensure_spacy_model(cache_folder)
    except MissingError as error:
        _log.warning("%s Until then, names are found without it.", error)
        return None


@lru_cache(maxsize=1)
def _thesaurus(stored: bytes | None) -> Thesaurus:
    return Thesaurus.from_bytes(stored) if stored else default_thesaurus()
