"""Reading pages, and arranging dossiers as a test needs them."""

from lxml import html

from tests.support import seat_of, work
from tests.worker.test_bursts import quake, routine
from tidings.store.recounting import recount
from tidings.store.redirects import add_redirects
from tidings.store.tables.corrections import storyline_pins
from tidings.store.tables.derived import dossiers, placements

STORYLINE = 900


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


def weeks_with_an_earthquake():
    """Three weeks of chatter, and on 15 and 16 March five stories a day about Kobe."""
    return [*routine(range(1, 21)), *quake([15, 16])]
