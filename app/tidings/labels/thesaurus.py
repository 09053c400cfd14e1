"""Making a thesaurus's profiles: from its descriptions, and from pre-classified stories."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from tidings.labels.representatives import vectors_of
from tidings.labels.topics import VECTOR_STEP, Floats, ancestry_of, term_matrix
from tidings.labels.usage import shipped_data
from tidings.model.analysis import Analysis
from tidings.model.errors import InputError
from tidings.model.thesaurus import Concept, Thesaurus, TopicPath, TopicProfiles

# What a cosine of 1 with a description, and all of its words, add to a concept's log odds.
LIKENESS, WORDING = 28.0, 3.0
DESCRIPTION_WORTH = 2  # stories
TERMS_PER_CONCEPT = 120
EPOCHS, FEWEST_STEPS, BATCH = 8, 150, 128
RATE = 0.35  # of AdaGrad
PULL = 0.1  # the L2 penalty on leaving the weights that training started from

Example = tuple[Analysis, Sequence[TopicPath]]


@cache
def default_thesaurus() -> Thesaurus:
    """The 17 top-level IPTC Media Topics and a second level; see training/fit_topics.py."""
    return Thesaurus.from_bytes(shipped_data("thesaurus.msgpack"))


def concept_finder(concepts: Sequence[Concept]) -> dict[str, TopicPath]:
    """Paths by what a pre-classified story may say, in lower case: a label, or "parent > label"."""
    labels = Counter(concept.path[-1].casefold() for concept in concepts)
    found = {c.path[-1].casefold(): c.path for c in concepts if labels[c.path[-1].casefold()] == 1}
    return found | {" > ".join(concept.path).casefold(): concept.path for concept in concepts}


def train_thesaurus(concepts: Sequence[Concept], examples: Sequence[Example]) -> Thesaurus:
    """Multinomial logistic regression that starts from the descriptions.

    A story filed under a concept may belong to anything beneath it. A concept without stories
    keeps much the profile that its description gives.
    """
    from tidings.text.analysis import analyse

    texts = [
        (concept.path[-1], f"{concept.description} ({', '.join(concept.path)})")
        for concept in concepts
    ]
    described = [analysis for analysis, _ in analyse(texts)]
    stories = [analysis for analysis, paths in examples for _ in paths]
    filed = _filed_under(concepts, [path for _, paths in examples for path in paths])
    every_term = b"".join([each.profile.terms for each in (*described, *stories)])
    vocabulary = np.unique(np.frombuffer(every_term, np.uint32))

    vectors = _unit_vectors(described)
    if stories:  # Rocchio's centroids, for the concepts that have none beneath them
        is_leaf = ancestry_of(concepts).sum(axis=0) == 1
        vectors += (filed.T @ _unit_vectors(stories)) * is_leaf[:, None] / DESCRIPTION_WORTH
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(axis=0)  # what all descriptions share tells none apart
    vectors *= LIKENESS / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
    terms = _distinctive(term_matrix(described, vocabulary))
    # Else a top-level concept would be as likely as it has many descendants.
    ancestry = ancestry_of(concepts)
    tops = [concept.path[0] for concept in concepts]
    sizes = Counter(tops)
    biases = np.array([-0.5 * np.log(sizes[top]) for top in tops], np.float32)
    if stories:
        in_stories = term_matrix(stories, vocabulary)
        terms = _with_telling_terms(terms, (filed @ ancestry.T).T @ in_stories, in_stories)
        _fit(vectors, terms, biases, _unit_vectors(stories), in_stories, filed @ ancestry.T)
    languages = Counter(each.language for each in stories or described)
    entries = terms.tocoo()
    return Thesaurus(
        tuple(concepts),
        TopicProfiles(
            np.rint(vectors / VECTOR_STEP).clip(-127, 127).astype(np.int8).tobytes(),
            biases.astype(np.float16).tobytes(),
            vocabulary[entries.col].tobytes(),
            entries.row.astype(np.uint16).tobytes(),
            entries.data.astype(np.float16).tobytes(),
        ),
        tuple(each for each, count in languages.most_common() if count > languages.total() / 10),
        len(examples),
    )


def _filed_under(concepts: Sequence[Concept], paths: list[TopicPath]) -> csr_array:
    places = {concept.path: place for place, concept in enumerate(concepts)}
    if unknown := next((path for path in paths if tuple(path) not in places), None):
        raise InputError(f"“{' > '.join(unknown)}” is not in the thesaurus")
    columns = [places[tuple(path)] for path in paths]
    ones = np.ones(len(paths), np.float32)
    return csr_array((ones, columns, np.arange(len(paths) + 1)), (len(paths), len(concepts)))


def _unit_vectors(analyses: Sequence[Analysis]) -> Floats:
    vectors = vectors_of(analyses).astype(np.float32)
    unit: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1)
    return unit


def _distinctive(in_descriptions: csr_array) -> csr_array:
    """A description's word speaks for its concept, less so the more descriptions share it."""
    sharing = np.bincount(in_descriptions.indices, minlength=in_descriptions.shape[1])
    in_descriptions.data = (WORDING / np.sqrt(sharing[in_descriptions.indices])).astype(np.float32)
    return in_descriptions


