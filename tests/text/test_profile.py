import numpy as np

from tidings.model.profile import CAPITALISED, IN_TITLE, NUMERIC
from tidings.query.words import stem, term_hash
from tidings.text.analysis import analyse


def profile(title, text):
    return analyse([(title, text)])[0][0].profile


def test_terms_are_counted_and_marked_in_order_of_first_occurrence():
    found = profile("Ferry sinks", "The ferry sinks off Bergen with 212 of the cars.")
    words = ["ferry", "sinks", "bergen", "212", "cars"]
    hashes = [term_hash(stem(word, "en"), "en") for word in words]
    assert np.frombuffer(found.terms, np.uint32).tolist() == hashes
    assert list(found.counts) == [2, 2, 1, 1, 1]
    assert list(found.marks) == [IN_TITLE, IN_TITLE, CAPITALISED, NUMERIC, 0]


def test_bigrams_follow_word_order():
    one, other = profile("", "The dog bites the man."), profile("", "The man bites the dog.")
    assert len(one.bigrams) == len(other.bigrams) == 8
    assert not set(np.frombuffer(one.bigrams, np.uint32)) & set(
        np.frombuffer(other.bigrams, np.uint32)
    )
