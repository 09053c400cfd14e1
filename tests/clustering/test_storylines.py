import pytest
from msgspec.structs import replace

from tests.clustering.streams import DAY, members, week
from tidings.clustering.storylines import link, outlines
from tidings.model.placement import DossierOutline

SAGA = members(
    (0, 1, "Rebels seize Tarvia border town of Keshlak",
     "Northern Front rebels seized Keshlak from the army of Tarvia after fierce battles, "
     "the worst in the civil war. Thousands of refugees fled the shelling."),
    (20, 2, "Tarvia army retakes Keshlak from rebels",
     "Tarvia's army drove Northern Front rebels from Keshlak with air strikes and shelling. "
     "The civil war has made a million people refugees."),
    (45, 3, "Tarvia and rebels agree ceasefire in Keshlak",
     "Tarvia and the rebels of the Northern Front agreed a ceasefire in Keshlak at peace talks, "
     "raising hopes of an end to the civil war and a return of refugees."),
)  # fmt: skip


def dossier(id_, member):
    return DossierOutline(id_, member.day, member.day, 1, outlines([[member]])[0])


FIRST, SECOND, THIRD = (dossier(id_, member) for id_, member in enumerate(SAGA, 1))
OTHERS = [
    dossier(10 + n, member) for n, (key, member) in enumerate(week().items()) if key.endswith("-1")
]


def test_events_of_one_saga_form_a_storyline_and_unrelated_ones_stay_out():
    linking = link([FIRST, SECOND, THIRD, *OTHERS], [])
    assert {each for each, line in linking.storylines.items() if line} == {1, 2, 3}
    assert linking.storylines[1] == linking.storylines[2] == linking.storylines[3] < 0
    assert set(linking.related[2]) == {1, 3}


def test_a_frozen_dossier_is_drawn_in():
    linking = link([SECOND], [FIRST, *OTHERS])
    assert linking.storylines == {1: -1, 2: -1}


def test_a_storyline_keeps_its_id_as_it_grows():
    known = [replace(FIRST, storyline=4), replace(SECOND, storyline=4)]
    assert link([THIRD], [*known, *OTHERS]).storylines == {3: 4}


def test_a_storyline_that_ceases_says_which_one_continues_it():
    known = [replace(FIRST, storyline=4), replace(SECOND, storyline=4)]
    assert link([replace(THIRD, storyline=2)], [*known, *OTHERS]).merged == {2: 4}


def test_a_dossier_keeps_a_storyline_whose_other_dossiers_are_out_of_sight():
    assert link([replace(THIRD, storyline=6)], OTHERS).storylines == {3: 6}


@pytest.mark.parametrize("chosen", [None, 9])
def test_an_analysts_choice_holds(chosen):
    known = [replace(each, storyline=4, pinned=True) for each in (FIRST, SECOND)]
    linking = link([replace(THIRD, storyline=chosen, pinned=True)], [*known, *OTHERS])
    assert (linking.storylines, linking.merged) == ({3: chosen}, {})


def test_dossiers_half_a_year_apart_are_not_linked():
    much_later = replace(SECOND, first=DAY + 180, last=DAY + 180)
    assert link([much_later], [FIRST, *OTHERS]).storylines == {2: None}


def test_an_outline_is_small_and_does_not_depend_on_its_batch():
    alone, together = outlines([SAGA]), outlines([SAGA[:1], SAGA, list(week().values())])
    assert alone[0] == together[1]
    assert max(map(len, together)) < 600