def _with_telling_terms(terms: csr_array, under: csr_array, in_stories: csr_array) -> csr_array:
    """Make room in each profile for the terms that most set its stories apart, by KL divergence."""
    under = csr_array(under)
    q = in_stories.sum(axis=0) / in_stories.sum()
    rows, columns = [], []
    for concept in np.flatnonzero(np.diff(under.indptr)):
        span = slice(under.indptr[concept], under.indptr[concept + 1])
        p, candidates = under.data[span] / under.data[span].sum(), under.indices[span]
        best = candidates[np.argsort(-p * np.log(p / q[candidates]), kind="stable")]
        columns += best[:TERMS_PER_CONCEPT].tolist()
        rows += [concept] * len(best[:TERMS_PER_CONCEPT])
    return terms + csr_array((np.full(len(rows), 1e-6, np.float32), (rows, columns)), terms.shape)


def _fit(
    vectors: Floats,
    terms: csr_array,
    biases: Floats,
    story_vectors: Floats,
    story_terms: csr_array,
    allowed: csr_array,
) -> None:
    """Change the weights in place so that each story's allowed concepts become likely."""
    weights: list[NDArray[np.float32]] = [vectors, terms.data, biases]
    starts = [each.copy() for each in weights]
    squares = [np.full_like(each, 1e-4) for each in weights]
    concept_of_entry = np.repeat(np.arange(terms.shape[0]), np.diff(terms.indptr))
    count = len(story_vectors)
    steps = max(EPOCHS * count // BATCH, FEWEST_STEPS)
    random = np.random.default_rng(0)
    for _ in range(steps):
        batch = random.choice(count, min(BATCH, count), replace=False)
        dense, sparse = story_vectors[batch], story_terms[batch]
        logits = dense @ vectors.T + (sparse @ terms.T).toarray() + biases
        odds = np.exp(logits - logits.max(axis=1, keepdims=True)) + np.float32(1e-20)
        wanted = odds * allowed[batch].toarray()
        error = odds / odds.sum(axis=1, keepdims=True) - wanted / wanted.sum(axis=1, keepdims=True)
        by_entry = sparse.tocsc()[:, terms.indices].tocoo()
        term_error = by_entry.data * error[by_entry.row, concept_of_entry[by_entry.col]]
        gradients = [
            error.T @ dense,
            np.bincount(by_entry.col, term_error, terms.nnz),
            error.sum(axis=0),
        ]
        for weight, start, square, gradient in zip(
            weights, starts, squares, gradients, strict=True
        ):
            pulled = gradient + PULL * len(batch) / count * (weight - start)
            square += pulled**2
            weight -= RATE * pulled / np.sqrt(square)
