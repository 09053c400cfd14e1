import numpy as np

from tidings.labels import terms
from tidings.labels.arrays import best_of_each, listed
from tidings.labels.bags import Bags
from tidings.labels.memory import remembered
from tidings.labels.terms import terms_of, texts_of

TEXTS = ["Ferry sinks; the ferry", "", "De dijk breekt", "Ferry (sunk)"]
LANGUAGES = ["en", "en", "nl", "en"]


def test_texts_in_several_languages_keep_their_order_when_the_memory_starts_anew(monkeypatch):
    expected = list(map(terms_of, TEXTS, LANGUAGES))
    assert listed(*texts_of(TEXTS, LANGUAGES), len(TEXTS)) == expected
    monkeypatch.setattr(terms, "MOST_BYTES", 0)
    assert listed(*texts_of(TEXTS, LANGUAGES), len(TEXTS)) == expected


def test_a_term_counts_once_a_text_and_only_within_its_dossier():
    texts = texts_of(["ferry ferry", "ferry storm", "ferry"], ["en"] * 3)
    bags = Bags(texts, np.array([0, 0, 1]))
    asked = np.array(terms_of("ferry ferry storm storm", "en"))
    places, columns = bags.find(asked, np.array([0, 1, 0, 1]))
    assert places.tolist() == [0, 1, 2]
    assert bags.by_column(np.ones(3))[columns].tolist() == [2, 1, 1]
    of_one_report = bags.best_by_column(np.array([0.5, 0.25, 1]), np.array([0, 0, 1]))
    assert of_one_report[columns].tolist() == [0.5, 1, 0.25]


def test_of_equal_scores_the_first_is_best():
    scores, groups = np.array([1, 2, 2, 0]), np.array([0, 0, 0, 1])
    assert best_of_each(np.arange(4), scores, groups, 1).tolist() == [1, 3]


def test_a_long_text_fills_a_memory_sooner():
    asked = []
    length = remembered(lambda text: asked.append(text) or len(text), 3)
    texts = ["a", "a", "b" * 100, "c", "a"]
    assert list(map(length, texts)) == [1, 1, 100, 1, 1]
    assert asked == ["a", "b" * 100, "c", "a"]
