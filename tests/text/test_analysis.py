import weakref

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.news import FERRY
from tidings.query.words import index_terms
from tidings.text import vocabulary
from tidings.text.analysis import analyse
from tidings.text.encoder import static_encoder

STORIES = [(story.title, story.text) for story in FERRY] + [
    ("Veerboot loopt vast", "De veerboot van Jan de Wit is maandag bij Vlissingen vastgelopen."),
    ("", "Le maire de la ville a reçu les élus et la presse à Marseille."),
    ("", "al-Hakim a reçu le ministre de la défense dans la capitale pour les voeux."),
    ("東京で地震", "東京都で強い地震があり、電車が止まりました。"),
    ("", ""),
]


def analysis_of(text, title=""):
    return analyse([(title, text)])[0][0]


def test_results_depend_neither_on_the_batch_nor_on_the_cache(monkeypatch):
    together = analyse(STORIES)
    monkeypatch.setattr(vocabulary, "MOST_BYTES", 0)
    assert [analyse([story])[0] for story in reversed(STORIES)] == together[::-1]


def test_the_cache_is_bounded(monkeypatch):
    monkeypatch.setattr(vocabulary, "MOST_BYTES", 100_000)
    for batch in range(5):
        analysis_of(" ".join(f"the word{batch}x{n} was" for n in range(300)))
        assert vocabulary.vocabulary_of("en").nbytes <= 100_000


def test_a_full_cache_is_freed_without_the_garbage_collector(monkeypatch):
    analyse(STORIES)
    full = weakref.ref(vocabulary.vocabulary_of("en"))
    monkeypatch.setattr(vocabulary, "MOST_BYTES", 0)
    vocabulary.vocabulary_of("en")
    assert full() is None


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from([*"aSs1é東京 .,'’-&(\n¶", "Mr", "U.S", "l'"])).map("".join))
def test_the_index_holds_what_a_query_would_look_for(text):
    ((analysis, entry),) = analyse([(text, f"They said that this was {text}")])
    assert entry.title.split() == index_terms(text, analysis.language)


def test_one_word_is_a_different_term_in_each_language():
    english = analysis_of("They said that the minister was at the hotel.")
    dutch = analysis_of("Zij zeiden dat de minister niet in het hotel was.")
    terms = [set(np.frombuffer(each.profile.terms, np.uint32)) for each in (english, dutch)]
    assert all(terms) and not terms[0] & terms[1]


def test_phrases_leave_out_verbs_names_and_weekdays():
    text = "Rescue workers reached the federal building in Tulsa on Tuesday after the bombing."
    phrases = {phrase.lower() for phrase in analysis_of(text).phrases}
    assert phrases == {"rescue workers", "workers", "federal building", "building", "bombing"}


def test_a_script_without_spaces_has_phrases():
    assert "地震" in analysis_of(STORIES[-2][1]).phrases


def test_tables_are_told_from_prose():
    assert analysis_of("Wheat 312 309 up 3\nOats 150 151 down 1\nCorn 201 201 unch").is_table
    assert not analysis_of(FERRY[0].text).is_table


def test_a_story_of_two_megabytes():
    analysis = analysis_of((FERRY[0].text + "\n") * (2_000_000 // len(FERRY[0].text)))
    assert "Ingrid Halvorsen" in [name.text for name in analysis.names]


def test_encoded_data_beside_a_credit():
    text = f"They said that this was Lisbon. It was in the Reuters / photo {'QUJD' * 100_000}"
    assert "Lisbon" in [name.text for name in analysis_of(text).names]


def test_texts_alike_in_meaning_have_close_vectors():
    texts = ["The ship sank in a storm.", "A vessel capsized in a gale.", "Tax rates were cut.", ""]
    ship, vessel, tax, nothing = static_encoder().encode(texts)
    assert ship @ vessel > ship @ tax + 0.2
    assert not nothing.any()
