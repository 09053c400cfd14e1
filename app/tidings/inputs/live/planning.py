"""What to do with a feed's items: store them as they are, or first fetch what they link to."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from urllib.parse import urlsplit

from tidings.inputs.formats.feed import Feed, FeedItem
from tidings.inputs.live.addresses import is_web_address
from tidings.model.live import Link
from tidings.model.story import Reject, Story
from tidings.model.story_identity import canonical_url, content, identity

FIRST_EPISODES = 3  # of a back catalogue; the others are stored as their show notes
MOST_EPISODES = 12  # in a later poll: a night of hourly bulletins
MOST_ARTICLES = 200  # in one poll; news feeds list up to 150, but a blog may list all it ever had
_REMEMBERED = 1_000  # items that have left the feed, since some come back


@dataclass
class Plan:
    stories: list[Story] = field(default_factory=list)
    teasers: list[Story] = field(default_factory=list)  # whose articles are not fetched
    links: list[Link] = field(default_factory=list)  # newest first
    rejects: list[Reject] = field(default_factory=list)
    seen: list[int] = field(default_factory=list)  # for the next poll


def plan(feed: Feed, seen: Sequence[int] = (), follows_links: bool = True) -> Plan:
    """Only what was not `seen` in this wording is planned."""
    result, known = Plan(), set(seen)

    def is_new(*parts: object) -> bool:
        digest = int.from_bytes(blake2b(repr(parts).encode(), digest_size=8).digest())
        result.seen.append(digest)
        new = digest not in known
        known.add(digest)
        return new

    items = sorted(feed.items, key=_age)
    # A news feed may attach a clip to a few of its articles.
    is_podcast = 2 * sum(bool(item.enclosure) for item in items) >= len(items)
    # Some feeds stamp every item with the time of the request.
    tells_updates = len({item.updated for item in items}) > 1
    linked = Counter(canonical_url(item.story.url or "") for item in items)
    episodes, articles = [], []
    for item in items:
        story, key = item.story, identity(item.story, 0)
        if is_episode := is_podcast and item.enclosure is not None:
            url = item.enclosure or ""
            if is_new("episode", key if story.external_id else url.partition("?")[0]):
                episodes.append(
                    Link(kind="episode", url=url, story=story, transcript=item.transcript)
                )
        if not is_new(key, content(story), tells_updates and item.updated):
            continue
        if item.is_teaser and not is_episode and _has_own_page(story, linked):
            articles.append(Link(kind="article", url=story.url or "", story=story))
        else:
            result.stories.append(story)

    followed = MOST_ARTICLES if follows_links else 0
    result.teasers = [link.story for link in articles[followed:]]
    if follows_links:
        result.links = articles[:followed] + episodes[: MOST_EPISODES if seen else FIRST_EPISODES]
    result.rejects = [each for each in feed.rejects if is_new("reject", each.place, each.reason)]
    listed = set(result.seen)
    result.seen += [digest for digest in seen if digest not in listed][:_REMEMBERED]
    return result


def _age(item: FeedItem) -> float:
    return -item.story.published.timestamp() if item.story.published else 0


def _has_own_page(story: Story, linked: Counter[str]) -> bool:
    """Unlike the items of a live blog, or those that link to the front page."""
    if not story.url or not is_web_address(story.url) or linked[canonical_url(story.url)] > 1:
        return False
    try:
        parts = urlsplit(story.url)
    except ValueError:
        return False
    return bool(parts.path.strip("/") or parts.query)
