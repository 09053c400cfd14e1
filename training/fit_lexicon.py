"""Write the lexicons: how common words are cased in running text, and which are not nouns.

python -m training.fit_lexicon DATA_FOLDER taught.jsonl
"""

import argparse
import gzip
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from tidings.text.casing import is_shouted, is_title_case
from tidings.text.sentences import sentence_spans
from tidings.text.wordlists import ADJECTIVE, DATA, NOUN, OTHER_CLASS, stop_words
from training.corpora import read_set

FEWEST_USES = 2
FEWEST_USES_OF_PAIR = 4
SHARE_FOR_PAIR = 0.8  # of a pair's uses that have both words capitalised
SHARE_FOR_CAPITAL = 0.75  # "House" and "Party" are often parts of names, but are common words
SHARE_FOR_NOUN = 0.4  # "attack" and "report" are kept in phrases, "says" and "agreed" are not
WORD = re.compile(r"[^\W\d_]+(?:['’](?!s\b)[^\W\d_]+)*")


def cased_forms(texts: Iterable[str], language: str) -> dict[str, str]:
    """Words and pairs are counted where a capital is a choice: not at the start of a sentence."""
    forms: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text in texts:
        for start, end in sentence_spans(text):
            sentence = text[start:end]
            if is_shouted(sentence) or is_title_case(sentence):
                continue
            previous = None
            for word in list(WORD.finditer(sentence))[1:]:
                forms[word[0].lower()][word[0]] += 1
                if previous and sentence[previous.end() : word.start()] == " ":
                    pair = f"{previous[0]} {word[0]}"
                    forms[pair.lower()][pair] += 1
                previous = word
    usual = {}
    for lower, counts in forms.items():
        if " " not in lower and counts.total() >= FEWEST_USES:
            is_name = counts.total() - counts[lower] >= SHARE_FOR_CAPITAL * counts.total()
            usual[lower] = counts.most_common(1)[0][0] if is_name else lower
    for lower, counts in forms.items():
        written, uses = counts.most_common(1)[0]
        if " " in lower and uses >= max(FEWEST_USES_OF_PAIR, SHARE_FOR_PAIR * counts.total()):
            words = written.split()
            is_name = all(w[0].isupper() and w.lower() not in stop_words(language) for w in words)
            if is_name and [usual.get(word.lower()) for word in words] != words:
                usual[lower] = written
    return usual


def word_classes(tagged: Iterable[list[str]]) -> dict[str, str]:
    tags: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for word, tag in tagged:
        if word.islower():
            tags[word][tag] += 1
    classes = {}
    for word, counts in tags.items():
        if counts["NOUN"] + counts["PROPN"] < SHARE_FOR_NOUN * counts.total():
            classes[word] = ADJECTIVE if counts.most_common(1)[0][0] == "ADJ" else OTHER_CLASS
    return classes


def write(language: str, usual: dict[str, str], classes: dict[str, str]) -> None:
    lines = []
    for lower, written in sorted(usual.items()):
        by_ending = OTHER_CLASS if language == "en" and written.endswith(("ed", "ly")) else NOUN
        kind = classes.get(lower, by_ending) if written == lower else NOUN
        lines.append(f"{written}\t{kind}\n")
    packed = gzip.compress("".join(lines).encode(), mtime=0)
    (DATA / f"lexicon-{language}.tsv.gz").write_bytes(packed)
    print(f"{language}: {len(lines)} entries")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("taught", type=Path, help="the output of teach_names.py")
    args = parser.parse_args()
    with args.taught.open(encoding="utf-8") as lines:
        taught = [json.loads(line) for line in lines]
    classes = word_classes(tag for story in taught for tag in story["tags"])
    write("en", cased_forms((story["text"] for story in taught), "en"), classes)
    dutch = read_set(args.data, "training/wikineural-nl")
    write("nl", cased_forms((row["text"] for row in dutch), "nl"), {})


if __name__ == "__main__":
    main()
