"""From a site's address to its feeds."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from urllib.parse import urljoin

from tidings.inputs.formats.feed import Feed, parse_feed
from tidings.inputs.live.addresses import server_of, web_address
from tidings.inputs.live.fetching import FEED, Answer, fetch
from tidings.inputs.live.guard import Guard
from tidings.inputs.markup import parse_html
from tidings.model.errors import InputError
from tidings.model.live import FoundFeed
from tidings.model.story import ReadOptions

_WHILE_WAITING = replace(FEED, seconds=15)  # someone is looking at the form
_MOST_TRIED = 8
_AT_ONCE = 2
_FEED_TYPES = ("rss+xml", "atom+xml", "rdf+xml", "feed+json", "text/xml", "application/xml")
_FEED_WORDS = ("rss", "atom", "feed")
_USUAL_PATHS = ("/feed", "/rss", "/rss.xml", "/feed.xml", "/atom.xml", "/index.xml", "/feed.json")


def feed_in(answer: Answer, options: ReadOptions) -> Feed:
    return parse_feed(answer.content, answer.url, options, answer.headers.get("content-type", ""))


def find_feeds(guard: Guard, typed: str) -> list[FoundFeed]:
    """The feed at this address, or else the working ones that its site offers; never none."""
    try:
        url = web_address(typed)
        answer = fetch(guard, url, _WHILE_WAITING)
    except InputError as error:
        raise InputError(f"The address cannot be read: {error}.") from None
    with suppress(InputError):
        return [_found(url, feed_in(answer, ReadOptions()))]
    usual = [urljoin(answer.url, path) for path in _USUAL_PATHS]
    for candidates in (advertised_feeds(answer), _linked_feeds(answer), usual):
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            tried = pool.map(partial(_try, guard), list(dict.fromkeys(candidates))[:_MOST_TRIED])
        # Sites offer one feed in several formats, and under several names.
        distinct: dict[object, FoundFeed] = {}
        for address, feed in filter(None, tried):
            titles = tuple(item.story.title for item in feed.items)
            distinct.setdefault(titles or feed.title, _found(address, feed))
        if distinct:
            return list(distinct.values())
    raise InputError(f"No feed was found at {server_of(url)}. Look for an RSS link on the site.")


def advertised_feeds(page: Answer) -> list[str]:
    """Those that the page's head names, apart from its comments."""
    links = (
        link.get("href")
        for link in parse_html(page.content).xpath("//link[@href and @type]")
        if link.get("type").lower().partition(";")[0].strip().endswith(_FEED_TYPES)
        and "alternate" in link.get("rel", "alternate").lower()
        and "/comments/" not in link.get("href")
    )
    return list(_absolute(page, links))


def _linked_feeds(page: Answer) -> list[str]:
    addresses = parse_html(page.content).xpath("//a/@href")
    likely = (each for each in addresses if any(word in each.lower() for word in _FEED_WORDS))
    return list(_absolute(page, likely))


def _absolute(page: Answer, links: Iterator[str]) -> Iterator[str]:
    for link in links:
        with suppress(ValueError, InputError):
            yield web_address(urljoin(page.url, link.strip()))


def _try(guard: Guard, url: str) -> tuple[str, Feed] | None:
    with suppress(InputError):
        return url, feed_in(fetch(guard, url, _WHILE_WAITING), ReadOptions())
    return None


def _found(url: str, feed: Feed) -> FoundFeed:
    return FoundFeed(url, feed.title or server_of(url), len(feed.items))
