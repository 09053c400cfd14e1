"""Reading pages, and arranging dossiers as a test needs them."""

from datetime import UTC, datetime, timedelta
from random import Random

from lxml import html

from tests.support import seat_of, work
from tidings.model.story import Story
from tidings.store.recounting import recount
from tidings.store.redirects import add_redirects
from tidings.store.tables.corrections import storyline_pins
from tidings.store.tables.derived import dossiers, placements

STORYLINE = 900
_WORDS = (
    "council budget school harvest museum railway market garden choir bridge library clinic "
    "festival bakery orchard tunnel theatre stadium factory village"
)


def read(client, address):
    response = client.get(address)
    assert response.status_code == 200, address
    return html.fromstring(response.text)


def texts(page, xpath):
    return [" ".join(each.text_content().split()) for each in page.xpath(xpath)]


def listed(page):
    return [int(each) for each in page.xpath("//li[@class='card']/@data-id")]


def dossier_of(db, *keys):
    ids = [seat_of(db, key).dossier_id for key in keys]
    return ids if len(ids) > 1 else ids[0]


def merge(db, old, new):
    with db.write() as connection:
        moved = placements.update().where(placements.c.dossier_id == old)
        connection.execute(moved.values(dossier_id=new))
        add_redirects(connection, "dossier", {old: new})
        recount(connection, [old, new])


def link(db, dossier_ids):
    """Make them the storyline STORYLINE."""
    with db.write() as connection:
        members = dossiers.update().where(dossiers.c.id.in_(dossier_ids))
        connection.execute(members.values(storyline_id=STORYLINE))
        pins = [{"dossier_id": each, "storyline_id": STORYLINE} for each in dossier_ids]
        connection.execute(storyline_pins.insert(), pins)
        recount(connection, dossier_ids)
    work(db)


def weeks_with_an_eruption():
    """Three weeks of chatter, and on 15 and 16 May a volcano."""
    random = Random(1)
    words = _WORDS.split()
    for day in range(21):
        for number in range(20):
            chatter = " ".join(
                "The {} and the {} met the {}.".format(*random.sample(words, 3)) for _ in range(2)
            )
            title, text = chatter.split(".")[0], chatter
            if day in (14, 15) and number < 9:
                title = f"Volcano erupts near Reykjavik, closing the {words[number]}"
                text = f"A volcano erupted near Reykjavik, and lava spread in Iceland. {chatter}"
            published = datetime(2024, 5, 1, 9, tzinfo=UTC) + timedelta(day)
            yield Story(title=title, text=text, published=published, source=f"Paper {number % 4}")
