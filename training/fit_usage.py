"""Count how common each English word is in news, and how it is used.

    python -m training.fit_usage DATA_FOLDER SPACY_MODEL

The parts of speech are spaCy's, so that labelling can do without a tagger.
"""

import gzip
import random
import re
import sys
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

import spacy

from tidings.labels import usage
from training.corpora import LABELS_DATA, read_set

# Per set: how many stories are counted, and how many of those are tagged.
SAMPLES = {
    "archive/wikipedia-briefs": (20_000, 12_000),
    "archive/us-politics": (6_000, 5_000),
    "archive/timelines": (2_000, 1_500),
    "archive/reuters1987": (3_000, 1_000),
    "training/agnews-test": (7_600, 3_000),
    "training/bbc": (2_225, 1_000),
    "training/huffpost-10k": (10_000, 1_000),
}
RAREST = 5  # stories; rarer words all count as equally rare
BOUND = 0.3  # a word that a preposition follows this often is incomplete without it
TAGGED_CHARACTERS = 220
WORD = re.compile(r"[a-z]+")


def main(data: Path, model: str) -> None:
    stories, words, pairs = Counter[str](), Counter[str](), Counter[tuple[str, str]]()
    tagged = []
    for name, (to_count, to_tag) in SAMPLES.items():
        rows = random.Random(0).sample(read_set(data, name), to_count)
        for row in rows:
            found = WORD.findall(f"{row['title']} {row['text']}".lower())
            stories.update(set(found))
            words.update(found)
            pairs.update(pair for pair in pairwise(found) if pair[1] in usage.PREPOSITIONS)
        for row in rows[:to_tag]:
            tagged.append(" ".join(row["text"][:TAGGED_CHARACTERS].split()[:-1]))
            if sum(word.islower() for word in row["title"].split()) > 3:  # not in title case
                tagged.append(row["title"])

    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for document in spacy.load(model, enable=["tok2vec", "tagger"]).pipe(tagged):
        for token in document:
            uses[token.lower_][token.tag_] += 1

    total = sum(to_count for to_count, _ in SAMPLES.values())
    bound = {word: after for (word, after), n in pairs.items() if n > max(BOUND * words[word], 3)}
    lines = [
        f"{word}\t{round(1e6 * count / total)}\t{word_class(uses[word])}\t{bound.get(word, '')}\n"
        for word, count in sorted(stories.items())
        if count >= RAREST
    ]
    (LABELS_DATA / "usage.tsv.gz").write_bytes(gzip.compress("".join(lines).encode(), mtime=0))


def word_class(tags: Counter[str]) -> str:
    def share(*prefixes: str) -> float:
        return sum(n for tag, n in tags.items() if tag.startswith(prefixes)) / (tags.total() or 1)

    if share("VBG") > 0.6:
        return usage.GERUND
    if share("VB", "MD") > 0.7:
        return usage.VERB
    if share("VB", "MD") - share("VBG") > 0.08:
        return usage.EITHER
    if share("JJ") > 0.6:
        return usage.ADJECTIVE
    if share("RB") > 0.6:
        return usage.ADVERB
    if share("IN", "DT", "CC", "TO", "PRP", "W", "PDT", "EX") > 0.5:
        return usage.FUNCTION_WORD
    return usage.PROPER_NOUN if share("NNP") > 0.8 else usage.NOUN


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
