"""Count which English terms are common in news, and which are names.

python -m training.fit_background DATA
"""

import sys
from pathlib import Path

import numpy as np

from tidings.clustering.arrays import unit_rows
from tidings.clustering.network import FITTED
from tidings.clustering.space import DIMENSIONS
from tidings.model.profile import CAPITALISED
from training.corpora import analyses_of, read_set

# File and step: a spread of subjects and decades, and none of the sets that are scored.
CORPORA = {
    "archive/reuters1987": 8,
    "archive/timelines": 3,
    "archive/us-politics": 8,
    "archive/wikipedia-briefs": 5,
    "training/bbc": 1,
    "training/agnews-test": 1,
    "training/huffpost-10k": 1,
    "training/multinews": 1,
}
FEWEST_STORIES = 3
TERMS_IN_A_STORY = 100  # rates are scaled to stories of this length


def main(data: Path) -> None:
    rows = [row for name, step in CORPORA.items() for row in read_set(data, name)[::step]]
    stories = [story for row in rows for story in row.get("documents", [row])]
    profiles = [each.profile for each in analyses_of(stories) if each.language == "en"]
    occurrences = np.frombuffer(b"".join(each.terms for each in profiles), np.uint32)
    marks = np.frombuffer(b"".join(each.marks for each in profiles), np.uint8)
    terms, columns, counts = np.unique(occurrences, return_inverse=True, return_counts=True)
    capitalised = np.bincount(columns, marks & CAPITALISED > 0) / counts
    vectors = np.array([np.frombuffer(each.vector, np.int8) for each in profiles], np.float32)
    kept = counts >= FEWEST_STORIES
    np.savez_compressed(
        FITTED / "background-en.npz",
        terms=terms[kept],
        rates=(counts[kept] * TERMS_IN_A_STORY / len(occurrences)).astype(np.float16),
        capitalised=capitalised[kept].astype(np.float16),
        mean_vector=unit_rows(vectors[:, :DIMENSIONS]).mean(axis=0),
    )
    print(f"{kept.sum()} terms from {len(profiles)} stories")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
