"""Let a spaCy model label news text, for fit_names.py and fit_lexicon.py to learn from.

python -m training.teach_names DATA_FOLDER en_core_web_md taught.jsonl
"""

import argparse
import json
import random
from collections.abc import Iterator
from pathlib import Path

import spacy

from training.corpora import read_set

# Stories taken from each corpus: as many different names as a few minutes of labelling allow.
CORPORA = {
    "archive/wikipedia-briefs": 30_000,
    "archive/us-politics": 4000,
    "archive/timelines": 2200,
    "archive/reuters1987": 3000,
    "training/agnews-test": 7600,
    "training/bbc": 2225,
    "training/multinews": 1000,
    "training/huffpost-10k": 10_000,
}
OPENING = 1800  # characters of a story; later ones mostly repeat its names
TAGGED_SHARE = 4  # parts of speech need less text than names do, so one story in four gets them


def openings(data: Path) -> Iterator[tuple[str, str]]:
    for name, wanted in CORPORA.items():
        stories = [story for row in read_set(data, name) for story in row.get("documents", [row])]
        for story in random.Random(0).sample(stories, min(wanted, len(stories))):
            text = story["text"] or ""
            if len(text) > OPENING:
                text = text[: text.rfind(". ", 0, OPENING) + 1]
            # A line break within a sentence misleads the teacher.
            text = "\n".join(" ".join(part.split()) for part in _paragraphs(text, name))
            yield story["title"] or "", text


def _paragraphs(text: str, corpus: str) -> list[str]:
    return [part for part in text.split("\n    " if "reuters" in corpus else "\n") if part.strip()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("model")
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    stories = list(openings(args.data))
    random.Random(0).shuffle(stories)
    nlp = spacy.load(args.model, exclude=["parser", "lemmatizer", "senter"])
    tagged = len(stories) // TAGGED_SHARE
    parts = [(stories[:tagged], []), (stories[tagged:], ["tok2vec", "tagger", "attribute_ruler"])]
    with args.out.open("w", encoding="utf-8") as out:
        for part, disabled in parts:
            docs = nlp.pipe((text for _, text in part), disable=disabled, batch_size=64)
            for (title, text), doc in zip(part, docs, strict=True):
                names = [[name.start_char, name.end_char, name.label_] for name in doc.ents]
                tags = [[token.text, token.pos_] for token in doc if token.pos_]
                row = {"title": title, "text": text, "names": names, "tags": tags}
                out.write(json.dumps(row) + "\n")


if __name__ == "__main__":
    main()
