"""What runs in the pool besides `analyse`. Each of its processes imports this, and no database."""

from functools import lru_cache

from tidings.labels.collection import Collection
from tidings.labels.describe import Dossier, describe
from tidings.labels.thesaurus import default_thesaurus
from tidings.labels.usage import english_verbs
from tidings.model.labels import Labels
from tidings.model.thesaurus import Thesaurus
from tidings.text.analysis import analyse

PLAIN_STORY = "Tidings", "The worker is ready for the news of the day."


def load_models() -> None:
    ready_to_analyse()
    ready_to_label()


def ready_to_analyse() -> None:
    analyse([PLAIN_STORY])


def ready_to_label() -> None:
    english_verbs()
    default_thesaurus()


def label(
    dossiers: list[Dossier], collection: Collection, thesaurus: bytes | None, words: int
) -> list[Labels]:
    return describe(dossiers, collection, _thesaurus(thesaurus), words)


@lru_cache(maxsize=1)
def _thesaurus(stored: bytes | None) -> Thesaurus:
    return Thesaurus.from_bytes(stored) if stored else default_thesaurus()
