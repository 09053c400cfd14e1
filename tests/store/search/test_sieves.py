"""A server, which sieves in memory, finds what the database finds alone."""

import pytest
from msgspec.structs import replace
from sqlalchemy import select

from tests import news
from tests.support import disclose
from tidings.query.parser import parse
from tidings.query.writing import filter_text
from tidings.store.housekeeping.stories import delete_stories
from tidings.store.search import sieves
from tidings.store.search.completion import complete
from tidings.store.search.hits import find
from tidings.store.search.mirror import load_mirrors
from tidings.store.tables.derived import dossier_cards, names


def answers(db):
    with db.read() as c:
        keywords = "\n".join(c.scalars(select(dossier_cards.c.keywords))).split("\n")
        words = sorted({word for key in c.scalars(select(names.c.key)) for word in key.split()})
        queries = [filter_text("keyword", each) for each in keywords if each]
        queries += [f"keyword:{each[:3]}*" for each in keywords if each[:3].isalpha()]
        queries += [f"name:{word}" for word in words]
        queries += ["url:FERRY", "url:example/rates", "url:%"]
        found = {query: find(c, parse(query), "members").ids.tolist() for query in queries}
        return found, [complete(c, word[:2], "name", "members") for word in words]


def linked(stories, path):
    return [replace(s, url=f"https://post.example/{path}/{n}") for n, s in enumerate(stories)]


@pytest.mark.parametrize("block_rows", [2, 10_000])
def test_a_sieve_follows_arrivals_and_deletions(db, monkeypatch, block_rows):
    monkeypatch.setattr(sieves, "_BLOCK_ROWS", block_rows)
    disclose(db, linked(news.FERRY, "Ferry"))
    load_mirrors(db)
    disclose(db, linked(news.RATES, "rates"))
    with db.write() as c:
        delete_stories(c, [1], for_good=True)
    with db.read() as c:
        assert sieves.URLS.passing(c, "rates") is not None

    found, _ = sieved = answers(db)
    assert len(found["url:FERRY"]) == len(news.FERRY) - 1
    assert len(found["url:example/rates"]) == len(news.RATES)
    monkeypatch.setattr(sieves.Sieve, "passing", lambda *_: None)
    assert answers(db) == sieved
