import random
from operator import attrgetter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tests import news
from tests.support import disclose, seat_of, work
from tidings.labels.thesaurus import train_thesaurus
from tidings.model.card import cards_of
from tidings.model.seat import Seat
from tidings.model.thesaurus import Concept
from tidings.store.browsing.dossier import find_card
from tidings.store.card_writing import tallied_storylines
from tidings.store.correcting.actions import Corrector
from tidings.store.generation import LIVE
from tidings.store.housekeeping.stories import delete_stories
from tidings.store.privacy import set_privacy
from tidings.store.seats import dossiers_by_storyline, seats_by_dossier
from tidings.store.tables.received import stories
from tidings.store.thesaurus import set_thesaurus
from tidings.worker import linking

# A story's hour (None: undated), its source, and the story that it copies.
_drawn = st.tuples(st.none() | st.integers(0, 99), st.integers(1, 3), st.none() | st.integers(0, 9))
_dossiers = st.lists(st.lists(_drawn, min_size=1, max_size=4), max_size=3)


def seats_of(dossiers, first_id):
    seats = []
    for dossier_id, drawn in enumerate(dossiers, first_id):
        for hour, source, copied in drawn:
            story_id = first_id + len(seats)
            day = None if hour is None else 1 + hour // 24
            copy_of = first_id + copied if copied is not None and copied < len(seats) else None
            moment = 3600.0 * (50 if hour is None else hour)
            fields = day, day or 3, moment, source, False, "text", "en", copy_of, 1.0
            seats.append(Seat(story_id, dossier_id, *fields))
    return seats


def tally_of(seats):
    return cards_of(seats)[0].tally


@given(_dossiers.filter(bool), _dossiers, _dossiers, st.booleans())
def test_an_exchange_gives_the_tally_of_the_whole_or_none(stay, leave, join, come_back):
    staying, leaving = seats_of(stay, 100), seats_of(leave, 200)
    joining = seats_of(join, 300) + (leaving if come_back else [])
    before = tally_of(staying + leaving)
    exchanged = before.exchanged(leaving, joining)
    if before.span.first_day and (come_back or not leaving):
        assert exchanged is not None
    assert exchanged in (None, tally_of(staying + joining))


def retelling(event, number):
    """Half of its words are in an order of its own, so that it is no copy."""
    told = event[number % len(event)]
    words = told.text.split()
    random.Random(number).shuffle(words)
    text = f"{told.text.partition('. ')[0]}. {' '.join(words)}"
    key = f"{told.external_id}-{number}"
    return replace(told, external_id=key, url=None, source=f"Paper {number % 9}", text=text)


@pytest.fixture
def line(db):
    """A storyline of 28 stories, 26 of them public. It gets new labels at 39."""
    disclose(db, [retelling(event, n) for event in (news.FERRY, news.RATES) for n in range(13)])
    disclose(db, [retelling(news.FERRY, n) for n in (13, 14)], private=True)
    ferry, rates = (seat_of(db, key).dossier_id for key in ("ferry-1-0", "rates-1-0"))
    with db.write() as c:
        Corrector(c, None, ferry).join_storyline_of(rates)
        card = find_card(c, "members", "dossier", ferry)
    work(db)
    assert [each.tally.size for each in stored(db, card.storyline)] == [28, 26]
    return card.storyline


@pytest.fixture
def read_whole(line, monkeypatch):
    """The sizes of the storylines that were."""
    sizes = []
    monkeypatch.setattr(
        linking, "cards_of", lambda seats: sizes.append(len(seats)) or cards_of(seats)
    )
    return sizes


def stored(db, line):
    """Its cards, once their figures are seen to be those of its stories."""
    figures = attrgetter("size", "reports", "sources")
    with db.read() as c:
        cards = tallied_storylines(c, LIVE, [line])[line]
        seats = seats_by_dossier(c, LIVE, dossiers_by_storyline(c, LIVE, [line])[line])
        shown = [figures(find_card(c, each, "storyline", line)) for each in ("members", "visitors")]
    true = [card.tally for card in cards_of([seat for some in seats.values() for seat in some])]
    assert [card.tally for card in cards] == true
    assert shown == [(tally.size, tally.reports, len(tally.sources)) for tally in true]
    return cards


def test_a_growing_storyline_is_read_whole_only_for_new_labels(db, line, read_whole):
    labels = [card.labels for card in stored(db, line)]
    for number in range(15, 25):
        disclose(db, [retelling(news.FERRY, number)], private=number % 3 == 0)
        cards = stored(db, line)
    assert [card.tally.size for card in cards] == [38, 32]
    assert ([card.labels for card in cards], read_whole) == (labels, [])
    disclose(db, [retelling(news.FERRY, 25)])
    assert (stored(db, line)[0].tally.size, read_whole) == (39, [39])


@pytest.mark.parametrize("how", ["deleted", "made private", "moved", "edited"])
def test_labels_do_not_outlast_a_story_behind_them(db, line, read_whole, how):
    disclose(db, [retelling(news.FERRY, 15)])
    quoted = stored(db, line)[1].labels.headline.story
    with db.write() as c:
        key = c.execute(stories.select().filter_by(id=quoted)).one().external_id
        if how == "deleted":
            delete_stories(c, [quoted], for_good=True)
        elif how == "made private":
            set_privacy(c, stories.c.id == quoted, True)
        elif how == "moved":
            Corrector(c, None, seat_of(db, key).dossier_id).take_out([quoted])
    if how == "edited":
        event = news.FERRY if key.startswith("ferry") else news.RATES
        told = retelling(event, int(key.rpartition("-")[2]))
        disclose(db, [replace(told, title="Corrected")])
    work(db)
    headline = stored(db, line)[1].labels.headline
    assert read_whole
    assert (headline.story, headline.version) != (quoted, 1)


def test_a_new_thesaurus_reaches_a_storyline_that_is_carried(db, line):
    concepts = [
        Concept(("Desk A",), "A passenger ferry runs aground in a storm; the coast guard rescues."),
        Concept(("Desk B",), "The central bank raises its interest rate to curb inflation."),
    ]
    assert all(card.labels.topics for card in stored(db, line))
    with db.write() as c:
        set_thesaurus(c, train_thesaurus(concepts, []).to_bytes())
    work(db)
    topics = {tuple(path) for card in stored(db, line) for path in card.labels.topics}
    assert topics <= {concept.path for concept in concepts}
