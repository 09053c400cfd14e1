"""Both databases must find the same stories."""

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import inspect

from tidings.model.analysis import IndexEntry
from tidings.query.parser import parse
from tidings.query.tree import conjuncts
from tidings.query.words import index_terms
from tidings.store.generation import LIVE, NEXT
from tidings.store.search import index
from tidings.store.search.memberships import having_text

TEXTS = {
    "news": ("en", "Evening news", "Negotiations on the companies' elections ended in happiness."),
    "new": ("en", "A new chin", "The F-16 of the U.S. Air Force met O'Grady of AT&T."),
    "nl": ("nl", "Verkiezingen", "De inwoners zijn geëvacueerd."),
    "de": ("de", "Häuser", "Die Regierungen verhandeln auf der Straße."),
    "fr": ("fr", "Élections", "Les chevaux mangeaient."),
    "es": ("es", "China", "Las negociaciones terminaron."),
    "ru": ("ru", "Выборы", "В Москве прошли выборы."),
    "ja": ("ja", "地震", "東京都で地震があった"),
    "gap": ("en", "alpha", "beta one two three gamma"),
    "long": ("en", "", "the mill " * 400 + " ".join(f"w{n}" for n in range(20_000)) + " the end"),
}
EXPECTED = {
    "news": "news",
    "new": "new",
    "china": "es",
    "ELECTION": "news fr",
    "company": "news",
    "verkiezing inwoner geevacueerd": "nl",
    "haus regierung strasse": "de",
    "cheval manger": "fr",
    "negociación": "es",
    "выборы": "ru",
    "negotiat*": "news",
    "happin*": "news",
    "company*": "news",
    "verkiezin*": "nl",
    "regierun*": "de",
    "negociaci*": "es",
    "neg*": "news es",
    '"air for*"': "new",
    "F-16 U.S. O'Grady AT&T": "new",
    "東京": "ja",
    "東京都で": "ja",
    "京": "ja",
    "た": "ja",
    "東都": "",
    "title:news": "news",
    "title:companies": "",
    '"alpha beta"': "",
    "alpha NEAR beta": "",
    "alpha beta": "gap",
    "gamma NEAR/3 beta": "gap",
    "gamma NEAR/2 beta": "",
    '"beta one" NEAR/1 "three gamma"': "gap",
    '"beta one" NEAR/0 "three gamma"': "",
    "negotiat* NEAR/3 electio*": "news",
    '"w19999 the end"': "long",
    "mill w19000": "long",
    '"w19000 w19002"': "",
}


def fill(connection, generation=LIVE):
    rows = [
        (number, language, IndexEntry(*(" ".join(index_terms(text, language)) for text in texts)))
        for number, (language, *texts) in enumerate(TEXTS.values(), 1)
    ]
    index.add_to_index(connection, generation, rows)


def found(connection, query):
    ids = set(connection.scalars(having_text(connection, conjuncts(parse(query)))))
    return " ".join(name for number, name in enumerate(TEXTS, 1) if number in ids)


def test_what_each_query_finds(each_db):
    with each_db.write() as connection:
        fill(connection)
        assert {query: found(connection, query) for query in EXPECTED} == EXPECTED

        @settings(suppress_health_check=list(HealthCheck), max_examples=30)
        @given(st.integers(0, 19_900), st.integers(0, 50))
        def anywhere_in_a_long_text(at, between):
            assert found(connection, f"w{at} NEAR/{between} w{at + between + 1}") == "long"
            assert found(connection, f"w{at} NEAR/{between} w{at + between + 2}") == ""

        anywhere_in_a_long_text()
        assert found(connection, '"' + " ".join(f"w{n}" for n in range(2500, 3100)) + '"') == "long"


def test_generations_are_swapped_again_and_again(each_db):
    with each_db.write() as connection:
        for removed in (1, 2):
            index.create_index(connection, NEXT)
            fill(connection, NEXT)
            index.remove_from_index(connection, NEXT, [removed])
            index.drop_index(connection, LIVE)
            index.rename_index(connection, NEXT, LIVE)
        assert index.indexed_ids(connection) == set(range(1, len(TEXTS) + 1)) - {2}
        assert (found(connection, "news"), found(connection, "new")) == ("news", "")


def test_creating_the_index_again_adds_nothing(each_db):
    def indexes(connection):
        return inspect(connection).get_indexes(index.index_name(LIVE))

    with each_db.write() as connection:
        fill(connection)
        before = indexes(connection)
        index.create_index(connection, LIVE)
        assert (indexes(connection), found(connection, "title:news")) == (before, "news")
