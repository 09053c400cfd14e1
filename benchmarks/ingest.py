"""`tidings ingest` from start to exit, beside peers that only cluster.

python -m benchmarks.ingest stories.jsonl [--peer river] [--peer bertopic] [--home FOLDER]

The peers are timed from the moment their libraries are imported and the file is read.
"""

import re
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import Stemmer
import typer

from benchmarks.harness import measure, read_stories


def river(texts: list[str]) -> Callable[[], None]:
    from river.cluster import TextClust

    from tidings.text.wordlists import stop_words

    def cluster() -> None:
        model = TextClust(radius=0.6, real_time_fading=False, auto_merge=False)
        stemmer, stop = Stemmer.Stemmer("english"), stop_words("en")
        for text in texts:
            words = [word for word in re.findall(r"\w+", text.lower()) if word not in stop]
            model.learn_one(Counter(stemmer.stemWords(words)))

    return cluster


def bertopic(texts: list[str]) -> Callable[[], None]:
    from bertopic import BERTopic
    from sentence_transformers import SentenceTransformer

    model = BERTopic(embedding_model=SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2"))
    return lambda: model.fit_transform(texts)


PEERS = {"river": river, "bertopic": bertopic}


def main(
    stories: Path,
    peer: Annotated[list[str] | None, typer.Option(help=" or ".join(PEERS))] = None,
    home: Annotated[Path | None, typer.Option(help="Keep the data here.")] = None,
) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        run = measure(home or Path(scratch), "ingest", stories)
    print(f"tidings: {run}", flush=True)
    for name in peer or ():
        cluster = PEERS[name]([f"{row['title']}\n{row['text']}" for row in read_stories(stories)])
        start = time.perf_counter()
        cluster()
        seconds = time.perf_counter() - start
        print(f"{name}: {seconds:.1f} s, {seconds / run.seconds:.1f} times as long", flush=True)


if __name__ == "__main__":
    typer.run(main)
