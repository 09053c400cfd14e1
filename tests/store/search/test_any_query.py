from contextlib import closing

from hypothesis import given, settings
from hypothesis import strategies as st

from tests import news
from tests.store.search.test_results import keys
from tests.support import disclose
from tidings.query.errors import QueryError
from tidings.query.parser import parse
from tidings.settings import Settings
from tidings.store.schema import open_database
from tidings.store.search.results import Search

words = st.sampled_from(" ".join(story.text for story in news.STORIES).split())
anything = st.text(max_size=6)
fields = st.sampled_from(["title", "name", "source", "keyword", "topic", "tag", "author", "url"])
leaves = st.one_of(
    words,
    words.map(lambda word: f"{word[:5]}*"),
    st.builds('"{} {}"~{}'.format, words, words, st.integers(0, 50)),
    st.builds("{}:{}".format, fields, words | anything),
    st.sampled_from(["after:2024-03-06", "lang:nl", "dossier:1", "storyline:1", '"of the"']),
    anything,
)
queries = st.recursive(
    leaves,
    lambda parts: st.builds("({} {} {})".format, parts, st.sampled_from(["OR", "", "NOT"]), parts),
    max_leaves=5,
)


def test_both_databases_answer_any_query_alike(news_db, postgres_url, tmp_path):
    with closing(open_database(Settings(home=tmp_path, database_url=postgres_url))) as other:
        disclose(other, news.STORIES)
        with news_db.read() as sqlite, other.read() as postgresql:

            @settings(max_examples=120)
            @given(queries)
            def alike(text):
                try:
                    query = parse(text)
                except QueryError:
                    return
                found = keys(sqlite, text)
                assert keys(postgresql, text) == found
                for connection in (sqlite, postgresql):
                    listed = Search(connection, query, "members").stories("relevance", 0, 50)
                    assert sorted(story.external_id for story in listed) == found.split()

            alike()
