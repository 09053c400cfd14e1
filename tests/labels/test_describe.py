import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.labels.reports import ferry, labels_of, report
from tidings.labels import describe as module
from tidings.labels.collection import Collection
from tidings.labels.thesaurus import default_thesaurus
from tidings.text.casing import is_shouted


def assert_spans(labels, reports):
    by_id = {each.id: each for each in reports}
    in_chronology = [each for entry in labels.chronology for each in entry.sentences]
    for citation in (labels.headline, *labels.summary, *in_chronology):
        story = by_id[citation.story]
        whole = story.title if citation.in_title else story.text
        span = whole[citation.start : citation.end]
        if citation is labels.headline and is_shouted(whole):
            assert span.lower() == citation.text.lower()
        else:
            assert span == citation.text


def test_a_dossier_gets_every_label():
    reports = ferry()
    labels = labels_of(reports)
    assert labels.headline.text == "Ferry sinks off Norvik"
    assert labels.names[0].text == "Norvik"
    assert labels.keywords[0] == "passenger ferry"
    assert labels.topics[0] == ["disaster, accident and emergency incident", "transport accidents"]
    assert labels.summary and labels.chronology
    assert_spans(labels, reports)


@pytest.mark.parametrize("words", [0, 3, 40])
def test_labels_depend_neither_on_other_dossiers_nor_on_order(words):
    dossiers = [
        [report("Senate passes budget", "The Senate passed the budget today.")],
        ferry(),
        [report(text="De dijk bij Veldam is maandag na zware regen doorgebroken.") for _ in "ab"],
        [report("?"), report(text="...")],
        ferry()[1:4],
    ]
    collection = Collection.of(each.analysis for reports in dossiers for each in reports)

    def labelled(some):
        subjects = [(reports, None) for reports in some]
        return module.describe(subjects, collection, default_thesaurus(), words)

    alone = [labelled([reports])[0] for reports in dossiers]
    assert labelled([reports[::-1] for reports in dossiers]) == alone


def test_a_huge_dossier_is_labelled_from_a_few_reports(monkeypatch):
    read = []
    statements = module.statements
    monkeypatch.setattr(module, "statements", lambda *args: read.append(1) or statements(*args))
    reports = [each for _ in range(20) for each in ferry()]
    assert labels_of(reports).names[0].count >= 60
    assert len(read) == module.SUMMARISED_REPORTS


def test_without_words_there_is_no_summary():
    labels = labels_of(ferry(), words=0)
    assert (labels.summary, labels.chronology) == ([], [])
    assert labels.headline.text == "Ferry sinks off Norvik"


@pytest.mark.parametrize(
    ("texts", "word"),
    [
        (
            [
                "De dijk bij Veldam is maandag doorgebroken. Hij was al jaren zwak.",
                "Honderden bewoners van Veldam zijn geëvacueerd nadat de dijk het begaf.",
            ],
            "dijk",
        ),
        (
            [
                "La digue de Valmont a cédé lundi après de fortes pluies. Elle était ancienne.",
                "Des centaines d'habitants sont évacués après la rupture de la digue de Valmont.",
            ],
            "digue",
        ),
        (
            [
                "La diga di Valmonte è crollata lunedì dopo le forti piogge della notte.",
                "Centinaia di abitanti sono stati evacuati dopo il crollo della diga di Valmonte.",
            ],
            "diga",
        ),
        (
            [
                "大坝在周一的暴雨之后倒塌，数百名居民已经撤离。",
                "当地政府表示大坝倒塌没有造成人员伤亡。",
            ],
            "大坝",
        ),
        (
            [
                ">> THE DAM AT VALEMONT BROKE ON MONDAY\nAFTER HEAVY RAIN. IT WAS VERY OLD.",
                ">> HUNDREDS LEFT THEIR HOMES WHEN THE\nDAM AT VALEMONT BROKE.",
            ],
            "DAM",
        ),
    ],
)
def test_other_languages_and_captions_are_labelled_by_rule(texts, word):
    reports = [report(text=text) for text in texts]
    labels = labels_of(reports)
    assert word in labels.headline.text
    assert any(word.lower() in keyword.lower() for keyword in labels.keywords)
    assert labels.summary and all(word in each.text for each in labels.summary)
    assert_spans(labels, reports)


_WORDS = (
    "Ferry sinks says as after in the he LIVE: - | : ; , . ? ' \" ( ) (AP) — 12 大 İ \n \u00a0 >>"
)
_TEXT = st.lists(st.sampled_from(_WORDS.split(" ") + [" "] * 25), max_size=60).map("".join)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.tuples(_TEXT, _TEXT, st.integers(1, 2)), min_size=1, max_size=3))
def test_any_text_gives_exact_spans(stories):
    reports = [report(*story) for story in stories]
    assert_spans(labels_of(reports), reports)
