"""What labels in the pool. Each of its processes imports this, and no database."""

from functools import lru_cache

from tidings.labels.collection import Collection
from tidings.labels.describe import Dossier, describe
from tidings.labels.thesaurus import default_thesaurus
from tidings.labels.usage import english_verbs
from tidings.model.labels import Labels
from tidings.model.thesaurus import Thesaurus
from tidings.text.wordlists import lexicon
from tidings.worker.parcels import Parcel


def ready_to_label() -> None:
    english_verbs()
    lexicon("en")
    default_thesaurus()


def label(
    dossiers: list[Dossier], collection: Collection, thesaurus: bytes | None, words: int
) -> list[Labels]:
    return Parcel(describe(dossiers, collection, _thesaurus(thesaurus), words), Labels)


@lru_cache(maxsize=1)
def _thesaurus(stored: bytes | None) -> Thesaurus:
    return Thesaurus.from_bytes(stored) if stored else default_thesaurus()
