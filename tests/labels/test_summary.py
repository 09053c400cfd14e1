import subprocess
import sys

import pytest

from tests.labels.reports import ferry, labels_of, report
from tidings.labels.novelty import what_is_new
from tidings.labels.prose import statements

PLAIN = "The council closed the old bridge on Monday."


def sentences(text):
    return [each.text for each in statements(report(text=text), 1000)]


@pytest.mark.parametrize(
    "dateline",
    ["OSLO (Reuters) - ", "NORVIK, Alaska — ", "(CNN)", "WASHINGTON _ ", "OSLO, May 9. /TASS/. "],
)
def test_a_dateline_is_no_part_of_a_sentence(dateline):
    assert sentences(dateline + PLAIN) == [PLAIN]


@pytest.mark.parametrize(
    "unfit",
    [
        "He said that the repairs would take a year.",
        "On Tuesday, she promised to pay for the repairs.",
        "However, the repairs will take a whole year.",
        "Engineers inspect the old bridge (AP Photo/Ida Moen).",
        "Ida Moen, left, speaks at the town hall.",
        "Sign up for the morning briefing from the newsroom.",
        "Ida Moen contributed to this report.",
        "More news from the town and region",
        "Closed for repairs until further notice.",
        'Nobody can cross it safely any more," the mayor said.',
    ],
)
def test_what_cannot_be_read_alone_is_left_out(unfit):
    assert sentences(f"{PLAIN}\n\n{unfit}") == [PLAIN]


def test_a_summary_opens_with_the_event_says_it_once_and_follows_the_days():
    reports = ferry()
    summary = labels_of(reports).summary
    assert summary[0].text.startswith("A passenger ferry sank")
    assert sum("sank" in each.text for each in summary) == 1
    later = [each.text.split()[0] for each in summary if each.text.startswith(("Divers", "Police"))]
    assert later == ["Divers", "Police"]
    assert summary[-1].story == reports[-1].id


@pytest.mark.parametrize("words", [20, 40, 60])
def test_a_summary_keeps_to_its_limit(words):
    summary = labels_of(ferry(), words=words).summary
    assert words / 2 < sum(len(each.text.split()) for each in summary) <= words


def test_a_story_without_prose_is_summarised_by_its_title():
    (sentence,) = labels_of([report("Norvik Oil profit rises", "Shr 10 cts vs 8 cts")]).summary
    assert (sentence.text, sentence.in_title) == ("Norvik Oil profit rises", True)


def test_the_chronology_has_only_the_days_that_added_something():
    chronology = labels_of(ferry()).chronology
    assert [entry.day for entry in chronology] == [1, 2, 4]
    assert chronology[1].sentences[0].text.startswith("Divers have reached")
    assert labels_of(ferry()[:2]).chronology == []


def test_what_is_new_leaves_out_what_was_read():
    first, second, _, retelling, arrest = ferry()
    assert [each.story for each in what_is_new([first, second], [retelling, arrest])] == [arrest.id]
    assert what_is_new([first, second], [retelling]) == []
    assert what_is_new([first], []) == []


def test_what_is_new_loads_no_model():
    heavy = "{'spacy', 'tokenizers', 'scipy'} & set(sys.modules)"
    code = f"import sys, tidings.labels.novelty; sys.exit(bool({heavy}))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
