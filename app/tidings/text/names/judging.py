"""A second opinion from spaCy on the spellings of which the tagger is unsure.

spaCy's recogniser costs thirty times all the rest of the analysis, so, like Novalist's own hybrid,
it sees each doubtful spelling once, in one stretch of context, and its verdict is remembered.
"""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from tidings.model.analysis import Analysis, Doubt, NameType

NO_NAME = "none"
# The labels of spaCy's English, multilingual, Scandinavian and Polish models.
TYPES_OF_LABELS: dict[str, NameType] = {
    **dict.fromkeys(("PERSON", "PER", "PRS", "persName"), "person"),
    **dict.fromkeys(("ORG", "ORGANIZATION", "GPE_ORG", "orgName"), "org"),
    **dict.fromkeys(("GPE", "LOC", "FAC", "GPE_LOC", "placeName", "geogName"), "place"),
}


def doubts(analyses: Iterable[Analysis]) -> dict[str, Doubt]:
    """The first doubt about each spelling, by the key of its verdict."""
    first: dict[str, Doubt] = {}
    for analysis in analyses:
        for doubt in analysis.doubts:
            first.setdefault(doubt.key, doubt)
    return first


def judge(doubtful: Sequence[Doubt], english_model: Path | None = None) -> dict[str, str]:
    """A name type or `NO_NAME` by key. Doubts in a language without a model get no verdict."""
    by_language = defaultdict(list)
    for doubt in doubtful:
        by_language[doubt.language].append(doubt)
    verdicts = {}
    for language, asked in by_language.items():
        model = installed_model(language) or (english_model if language == "en" else None)
        if model is None:
            continue
        recogniser = _recogniser(model)
        with recogniser.memory_zone():
            docs = recogniser.pipe(each.before + each.spelling + each.after for each in asked)
            for doubt, doc in zip(asked, docs, strict=True):
                verdicts[doubt.key] = _verdict(doubt, doc)
    return verdicts


def installed_model(language: str) -> str | None:
    """The package name of a spaCy model that the user has installed for the language."""
    names = (name for name in _installed_models() if name.startswith(f"{language}_"))
    return min(names, default=None)


@cache
def _installed_models() -> list[str]:
    return [model.name for model in entry_points(group="spacy_models")]


@cache
def _recogniser(model: str | Path) -> Any:
    with _without_torch():
        import spacy

    unused = ["tagger", "morphologizer", "parser", "senter", "attribute_ruler", "lemmatizer"]
    recogniser = spacy.load(model, exclude=unused)
    if "tok2vec" in recogniser.pipe_names and not recogniser.get_pipe("tok2vec").listeners:  # type: ignore[attr-defined]
        recogniser.remove_pipe("tok2vec")
    return recogniser


@contextmanager
def _without_torch() -> Iterator[None]:
    """spaCy imports PyTorch if it finds it: 1.5 s and 170 MB that only a user's model may need."""
    hidden = "torch" not in sys.modules and not _installed_models()
    if hidden:
        sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        if hidden:
            del sys.modules["torch"]


def _verdict(doubt: Doubt, doc: Any) -> str:
    last = len(doubt.before) + len(doubt.spelling) - 1
    labels = (name.label_ for name in doc.ents if name.start_char <= last < name.end_char)
    return TYPES_OF_LABELS.get(next(labels, ""), NO_NAME)
