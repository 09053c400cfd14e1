import random

from msgspec.structs import replace

from tests import news
from tests.clustering.streams import grouping, members, replayed

WIRE = news.FERRY[0]


def copies(replay):
    return {story: each.copy_of for story, each in replay.placements.items() if each.copy_of}


def test_light_rewrites_and_trimmed_copy_fold_under_the_earliest():
    rewritten = WIRE.text.replace("shortly after", "soon after").replace("pushed", "drove")
    stream = members(
        (1, 1, WIRE.title, WIRE.text),
        (1, 2, "Storm grounds ferry off Bergen", rewritten),
        (1, 3, WIRE.title, WIRE.text.partition(" The owner")[0]),
        (1, 4, news.FERRY[2].title, news.FERRY[2].text),
    )
    assert copies(replayed(stream)) == {2: 1, 3: 1}


def test_an_original_that_arrives_late_takes_over():
    first, second, third = members(*[(1, source, WIRE.title, WIRE.text) for source in range(3)])
    assert copies(replayed([second, third], [first])) == {2: 1, 3: 1}


def test_an_original_from_before_the_window_stays_the_original():
    stream = members(*[(day, day, WIRE.title, WIRE.text) for day in (0, 10, 20)])
    assert copies(replayed(*([member] for member in stream))) == {2: 1, 3: 1}


def test_more_copies_than_neighbours_make_one_family():
    (wire,) = members((1, 1, WIRE.title, WIRE.text))
    flood = [replace(wire, id=story, source=story) for story in range(1, 601)]
    replay = replayed(flood[:500], flood[500:])
    assert copies(replay) == dict.fromkeys(range(2, 601), 1)


def test_tables_of_different_companies_are_neither_copies_nor_one_event():
    companies = ["Aldermoor", "Brightwell", "Corvane", "Dunmarrow", "Elstrick", "Fenwold"]
    tables = [
        (1, 1, f"{name} Corp fourth quarter net",
         f"Shr {11 + 7 * n} cts vs {14 + 5 * n} cts\nNet {301 + 37 * n},000 vs {412 + 53 * n},000\n"
         f"Revs {21 + n}.4 mln vs {17 + n}.9 mln\nAvg shrs {5 + n},210,000 vs {5 + n},180,000")
        for n, name in enumerate(companies)
    ]  # fmt: skip
    replay = replayed(members(*tables))
    assert len(grouping(replay)) == len(companies)
    assert not any(dossier.storyline for dossier in replay.dossiers.values())


def test_an_outlets_boilerplate_glues_nothing():
    footer = (
        " Subscribe to the Harbour Wire newsletter for a morning briefing from our newsroom."
        " Readers may send tips, photographs and corrections to the editors through the Harbour"
        " Wire app. Independent journalism depends on members, so please consider a donation."
    )
    stories = [news.FERRY[0], news.RATES[0], news.CUP[0], news.DIKE[0], *news.LONE]
    stream = members(*[(1, 1, story.title, story.text + footer) for story in stories])
    assert len(grouping(replayed(stream))) == len(stories)


def test_a_daily_market_table_does_not_grow_into_one_dossier():
    chance = random.Random(0)

    def table():
        goods = ["Wheat", "Barley", "Maize", "Oats", "Rye", "Rapeseed"]
        figures = (f"{chance.uniform(100, 400):.2f} {chance.uniform(-9, 9):+.2f}" for _ in goods)
        return "\n".join(map(" ".join, zip(goods, figures, strict=True)))

    stream = members(*[(day, 1, "Closing grain prices", table()) for day in range(20)])
    replay = replayed(*([member] for member in stream))
    assert max(map(len, grouping(replay))) <= 2
    assert not copies(replay)
