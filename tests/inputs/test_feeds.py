import pytest

from tests.inputs.samples import PAGE, TEXT, rss
from tidings.inputs.formats.feed import parse_feed
from tidings.inputs.formats.opml import Subscription, parse_opml
from tidings.model.errors import InputError
from tidings.model.story import ReadOptions


def parse(feed, **options):
    return parse_feed(feed.encode(), "https://post.example/feeds/all", ReadOptions(**options))


def test_teasers_enclosures_and_relative_links():
    feed = parse(
        rss(f"""<item><title>Short</title><link>/a</link><description>{TEXT}</description>
        <enclosure url="a.jpg" type="image/jpeg"/></item>
        <item><title>Whole</title><description>{TEXT * 8}</description>
        <enclosure url="b.mp3" type="audio/mpeg"/></item>
        <item><title>Cut</title><description>{TEXT * 8} Read more</description></item><item/>""")
    )
    assert feed.title == "Veldhaven Post"
    assert [item.is_teaser for item in feed.items] == [True, False, True]
    assert [item.enclosure for item in feed.items][:2] == [None, "https://post.example/feeds/b.mp3"]
    assert feed.items[0].story.url == "https://post.example/a"
    assert [reject.place for reject in feed.rejects] == ["item 4"]


def test_source_is_the_item_s_then_the_user_s_then_the_feed_s():
    items = rss(
        '<item><title>A</title><source url="x">Herald</source></item><item><title>B</title></item>'
    )
    assert [item.story.source for item in parse(items).items] == ["Herald", "Veldhaven Post"]
    assert [item.story.source for item in parse(items, source="VP").items] == ["Herald", "VP"]


def test_an_unreadable_date_leaves_the_item_undated():
    (item,) = parse(rss("<item><title>A</title><pubDate>soon</pubDate></item>")).items
    assert item.story.published is None


def test_a_page_is_no_feed():
    with pytest.raises(InputError, match="web page"):
        parse(PAGE)


def test_a_feed_that_is_cut_short_says_so(read_file):
    story, reject = read_file("feed.rss", rss("<item><title>A</title></item>")[:-10])
    assert story.title == "A"
    assert "cut short" in reject.reason


def test_opml_that_is_not_well_formed():
    listed = b"""<opml><body><outline text="News & views">
    <outline text="The "Post"" description="<b>daily</b>" xmlUrl="https://a.example/?x=1&section=2"/>
    <!-- <outline xmlUrl="https://old.example"/> --></outline>
    <outline title='R&amp;D' xmlurl='https://b.example/rss' htmlUrl="https://b.example"></outline>
    </body></opml>"""
    assert parse_opml(listed) == [
        Subscription("https://a.example/?x=1&section=2", 'The "Post"', None, ("News & views",)),
        Subscription("https://b.example/rss", "R&D", "https://b.example", ()),
    ]
