import pytest

from tests.inputs.broadcasts.shows import CUP, FERRY, MARKED, NEWS, RATES, cues
from tidings.inputs.broadcasts.stories import stories_of
from tidings.inputs.broadcasts.utterances import utterances
from tidings.model.recording import Cue
from tidings.model.story import Story
from tidings.text.analysis import analyse

ADVERT = [
    "Introducing Dozewell, for the sleep you need.",
    "Ask your doctor if it is right for you.",
]


def segmented(lines):
    return stories_of(Story(), cues(lines))


def sentences(found):
    return [each.text for each in utterances(found)]


@pytest.mark.parametrize("case", [str, str.upper])
def test_topic_shifts_alone_cut_a_show(case):
    assert [story.start for story in segmented(map(case, NEWS))] == [0, 20, 40]


def test_one_story_stays_whole():
    assert len(segmented(FERRY)) == 1


def test_marks_overrule_topics():
    found = segmented([f">>> {FERRY[0]}", FERRY[1], f">>> {FERRY[2]}", *RATES])
    assert [int(story.start) for story in found] == [0, 10]


def test_adverts_teasers_and_greetings_are_kept_apart():
    teaser = "Still ahead, the cup final, when we come back."
    found = segmented(["Good evening.", *FERRY, teaser, 20, *ADVERT, 20, *CUP, "Good night."])
    assert [(story.excluded, story.text) for story in found] == [
        ("greeting or credits", "Good evening."),
        (None, " ".join(FERRY)),
        ("teaser", teaser),
        ("advert", " ".join(ADVERT)),
        (None, " ".join(CUP)),
        ("greeting or credits", "Good night."),
    ]


def test_mixed_case_in_a_show_in_capitals_is_an_advert():
    advert = ["Nothing beats a crisp apple.", "Orchard apples, picked this week."]
    found = segmented([*map(str.upper, FERRY), 5, *advert, 5, *map(str.upper, CUP)])
    assert [story.excluded for story in found] == [None, "advert", None]


def test_news_that_quotes_a_sales_phrase_stays_news():
    lines = [*RATES[:2], "The study was paid for by the banks.", *RATES[2:]]
    assert [story.excluded for story in segmented(lines)] == [None]


def test_opening_headlines_are_a_teaser():
    headlines = [
        ">>> Lifeboats rescue passengers from a ferry on the rocks.",
        "Interest rates go up again as inflation bites.",
        "And Brazil lift the football cup after extra time.",
    ]
    assert [story.excluded for story in segmented([*headlines, *MARKED])] == [
        "teaser",
        None,
        None,
        None,
    ]


def test_capitals_become_readable_and_yield_names():
    [story] = segmented(
        [">> ANCHOR: ANGELA MERKEL TOLD US THAT SHE MET A MINISTER", "FROM FRANCE ON THE 5TH."]
    )
    assert story.text == "Angela Merkel told us that she met a minister from France on the 5th."
    [(analysis, _)] = analyse([(story.title, story.text)])
    assert {"Angela Merkel", "France"} <= {name.text for name in analysis.names}


def test_roll_up_lines_are_kept_once():
    rolling = [
        "The ferry",
        "The ferry ran aground",
        "The ferry ran aground\nin thick fog.",
        "in thick fog.\nNobody was hurt.",
    ]
    assert sentences(cues(rolling)) == ["The ferry ran aground in thick fog.", "Nobody was hurt."]


def test_a_word_said_twice_and_an_abbreviation_survive():
    spoken = "Dr. Berg was very very late. He left."
    found = [Cue(at / 2, at / 2 + 0.5, word) for at, word in enumerate(spoken.split())]
    assert sentences(found) == ["Dr. Berg was very very late.", "He left."]


def test_a_cue_with_a_wrong_time_keeps_its_place():
    found = utterances([Cue(10, 12, "First one."), Cue(0, 0, "Second one."), Cue(14, 16, "Third.")])
    assert [(each.start, each.text[0]) for each in found] == [(10, "F"), (12, "S"), (14, "T")]


def test_one_cue_far_ahead_does_not_drag_the_rest_along():
    found = [
        Cue(1, 2, "First one."),
        Cue(9000, 9001, "Second one."),
        Cue(5, 6, "Third."),
        Cue(7, 8, "Last."),
    ]
    assert [each.start for each in utterances(found)][2:] == [5, 7]
