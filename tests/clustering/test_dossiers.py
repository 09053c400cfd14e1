import random

import pytest
from msgspec.structs import replace

from tests import news
from tests.clustering.streams import grouping, members, replayed, week
from tidings.clustering.dossiers import place
from tidings.clustering.explain import closest
from tidings.model.placement import Placement

WEEK = week()
EVENTS = sorted(sorted(WEEK[key].id for key in event) for event in news.DOSSIERS)
FERRY = [WEEK[story.external_id] for story in news.FERRY]


def placed_in(dossier, member, **changes):
    return replace(member, placement=Placement(dossier), **changes)


@pytest.mark.parametrize("size", [1, 3, 100])
def test_an_empty_installation_finds_the_events_at_any_pace(size):
    stream = list(WEEK.values())
    batches = [stream[at : at + size] for at in range(0, len(stream), size)]
    assert grouping(replayed(*batches)) == EVENTS


def test_news_imported_newest_first_finds_the_same_events():
    assert grouping(replayed(*([member] for member in reversed(WEEK.values())))) == EVENTS


def test_the_order_of_the_window_does_not_matter():
    assert place(list(WEEK.values())) == place(list(reversed(WEEK.values())))


def test_a_window_without_arrivals_changes_nothing():
    assert place([]).placements == {}
    assert place([placed_in(1, FERRY[0]), placed_in(2, FERRY[1])]).placements == {}


def test_a_dossier_keeps_its_id_and_a_new_one_has_none_yet():
    rates = WEEK[news.RATES[0].external_id]
    result = place([placed_in(7, FERRY[0]), placed_in(7, FERRY[2]), FERRY[3], rates])
    assert result.placements[FERRY[3].id].dossier == 7
    assert result.placements[rates.id].dossier < 0
    assert result.merged == {}


def test_of_two_dossiers_that_merge_the_larger_keeps_its_id():
    result = place(
        [placed_in(3, FERRY[0]), placed_in(9, FERRY[2]), placed_in(9, FERRY[3]), FERRY[1]]
    )
    assert result.merged == {3: 9}
    assert {placement.dossier for placement in result.placements.values()} == {9}


@pytest.mark.parametrize(("age", "leaves"), [(0, True), (6, False)])
def test_a_misplaced_story_is_reallocated_only_within_the_deferral_period(age, leaves):
    stray = WEEK[news.CUP[0].external_id]
    old = [placed_in(1, member, day=FERRY[0].day - age) for member in (*FERRY[:3], stray)]
    result = place([*old, FERRY[3]])
    assert (result.placements.get(stray.id, Placement(1)).dossier != 1) == leaves


@pytest.mark.parametrize(("quiet_days", "joins"), [(15, True), (16, False)])
def test_a_dossier_freezes_after_fifteen_quiet_days(quiet_days, joins):
    again = replace(FERRY[1], day=FERRY[0].day + quiet_days)
    result = place([placed_in(1, FERRY[0]), again])
    assert (result.placements[again.id].dossier == 1) == joins


def test_a_late_story_joins_the_frozen_dossier_of_its_own_date():
    later = [replace(WEEK[story.external_id], day=FERRY[0].day + 200) for story in news.CUP]
    replay = replayed(FERRY[:3], later, [FERRY[3]])
    assert replay.placements[FERRY[3].id].dossier == replay.placements[FERRY[0].id].dossier


def test_an_edited_story_is_judged_by_its_new_text():
    replay = replayed(WEEK.values())
    edited = replace(FERRY[0], analysis=WEEK[news.CUP[0].external_id].analysis)
    replay.add([edited])
    assert replay.placements[edited.id].dossier != replay.placements[FERRY[2].id].dossier
    assert replay.placements[FERRY[1].id].copy_of is None


def test_evidence_may_mention_deleted_stories():
    replay = replayed(FERRY[:3])
    del replay.members[FERRY[0].id], replay.placements[FERRY[0].id]
    replay.add([FERRY[3]])
    assert len(grouping(replay)) == 1


def test_a_pinned_arrival_goes_where_the_analyst_put_it():
    result = place([placed_in(1, FERRY[0], pinned_to=1), replace(FERRY[1], pinned_to=5)])
    assert result.placements[FERRY[1].id].dossier == 5
    assert result.placements[FERRY[1].id].copy_of is None


def test_two_dossiers_with_pins_never_merge():
    window = [placed_in(1, FERRY[0], pinned_to=1), placed_in(2, FERRY[2], pinned_to=2), FERRY[3]]
    result = place(window)
    assert result.merged == {}
    assert result.placements[FERRY[3].id].dossier in {1, 2}


def test_a_dossier_with_a_pin_keeps_its_id_against_a_larger_one():
    window = [placed_in(1, FERRY[0]), placed_in(1, FERRY[1]), placed_in(8, FERRY[2], pinned_to=8)]
    assert place([*window, FERRY[3]]).merged == {1: 8}


def test_a_pin_holds_its_dossier_in_every_language():
    (dutch,) = members(
        (4, 1, "Veerboot loopt aan de grond", "Een veerboot is bij de haven vastgelopen."),
        first_id=99,
    )
    window = [placed_in(1, FERRY[0], pinned_to=1), placed_in(8, FERRY[2]), FERRY[3]]
    assert place([*window, placed_in(8, dutch, pinned_to=8)]).merged == {}


def test_a_story_that_does_not_belong_has_the_lowest_confidence():
    stray = WEEK[news.CUP[0].external_id]
    old = [placed_in(1, member, day=FERRY[0].day - 5) for member in (stray,)]
    result = place([*old, *(replace(member, pinned_to=1) for member in FERRY[:1]), *FERRY[1:]])
    weakest = min(result.placements, key=lambda story: result.placements[story].confidence)
    assert weakest == stray.id


def test_evidence_names_the_closest_stories_likeliest_first():
    near = closest(place(list(WEEK.values())).placements[FERRY[0].id].evidence)
    assert near[0] == (FERRY[1].id, 1.0)
    assert {story for story, probability in near if probability > 0.5} <= {m.id for m in FERRY}
    assert near == sorted(near, key=lambda pair: -pair[1])
    assert closest(b"") == []


def test_stories_without_words_stay_alone():
    blanks = members((1, 1, "", "…"), (1, 1, "???", ""), (1, 1, "The", "and of it"))
    assert grouping(replayed(blanks)) == [[1], [2], [3]]


def test_an_event_in_hundreds_of_retellings_is_one_dossier():
    chance = random.Random(0)
    retellings = [
        (4, source, story.title, " ".join(w for w in story.text.split() if chance.random() < 0.7))
        for source, story in enumerate(chance.choices(news.FERRY[:4], k=700))
    ]
    stream = members(*retellings)
    assert len(grouping(replayed(stream[:600], stream[600:]))) == 1
