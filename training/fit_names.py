"""Fit the name tagger on model-labelled English and on Dutch WikiNEuRal. Run fit_lexicon.py first.

python -m training.fit_names DATA_FOLDER taught.jsonl
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from tidings.text.encoder import static_encoder
from tidings.text.names import tagger
from training.name_examples import Examples, dutch, english, examples

WIDTH, HIDDEN = 32, 160
EPOCHS, BATCH, RATE = 6, 1024, 0.004
FEWEST_USES = 3  # a rarer token or ending gets no vector of its own
FORGETTING = 8  # a token seen n times is read as unknown in 8 of n + 8 batches
HELD_OUT = 1000  # stories of each language
ANY_LANGUAGE = "und"
UNIT = 24  # a vector's elements are stored as multiples of 1 / 24

random = np.random.default_rng(0)


class Network:
    def __init__(self, taught: Examples) -> None:
        named = [tagger.token_features(*token) for token in taught.tokens]
        self.uses = np.bincount(taught.windows.ravel(), minlength=len(named))
        self.mentions = np.bincount(taught.windows[:, tagger.MARGIN], minlength=len(named))
        totals: Counter[str] = Counter()
        for features, mentions, uses in zip(named, self.mentions, self.uses, strict=True):
            totals.update(dict.fromkeys(features, max(mentions, uses / 6)))
        self.features = ["", *sorted(f for f, n in totals.items() if f and n >= FEWEST_USES)]
        row_of = {feature: row for row, feature in enumerate(self.features)}
        self.rows = np.array([[row_of.get(feature, 0) for feature in each] for each in named])
        self.forgetting = FORGETTING / (FORGETTING + np.array([totals[f[0]] for f in named]))
        self.unknown = np.array(
            [row_of.get(f"use unknown {t[0].isupper()}", 0) for t, _ in taught.tokens]
        )
        table = static_encoder().table
        forms = [tagger.encoded_form(*token) for token in taught.tokens]
        self.meanings = static_encoder().means(forms, table).astype("f")
        inputs = len(tagger.WINDOW) * WIDTH + taught.clues.shape[1]
        self.weights = {
            "by_feature": np.zeros((len(self.features), WIDTH), "f"),
            "projection": _initial(table.shape[1], WIDTH) / 2,
            "hidden": _initial(inputs, HIDDEN),
            "hidden_bias": np.zeros(HIDDEN, "f"),
            "output": _initial(HIDDEN, tagger.TAGS),
            "output_bias": np.zeros(tagger.TAGS, "f"),
        }
        self.moments = {name: np.zeros((2, *w.shape), "f") for name, w in self.weights.items()}

    def step(self, windows: np.ndarray, clues: np.ndarray, tags: np.ndarray, rate: float) -> float:
        """One batch of back-propagation; returns its share of right tags."""
        w = self.weights
        tokens, where = np.unique(windows, return_inverse=True)
        rows = self.rows[tokens]
        chance = random.random(len(tokens))
        rows[chance < self.forgetting[tokens], 0] = 0
        unseen = (chance < self.forgetting[tokens] / 4) & (rows[:, 3] > 0)
        rows[unseen, 3] = self.unknown[tokens[unseen]]
        meanings = self.meanings[tokens]
        vectors = w["by_feature"][rows].sum(axis=1) + meanings @ w["projection"]
        inputs = np.hstack([vectors[where.ravel()].reshape(len(tags), -1), clues], dtype="f")
        hidden = np.maximum(inputs @ w["hidden"] + w["hidden_bias"], 0)
        scores = hidden @ w["output"] + w["output_bias"]
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        d_scores = odds / odds.sum(axis=1, keepdims=True)
        d_scores[np.arange(len(tags)), tags] -= 1
        d_hidden = d_scores @ w["output"].T * (hidden > 0)
        d_windows = (d_hidden @ w["hidden"][: -clues.shape[1]].T).reshape(-1, WIDTH)
        d_vectors = _sum_by(where.ravel(), d_windows)
        features, feature_of = np.unique(rows, return_inverse=True)
        d_features = _sum_by(feature_of.ravel(), np.repeat(d_vectors, rows.shape[1], axis=0))
        self._adam("by_feature", d_features, 4 * rate, features)
        self._adam("projection", meanings.T @ d_vectors, rate / 2)
        self._adam("hidden", inputs.T @ d_hidden, rate)
        self._adam("hidden_bias", d_hidden.sum(axis=0), rate)
        self._adam("output", hidden.T @ d_scores, rate)
        self._adam("output_bias", d_scores.sum(axis=0), rate)
        w["by_feature"][0] = 0
        return float(np.mean(scores.argmax(axis=1) == tags))

    def _adam(self, name: str, gradient: np.ndarray, rate: float, rows: object = ...) -> None:
        first, second = self.moments[name]
        first[rows] = mean = 0.9 * first[rows] + 0.1 * gradient
        second[rows] = square = 0.99 * second[rows] + 0.01 * gradient**2
        step = mean / (np.sqrt(square) + 1e-3) + 0.02 * self.weights[name][rows]
        self.weights[name][rows] -= rate * step

    def save(self, path: Path) -> None:
        """As whole numbers, small enough that float32 sums them exactly."""
        w = self.weights
        hidden = w["hidden"].copy()
        hidden[len(tagger.WINDOW) * WIDTH :] *= UNIT  # a clue comes as 1, not as UNIT
        per_hidden, per_output, per_activation = 100, 100, 16
        np.savez_compressed(
            path,
            features=np.frombuffer("\n".join(self.features).encode(), np.uint8),
            by_feature=np.rint(w["by_feature"] * UNIT).clip(-127, 127).astype(np.int8),
            projection=w["projection"] * UNIT,
            hidden=np.rint(hidden * per_hidden).astype(np.int16),
            hidden_bias=np.rint(w["hidden_bias"] * per_hidden * UNIT).astype(np.int32),
            hidden_scale=per_activation / (per_hidden * UNIT),
            output=np.rint(w["output"] * per_output).astype(np.int16),
            output_bias=np.rint(w["output_bias"] * per_output * per_activation).astype(np.int32),
            output_scale=1 / (per_output * per_activation),
        )


def _initial(inputs: int, outputs: int) -> np.ndarray:
    return random.normal(0, inputs**-0.5, (inputs, outputs)).astype("f")


def _sum_by(groups: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return csr_array((np.ones(len(groups), "f"), groups, np.arange(len(groups) + 1))).T @ rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("taught", type=Path, help="the output of teach_names.py")
    parser.add_argument("--out", type=Path, default=tagger.MODEL)
    args = parser.parse_args()
    en, nl = english(args.taught)[HELD_OUT:], dutch(args.data)[HELD_OUT:]
    taught = examples([("en", en), ("nl", nl * 2), (ANY_LANGUAGE, en[:4000] + nl)])
    network = Network(taught)
    batches = len(taught.tags) // BATCH
    for epoch in range(EPOCHS):
        right = []
        for number, rows in enumerate(
            np.array_split(random.permutation(len(taught.tags)), batches)
        ):
            rate = RATE * (1 - (epoch + number / batches) / EPOCHS)
            right.append(
                network.step(taught.windows[rows], taught.clues[rows], taught.tags[rows], rate)
            )
        print(f"epoch {epoch + 1}: {np.mean(right):.4f} of {len(taught.tags)} tags", flush=True)
    network.save(args.out)


if __name__ == "__main__":
    main()
