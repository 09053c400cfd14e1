"""Thesaurus topics from statistical profiles (Novalist 4.2).

A concept's profile is a linear model over a dossier's static embedding and its terms, so it can
be assigned although its label occurs nowhere. One softmax runs over all concepts, and a concept's
probability includes that of everything under it.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from tidings.arrays import changes, offsets
from tidings.labels.arrays import places_in, sizes_of, unpacked
from tidings.labels.representatives import vectors_of
from tidings.model.analysis import Analysis
from tidings.model.thesaurus import Concept, Thesaurus

MOST_TOPICS = 3
SURE = 0.3  # the probability below which a topic is not assigned
SURE_IN_OTHER_LANGUAGES = 0.6  # the embedding knows little but English
SURE_OF_CHILD = 0.45  # given its parent
ENOUGH_TERMS = 4  # a story with fewer says too little to be sure of
OPENING_TERMS = 60  # of a story
MOST_LOGITS = 2_000_000  # stories times concepts at once: 8 MB, however large the thesaurus
VECTOR_STEP = 0.25  # a stored weight is a whole number of these

Floats = NDArray[np.float32]


def topics(dossiers: Sequence[Sequence[Analysis]], thesaurus: Thesaurus) -> list[list[list[str]]]:
    """For each dossier, paths from the top of the thesaurus, best first; none when unsure."""
    blocks = np.cumsum(sizes_of(dossiers)) * len(thesaurus.concepts) // MOST_LOGITS
    bounds = [*np.flatnonzero(changes(blocks)).tolist(), len(dossiers)]
    return [
        paths
        for start, end in pairwise(bounds)
        for paths in _topics(dossiers[start:end], thesaurus)
    ]


def _topics(dossiers: Sequence[Sequence[Analysis]], thesaurus: Thesaurus) -> list[list[list[str]]]:
    model = _model(thesaurus)
    sizes = sizes_of(dossiers)
    stories = [analysis for each in dossiers for analysis in each]
    logits = np.add.reduceat(model.logits(stories), offsets(sizes)[:-1]) / sizes[:, None]
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    chances = (odds / odds.sum(axis=1, keepdims=True)) @ model.ancestry
    languages = [each[0].language for each in dossiers]
    sure = np.array(
        [SURE if each in thesaurus.languages else SURE_IN_OTHER_LANGUAGES for each in languages]
    )
    rows, columns = np.nonzero(chances >= SURE * SURE_OF_CHILD)
    likely: list[dict[int, float]] = [{} for _ in dossiers]
    for row, column, chance in zip(
        rows.tolist(), columns.tolist(), chances[rows, columns].tolist(), strict=True
    ):
        likely[row][column] = chance
    return [model.paths(*each) for each in zip(likely, sure.tolist(), strict=True)]


class _Model:
    def __init__(self, thesaurus: Thesaurus) -> None:
        self.concepts = thesaurus.concepts
        self.parents = parents_of(self.concepts)
        self.ancestry = ancestry_of(self.concepts)
        profiles = thesaurus.profiles
        vectors = np.frombuffer(profiles.vectors, np.int8).reshape(len(self.concepts), -1)
        self.vectors = vectors.T.astype(np.float32)
        self.biases = np.frombuffer(profiles.biases, np.float16)
        self.vocabulary, rows = np.unique(
            np.frombuffer(profiles.terms, np.uint32), return_inverse=True
        )
        weights = np.frombuffer(profiles.term_weights, np.float16).astype(np.float32)
        self.terms = csr_array(
            (weights, (rows, np.frombuffer(profiles.term_concepts, np.uint16))),
            shape=(len(self.vocabulary), len(self.concepts)),
        )

    def logits(self, stories: Sequence[Analysis]) -> Floats:
        # Whole numbers multiply exactly, so a story's result is the same in any batch.
        vectors = vectors_of(stories).astype(np.float32)
        lengths = np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1)
        by_terms = (term_matrix(stories, self.vocabulary) @ self.terms).toarray()
        logits: Floats = vectors @ self.vectors * (VECTOR_STEP / lengths) + by_terms + self.biases
        terms = np.array([[len(story.profile.counts)] for story in stories], np.float32)
        return logits * np.minimum(terms / ENOUGH_TERMS, 1)

    def paths(self, chances: dict[int, float], sure: float) -> list[list[str]]:
        ranked = sorted(chances, key=chances.__getitem__, reverse=True)
        tops = [at for at in ranked if self.parents[at] is None and chances[at] >= sure]
        paths = []
        for place in tops[:MOST_TOPICS]:
            for child in ranked:  # a parent always ranks before its children
                if (
                    self.parents[child] == place
                    and chances[child] >= SURE_OF_CHILD * chances[place]
                ):
                    place = child
            paths.append(list(self.concepts[place].path))
        return paths


_model = lru_cache(2)(_Model)


def term_matrix(stories: Sequence[Analysis], vocabulary: NDArray[np.uint32]) -> csr_array:
    """Which terms of the sorted vocabulary each story opens with, scaled by its length."""
    terms, rows = unpacked([each.profile.terms[: 4 * OPENING_TERMS] for each in stories], np.uint32)
    known, columns = places_in(vocabulary, terms)
    values = (np.bincount(rows)[rows[known]] ** -0.5).astype(np.float32)
    return csr_array((values, (rows[known], columns)), (len(stories), len(vocabulary)))


def parents_of(concepts: Sequence[Concept]) -> list[int | None]:
    places = {concept.path: place for place, concept in enumerate(concepts)}
    return [places.get(concept.path[:-1]) for concept in concepts]


def ancestry_of(concepts: Sequence[Concept]) -> csr_array:
    """A row for each concept, with a 1 for itself and for each of its ancestors."""
    places = {concept.path: place for place, concept in enumerate(concepts)}
    pairs = [
        (place, places[path[: depth + 1]])
        for path, place in places.items()
        for depth in range(len(path))
    ]
    rows, columns = zip(*pairs, strict=True)
    return csr_array((np.ones(len(pairs), np.float32), (rows, columns)))
