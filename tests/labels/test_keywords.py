from tests.labels.reports import ferry, report
from tidings.labels.collection import Collection
from tidings.labels.keywords import keywords as keywords_of_each
from tidings.labels.terms import opening_terms, terms_of

NOTHING = Collection.of([])


def keywords(reports, collection):
    return keywords_of_each([reports], [[]], collection)[0]


def test_keywords_are_as_written_and_share_no_word():
    found = keywords(ferry(), NOTHING)
    assert "survivors" in found
    assert "people" not in found
    assert sum("ferry" in keyword.lower() for keyword in found) == 1


def test_what_the_whole_collection_says_is_no_keyword():
    story = report(text="The quarantine has ruined the harvest.")
    epidemic = Collection.of([report(text="The quarantine goes on.").analysis] * 300)
    assert "quarantine" in keywords([story], NOTHING)
    assert keywords([story], epidemic) == ["harvest"]


def test_a_german_noun_keeps_its_capital():
    story = report(text="Nach dem Hochwasser sind die Schulen in der Stadt noch nicht geöffnet.")
    assert all(keyword in story.text for keyword in keywords([story], NOTHING))


def test_terms_are_those_of_the_profile():
    story = report(text="The U.S. is sending well-trained divers to Zürich's lakes.")
    found = {term for term in terms_of(story.text, "en") if term > 0}
    assert found == set(opening_terms(story))
