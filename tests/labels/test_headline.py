import pytest

from tests.labels.reports import ferry, labels_of, report
from tidings.labels.clauses import clauses, without_role
from tidings.labels.titles import bare_title


@pytest.mark.parametrize(
    "title",
    [
        "Dam breaks at Valemont",
        "LIVE: Dam breaks at Valemont",
        "BREAKING NEWS - Dam breaks at Valemont (VIDEO)",
        "UPDATE 2-Dam breaks at Valemont",
        "Dam breaks at Valemont | World news | Harbour Post",
        "Harbour Post: Dam breaks at Valemont",
        "Dam breaks at Valemont - The Coast Courier",
        "Dam breaks at Valemont – as it happened",
        " Dam breaks at Valemont (Reuters) ",
    ],
)
def test_a_title_loses_what_the_outlet_put_around_it(title):
    assert title[slice(*bare_title(title, "Harbour Post"))] == "Dam breaks at Valemont"


@pytest.mark.parametrize(
    "title",
    ["Live music returns to the park", "Norway - Sweden talks resume", "Who leads the U.S."],
)
def test_a_plain_title_stays_whole(title):
    assert bare_title(title, "Harbour Post") == (0, len(title))


def cuts(text):
    return {text[each.start : each.end] for each in clauses(text, 0, len(text), "en")} - {text}


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Finance minister resigns amid bribery inquiry", {"Finance minister resigns"}),
        ("Floods close schools as rivers rise", {"Floods close schools"}),
        ("Storm hits coast, killing three", {"Storm hits coast"}),
        ("Valemont floods: Army rescues villagers", {"Army rescues villagers"}),
        ("Gunman kills guard, police say", {"Gunman kills guard"}),
        ("Mayor took bribes, rival says", set()),
        ("Kremlin: Rebels broke truce", set()),
        ("Council picks Moen as treasurer", set()),
        ("Government puts talks on hold", set()),
        ("Mayor says talks with unions are over", set()),
        ("Mayor will not seek office in May", set()),
        ("Senator calls remarks on judges unfair", set()),
    ],
)
def test_a_cut_leaves_a_clause_that_is_whole_and_true(title, expected):
    assert cuts(title) == expected


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Former finance minister Moen faces fraud trial", ["Moen faces fraud trial"]),
        ("Aide to Moen faces fraud trial", []),
        ("Police say Moen faces fraud trial", []),
    ],
)
def test_only_a_role_is_cut_from_before_a_name(title, expected):
    whole = next(clauses(title, 0, len(title), "en"))
    assert [
        title[each.start : each.end] for each in without_role(title, whole, ["Moen"])
    ] == expected


def test_a_story_without_a_title_is_headed_by_its_main_clause():
    text = (
        "OSLO (AP) — A landslide destroys forty homes in the northern town of Norvik, killing three"
        " people and cutting the only road to the coast. More rain is expected."
    )
    headline = labels_of([report(text=text)]).headline
    assert headline.text == "A landslide destroys forty homes in the northern town of Norvik"


def test_a_wide_dossier_is_headed_by_the_phrase_around_its_trigger_word():
    angles = """Farmers fear, Students await, Bankers dominate, Nurses ignore, Artists reshape,
        Exiles follow, Pensioners divide, Miners disrupt, Judges watch, Priests join"""
    reports = [report(f"{angle.strip()} Dutch election") for angle in angles.split(",")]
    assert labels_of(reports).headline.text == "Dutch election"


def test_the_headline_does_not_flicker_but_follows_the_news():
    reports = [report("Ferry sinks near Norvik harbour"), report("Ferry sinks off Norvik coast")]
    first = labels_of(reports).headline
    reports.append(report("Ferry sinks off Norvik harbour"))
    assert labels_of(reports).headline != first
    assert labels_of(reports, first).headline == first

    reports += [report("Captain jailed for ten years") for _ in range(8)]
    assert labels_of(reports, first).headline.text.startswith("Captain jailed")


def test_a_headline_goes_when_its_story_leaves():
    reports = ferry()
    previous = labels_of(reports).headline
    rest = [each for each in reports if each.id != previous.story]
    assert labels_of(rest, previous).headline.story != previous.story


@pytest.mark.parametrize(
    ("title", "statement"),
    [
        ("In shock vote, Norvik chooses new mayor", "Norvik chooses new mayor"),
        ("Shares fall as Moen resigns from bank", "Moen resigns from bank"),
    ],
)
def test_what_only_sets_the_scene_is_cut(title, statement):
    assert statement in cuts(title)


def test_a_speakers_claim_is_not_cut_out_as_a_fact():
    assert "Moen resigns from bank" not in cuts("Rival says shares fall as Moen resigns from bank")


def test_an_event_that_is_only_demanded_is_no_headline():
    groups = "Farmers Students Bankers Nurses Artists Exiles Pensioners Miners Judges Priests"
    reports = [report(f"{each} demand Moen's resignation") for each in groups.split()]
    assert "demand" in labels_of(reports).headline.text


def test_news_that_runs_for_weeks_is_named_rather_than_told():
    titles = [
        "Norvik ferry disaster shocks the coast",
        "Divers reach Norvik wreck",
        "Divers reach wreck of Norvik ferry",
        "Minister resigns over Norvik ferry disaster",
        "Divers reach ferry",
    ]
    in_a_day = [report(title) for title in titles]
    over_weeks = [report(title, day=1 + 7 * week) for week, title in enumerate(titles)]
    assert labels_of(in_a_day).headline.text.startswith("Divers reach")
    assert labels_of(over_weeks).headline.text == "Norvik ferry disaster"


def test_a_title_in_capitals_gets_its_storys_case():
    story = report("NORVIK BANK CUTS INTEREST RATES", "Norvik's central bank cut its rates today.")
    assert labels_of([story]).headline.text == "Norvik bank cuts interest rates"
