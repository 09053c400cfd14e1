import pytest

from tests.labels.reports import report
from tidings.labels.thesaurus import (
    concept_finder,
    default_thesaurus,
    train_thesaurus,
)
from tidings.labels.topics import topics
from tidings.model.errors import InputError
from tidings.model.thesaurus import Concept, Thesaurus


def topics_of(text, thesaurus=None):
    return topics([[report(text=text).analysis]], thesaurus or default_thesaurus())[0]


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("The striker scored twice as Rovers won the cup final.", ["sport", "football"]),
        ("Voters go to the polls to choose a new president.", ["politics", "elections"]),
        ("Forty new cholera infections were confirmed in the province.", ["health", "outbreaks"]),
        ("A probe has entered orbit around Jupiter.", ["science and technology", "space"]),
    ],
)
def test_a_topic_is_assigned_although_its_label_does_not_occur(text, path):
    assert topics_of(text)[0] == path


@pytest.mark.parametrize("text", ["", "More soon.", "Het was niet anders dan we al dachten."])
def test_no_topic_is_assigned_when_unsure(text):
    assert topics_of(text) == []


def test_the_default_has_a_second_level_under_each_top_level_topic():
    paths = [concept.path for concept in default_thesaurus().concepts]
    tops = {path[0] for path in paths if len(path) == 1}
    assert len(tops) == 17
    assert tops == {path[0] for path in paths if len(path) == 2}


def test_a_loaded_thesaurus_works_from_its_descriptions():
    thesaurus = train_thesaurus(
        [
            Concept(("farming",)),
            Concept(("farming", "dairy"), "Cows, milk and cheese."),
            Concept(("farming", "orchards"), "Apples, pears and other fruit."),
            Concept(("shipping",), "Ports, vessels and cargo."),
        ],
        [],
    )
    assert topics_of("Butter and yoghurt cost more.", thesaurus) == [["farming", "dairy"]]
    assert topics_of("A tanker docked in the harbour.", thesaurus) == [["shipping"]]
    assert Thesaurus.from_bytes(thesaurus.to_bytes()) == thesaurus


def test_training_gives_meaning_to_labels_that_have_none():
    filed = {
        "A1": [
            "The bank raised interest rates.",
            "Shares fell as investors sold.",
            "Inflation rose.",
        ],
        "B2": [
            "The orchestra played a symphony.",
            "The singer released an album.",
            "An opera opens.",
        ],
    }
    examples = [(report(text=text).analysis, [(code,)]) for code in filed for text in filed[code]]
    thesaurus = train_thesaurus([Concept((code,)) for code in filed], examples)
    assert thesaurus.trained_on == 6
    assert topics_of("Bond markets fear a recession.", thesaurus)[0] == ["A1"]
    assert topics_of("The pianist gave a concert.", thesaurus)[0] == ["B2"]


def test_a_story_filed_under_an_unknown_concept_is_refused():
    with pytest.raises(InputError, match="“sport > darts” is not in the thesaurus"):
        train_thesaurus([Concept(("sport",))], [(report("Darts").analysis, [("sport", "darts")])])


def test_a_label_that_two_concepts_have_needs_its_path():
    paths = [("Sport",), ("Sport", "other"), ("Arts",), ("Arts", "other")]
    found = concept_finder([Concept(path) for path in paths])
    assert "other" not in found
    assert (found["sport"], found["arts > other"]) == (("Sport",), ("Arts", "other"))


def test_damaged_bytes_are_refused():
    with pytest.raises(InputError, match="not a saved thesaurus"):
        Thesaurus.from_bytes(b"nonsense")
