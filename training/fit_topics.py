"""Fit the default thesaurus.

    python -m training.fit_topics DATA_FOLDER

The concepts are in thesaurus.csv. topic_labels.csv names 1,489 model-labelled stories by their
line. From those, from publishers' sections and from IPTC's definitions, a teacher learns the top
level on MiniLM embeddings, which are too slow to ship. It then files 15,000 stories, each under
the second-level concept whose description is nearest, and the profiles are trained on them.
"""

import csv
import random
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from onnxruntime import InferenceSession, SessionOptions
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from tokenizers import Tokenizer

from tidings.inputs.thesaurus import read_thesaurus
from tidings.labels.thesaurus import Example, concept_finder, train_thesaurus
from tidings.model.thesaurus import Concept
from training.corpora import LABELS_DATA, Row, analysed, read_set

HERE = Path(__file__).parent
TEACHER = "Xenova/all-MiniLM-L6-v2"
PER_SECTION = 100
SECTIONS = {
    "training/bbc": {
        "sport": "sport",
        "business": "economy, business and finance",
        "politics": "politics",
        "tech": "computing",
        "entertainment": "arts, culture, entertainment and media",
    },
    "training/agnews-test": {"Sports": "sport", "Business": "economy, business and finance"},
    "training/huffpost-10k": {
        "POLITICS": "politics",
        "ENTERTAINMENT": "arts, culture, entertainment and media",
        "SPORTS": "sport",
        "CRIME": "crime, law and justice",
        "MEDIA": "news media",
        "WEIRD NEWS": "oddities and animals",
        "HOME & LIVING": "home and wellbeing",
        "FOOD & DRINK": "food and drink",
        "TRAVEL": "travel and pastimes",
        "SCIENCE": "science and technology",
        "RELIGION": "religion",
        "EDUCATION": "education",
    },
    "archive/reuters1987": {
        "earn": "company results",
        "acq": "companies and deals",
        "money-fx": "central banks and currencies",
        "crude": "energy and commodities",
        "grain": "agriculture",
        "trade": "international trade",
        "gnp": "economy",
    },
}
LABELLED_WEIGHT = 5  # these are filed as a news agency would, which sections only approach
UNFILED = {
    "archive/wikipedia-briefs": 9000,
    "archive/us-politics": 2000,
    "archive/timelines": 400,
    "training/huffpost-10k": 2500,
    "training/agnews-test": 1200,
    "training/bbc": 400,
}
CROWDED_SECTIONS = ("POLITICS", "ENTERTAINMENT", "COMEDY")
SURE = 0.45  # the teacher's probability below which a story is left out
CLEAR_LEAD = 0.03  # in cosine, of the nearest second-level concept over the next
OTHER_LANGUAGES = ("de", "es", "fr")

Filed = list[tuple[Row, str]]


def by_section(data: Path) -> Filed:
    filed = []
    for name, labels in SECTIONS.items():
        sections = defaultdict(list)
        for row in rows_of(data, name):
            sections[row.get("label") or "+".join(row["subjects"])].append(row)
        for section, label in labels.items():
            rows = random.Random(0).sample(
                sections[section], min(PER_SECTION, len(sections[section]))
            )
            filed += [(row, label) for row in rows]
    return filed


def by_definition(data: Path, language: str = "en") -> Filed:
    path = data / "topics" / "iptc-mediatopics.json"
    concepts = read_thesaurus(path, language)
    tops = [each.path[0] for each in read_thesaurus(path) if len(each.path) == 1]
    in_english = dict(
        zip([each.path[0] for each in concepts if len(each.path) == 1], tops, strict=True)
    )
    return [
        ({"title": each.path[-1], "text": each.description}, in_english[each.path[0]])
        for each in concepts
        if len(each.path) <= 3
    ]


def model_labelled(data: Path) -> Filed:
    with (HERE / "topic_labels.csv").open(encoding="utf-8") as file:
        return [
            (rows_of(data, row["set"])[int(row["line"]) - 1], row["topic"])
            for row in csv.DictReader(file)
        ]


def examples(concepts: list[Concept], filed: Filed) -> list[Example]:
    paths = concept_finder(concepts)
    reports = analysed([row for row, _ in filed])
    return [
        (each.analysis, [paths[label.casefold()]])
        for each, (_, label) in zip(reports, filed, strict=True)
    ]


rows_of = cache(read_set)


@cache
def _minilm() -> tuple[Tokenizer, InferenceSession]:
    tokenizer = Tokenizer.from_file(hf_hub_download(TEACHER, "tokenizer.json"))
    tokenizer.enable_truncation(64)
    tokenizer.no_padding()
    options = SessionOptions()
    options.intra_op_num_threads = 1
    return tokenizer, InferenceSession(hf_hub_download(TEACHER, "onnx/model.onnx"), options)


def embedded(rows: list[Row]) -> np.ndarray:
    return normalize([_embedding(f"{row['title']} {row['text'][:400]}") for row in rows])


@cache
def _embedding(text: str) -> np.ndarray:
    tokenizer, model = _minilm()
    ids = np.array([tokenizer.encode(text).ids])
    inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
    return model.run(None, inputs)[0][0].mean(axis=0)


def unfiled(data: Path) -> list[Row]:
    chance = random.Random(0)
    rows = []
    for name, count in UNFILED.items():
        varied = [row for row in rows_of(data, name) if row.get("label") not in CROWDED_SECTIONS]
        rows += chance.sample(varied, count)
    return rows


def taught(concepts: list[Concept], labelled: Filed, weak: Filed, rows: list[Row]) -> Filed:
    """The rows of which the teacher is sure, and the labelled ones, as deep as is clear."""
    paths = concept_finder(concepts)
    children = [each for each in concepts if len(each.path) == 2]
    described = [
        ({"title": f"{each.path[1]}:", "text": each.description}, each.path[0]) for each in children
    ]
    descriptions = embedded([row for row, _ in described])

    def features(rows: list[Row]) -> np.ndarray:
        vectors = embedded(rows)
        return np.hstack([vectors, vectors @ descriptions.T])

    known = labelled + described + weak
    weights = [LABELLED_WEIGHT] * (len(labelled) + len(described)) + [1] * len(weak)
    teacher = LogisticRegression(C=0.7, max_iter=500)
    teacher.fit(
        features([row for row, _ in known]),
        [paths[label.casefold()][0] for _, label in known],
        weights,
    )
    chances = teacher.predict_proba(features(rows))
    filed = labelled * 2 + [
        (row, teacher.classes_[each.argmax()])
        for row, each in zip(rows, chances, strict=True)
        if each.max() > SURE
    ]

    deeper = []
    for (row, top), nearness in zip(
        filed, embedded([row for row, _ in filed]) @ descriptions.T, strict=True
    ):
        (best, label), (second, _), *_ = sorted(
            (
                (near, child.path[1])
                for near, child in zip(nearness, children, strict=True)
                if child.path[0] == top
            ),
            reverse=True,
        )
        deeper.append((row, label if best - second > CLEAR_LEAD else top))
    return deeper


def main(data: Path) -> None:
    concepts = read_thesaurus(HERE / "thesaurus.csv")
    sections = by_section(data)
    filed = taught(concepts, model_labelled(data), sections + by_definition(data), unfiled(data))
    filed += sections[::3]  # more would tilt it towards sport and business
    filed += [each for language in OTHER_LANGUAGES for each in by_definition(data, language)]
    thesaurus = train_thesaurus(concepts, examples(concepts, filed))
    (LABELS_DATA / "thesaurus.msgpack").write_bytes(thesaurus.to_bytes())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
