"""Fit the default thesaurus.

    python -m training.fit_topics DATA_FOLDER

The concepts are in thesaurus.csv. The stories are those that publishers filed under a section
that matches a concept, IPTC's definitions of its narrower topics, and the model-labelled ones that
topic_labels.csv names by their line. A first fit then files many more stories for a second.
"""

import csv
import random
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from onnxruntime import InferenceSession, SessionOptions
from sklearn.preprocessing import normalize
from tokenizers import Tokenizer

from tidings.inputs.thesaurus import read_thesaurus
from tidings.labels.thesaurus import Example, concept_finder
from tidings.model.thesaurus import Concept
from training.corpora import Row, analysed, read_set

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
LABELLED_WEIGHT = 3  # these are filed as a news agency would, which sections only approach


def by_section(data: Path) -> list[tuple[Row, str]]:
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


def by_definition(data: Path) -> list[tuple[Row, str]]:
    concepts = read_thesaurus(data / "topics" / "iptc-mediatopics.json")
    return [
        ({"title": each.path[-1], "text": each.description}, each.path[0])
        for each in concepts
        if len(each.path) <= 3
    ]


def model_labelled(data: Path) -> list[tuple[Row, str]]:
    with (HERE / "topic_labels.csv").open(encoding="utf-8") as file:
        return [
            (rows_of(data, row["set"])[int(row["line"]) - 1], row["topic"])
            for row in csv.DictReader(file)
        ]


def examples(concepts: list[Concept], filed: list[tuple[Row, str]]) -> list[Example]:
    paths = concept_finder(concepts)
    reports = analysed([row for row, _ in filed])
    return [
        (each.analysis, [paths[label]]) for each, (_, label) in zip(reports, filed, strict=True)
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
    tokenizer, model = _minilm()
    vectors = []
    for row in rows:
        ids = np.array([tokenizer.encode(f"{row['title']} {row['text'][:400]}").ids])
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        vectors.append(model.run(None, inputs)[0][0].mean(axis=0))
    return normalize(vectors)
