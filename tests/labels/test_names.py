import pytest

from tests.labels.reports import report
from tidings.labels.names import dossier_names
from tidings.model.analysis import Name


def merged(kind, *spellings, source="Harbour Post"):
    reports = [report("News", names=[Name(each, kind)], source=source) for each in spellings]
    return {name.text: name.count for name in dossier_names(reports)}


def test_spellings_of_one_person_merge():
    assert merged("person", "Moen", "Timothy Moen", "Tim Moen", "Timothy Moen") == {
        "Timothy Moen": 4
    }


@pytest.mark.parametrize(
    "pair",
    [("Ida Moen", "Per Moen"), ("Paul Moen", "Paula Moen"), ("Jon A. Moen", "Jon B. A. Moen")],
)
def test_two_people_with_one_surname_stay_apart(pair):
    assert merged("person", *pair, "Moen") == dict.fromkeys(pair, 1)


def test_an_acronym_joins_its_only_expansion():
    assert merged("org", "NPA", "Norvik Port Authority") == {"Norvik Port Authority": 2}
    assert merged("place", "U.S.", "United States", "U.S.") == {"U.S.": 3}


def test_places_that_end_alike_stay_apart():
    assert len(merged("place", "Sudan", "South Sudan")) == 2


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("Reuters", "Harbour Post"),
        ("The Harbour Post", "Harbour Post"),
        ("BBC News", "www.bbc.co.uk"),
        ("Al Jazeera", "aljazeera.com"),
        ("China Daily", "europe.chinadaily.com.cn"),
        ("ABC News", "abcnews.go.com"),
        ("Coast Courier", "AP via Coast Courier"),
    ],
)
def test_credits_and_the_outlet_itself_are_no_names(name, source):
    assert merged("org", name, source=source) == {}


def test_an_outlet_in_another_outlets_news_is_a_name():
    assert merged("org", "Coast Courier") == {"Coast Courier": 1}
    assert merged("place", "Washington", source="Washington Post") == {"Washington": 1}
