import subprocess
import sys

import pytest
import spacy

from tidings.model.analysis import Doubt
from tidings.text.analysis import analyse
from tidings.text.names import doubts, finding, judge, settle


def analysis_of(text, title=""):
    return analyse([(title, text)])[0][0]


def types(text, title=""):
    return {name.text: name.type for name in analysis_of(text, title).names}


def test_people_organisations_and_places():
    text = "Maria Kowalczyk, who leads Brightwater Corp, flew to Lisbon on Monday with her staff."
    assert types(text) == {
        "Maria Kowalczyk": "person",
        "Brightwater Corp": "org",
        "Lisbon": "place",
    }


def test_spellings_merge():
    text = (
        "Timothy James Harwood was charged in the United States. Tim Harwood denied it. "
        "Harwood told a court in the U.S. that he was abroad."
    )
    person, place = analysis_of(text).names
    assert (person.text, person.count) == ("Timothy James Harwood", 3)
    assert set(person.spellings) == {"Tim Harwood", "Harwood"}
    assert (place.text, place.spellings) == ("United States", ("U.S.",))


def test_two_people_of_one_surname_stay_apart():
    text = "Peter Lindqvist met Anna Lindqvist at noon. Lindqvist said that the talks went well."
    names = analysis_of(text).names
    assert [(name.text, name.count) for name in names] == [
        ("Peter Lindqvist", 1),
        ("Anna Lindqvist", 1),
    ]


def test_a_surname_in_use_does_not_join_someone_who_enters_later():
    text = "Mr Harwood resigned. Mr Harwood gave no reason. His daughter, Emma Harwood, was there."
    assert set(types(text)) == {"Harwood", "Emma Harwood"}


def test_bylines_and_credits_are_no_names():
    text = (
        "By Jane Porter and Tom Ellis\n"
        "LISBON (Reuters) - Maria Kowalczyk resigned as head of the port on Monday.\n"
        "The harbour at dawn. (AP Photo/Luis Amaral)\n"
        "Nina Brandt contributed to this report.\n"
        "(Reporting by Ann Leeds; Editing by Bob Raymond)"
    )
    assert set(types(text)) == {"Lisbon", "Maria Kowalczyk"}


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("TOYOTA TO BUILD NEW PLANT IN MEXICO", ""),
        ("Toyota To Build New Plant In Mexico", ""),
        ("", ">> GOOD EVENING. TOYOTA SAYS IT WLL BUILD A NEW PLANT IN MEXICO."),
    ],
)
def test_capitals_do_not_hide_names(title, text):
    assert {"Toyota", "Mexico"} <= set(types(text, title)) <= {"Toyota", "Mexico", "WLL"}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (
            "Burgemeester Jan van der Meer sprak maandag in Rotterdam met de bewoners.",
            {"Jan van der Meer", "Rotterdam"},
        ),
        (
            "Die Regierung hat am Montag in Berlin mit Peter Lindqvist über die Hilfe gesprochen.",
            {"Berlin", "Peter Lindqvist"},
        ),
        (
            "Le maire a reçu Claire Dumont et Paul Vasseur lundi à Marseille.",
            {"Claire Dumont", "Paul Vasseur", "Marseille"},
        ),
    ],
)
def test_other_languages(text, names):
    assert set(types(text)) == names


@pytest.fixture
def model(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "ORG", "pattern": "Harwood"}])
    nlp.to_disk(tmp_path)
    return tmp_path


def test_verdicts_change_types_and_remove_names(model, monkeypatch):
    monkeypatch.setattr(finding, "SURE", 2)
    monkeypatch.setattr("tidings.text.names.judging.installed_model", lambda language: None)
    analysis = analysis_of("They said that Mr Harwood had left Lisbon. " * 3)
    asked = doubts([analysis, analysis])
    assert asked["en Harwood"].before == "They said that Mr "
    settle([analysis], judge(list(asked.values()), model), {})
    assert [(name.text, name.type) for name in analysis.names] == [("Harwood", "org")]
    assert not analysis.doubts


def test_spacy_is_imported_without_pytorch(model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("modules")
    (folder / "torch.py").write_text("raise SystemExit('PyTorch was imported')")
    script = f"""
import sys
from tidings.model.analysis import Doubt
from tidings.text.names import judging
sys.path.insert(0, {str(folder)!r})
judging._installed_models = list
print(judging.judge([Doubt("en", "Harwood", "", "")], {str(model)!r}))
"""
    assert "org" in subprocess.check_output([sys.executable, "-c", script], text=True)


def test_without_a_model_there_are_no_verdicts():
    assert judge([Doubt("fy", "Harwood", "", "")]) == {}


def test_aliases_merge_and_blocks_remove():
    analysis = analysis_of("They flew from Bombay to Mumbai and then to Lisbon.")
    for _ in range(2):
        settle([analysis], {}, {"BOMBAY": "Mumbai", "lisbon": None})
        assert [(n.text, n.count, n.spellings) for n in analysis.names] == [
            ("Mumbai", 2, ("Bombay",))
        ]
