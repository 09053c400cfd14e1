"""What a filter means follows the store, though the lists that it is looked up in are kept."""

import pytest
from msgspec.structs import replace

from tests import news
from tests.support import disclose
from tidings.query.parser import parse
from tidings.store.housekeeping.sources import merge_sources
from tidings.store.housekeeping.stories import delete_stories
from tidings.store.inputs import add_input
from tidings.store.privacy import set_privacy
from tidings.store.receiving import receive
from tidings.store.search.hits import find
from tidings.store.tables.received import stories


def found(db, query, audience="members"):
    with db.read() as c:
        return find(c, parse(query), audience).ids.tolist()


def test_every_spelling_of_merged_sources_finds_their_stories(db):
    for story, source in zip(news.FERRY, ["Alpha", "Beta", "Beta", "Gamma"], strict=False):
        disclose(db, [replace(story, source=source)])
    assert found(db, "source:alpha") == [1]
    with db.write() as c:
        assert merge_sources(c, [1, 2, 3])[0] == "Beta"
    assert found(db, "source:alpha") == found(db, "source:gamma") == [1, 2, 3, 4]


@pytest.mark.parametrize("field", ["author", "section", "tag"])
@pytest.mark.parametrize("how", ["deleted", "made private while pending"])
def test_a_value_that_is_gone_does_not_hide_those_that_contain_it(db, field, how):
    longer, exact = (
        replace(story, author=value, section=value, tags=(value,))
        for story, value in zip(news.RATES, ["North Sea desk", "North Sea"], strict=False)
    )
    disclose(db, [longer, exact] if how == "deleted" else [longer])
    with db.write() as c:
        receive(c, add_input(c, "api", "late", "late"), [exact])
    query = f'{field}:"North Sea"'
    found(db, query, "visitors")
    with db.write() as c:
        if how == "deleted":
            delete_stories(c, [2], for_good=True)
        else:
            set_privacy(c, stories.c.id == 2, True)
    assert found(db, query, "visitors") == [1]
