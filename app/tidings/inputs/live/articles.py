"""The article behind a teaser."""

import threading

from msgspec.structs import replace

from tidings.inputs.formats.page import extract_article
from tidings.inputs.live.fetching import PAGE, fetch
from tidings.inputs.live.guard import Guard
from tidings.inputs.live.robots import Robots
from tidings.model.errors import InputError
from tidings.model.story import ReadOptions, Story
from tidings.query.words import split_words

_LONGER_TIMES, _LONGER_CHARACTERS = 1.3, 60  # more than a teaser's rewording would add
_SHARED_WORDS = 0.25  # an article repeats most of its teaser's words; a consent page, hardly any
_SHORT_WORD = 3  # "the" and "and" are on every page
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.25, 5.0

# Threads that parse all at once would leave little of the interpreter to clustering.
PARSING = threading.BoundedSemaphore(2)


def fetch_article(guard: Guard, robots: Robots, teaser: Story) -> Story:
    """The teaser with the article's text. Its headline, date and identity stay the feed's."""
    answer = fetch(guard, teaser.url or "", PAGE, permit=robots.permit)
    if "html" not in answer.headers.get("content-type", "html").lower():
        raise InputError("it is not a web page")
    with PARSING:
        article = extract_article(answer.content, answer.url, ReadOptions())
    if not outweighs(article.text, teaser):
        raise InputError("the page has no more text than the feed, as behind a paywall")
    told = _long_words(teaser)
    if len(told & _long_words(article)) < _SHARED_WORDS * len(told):
        raise InputError("the page is about something else, such as cookies or signing in")
    dated = teaser if teaser.published else article
    return replace(
        teaser,
        title=teaser.title or article.title,
        text=article.text,
        author=teaser.author or article.author,
        section=teaser.section or article.section,
        published=dated.published,
        day_only=dated.day_only,
    )


def outweighs(text: str, teaser: Story) -> bool:
    return len(text) > _LONGER_TIMES * len(teaser.text) + _LONGER_CHARACTERS


def pause_after(robots: Robots, url: str, took: float) -> float:
    """Seconds to leave a site alone: a server that is slow is given as much rest."""
    return max(robots.delay(url), min(max(took, _SHORTEST_PAUSE), _LONGEST_PAUSE))


def _long_words(story: Story) -> set[str]:
    words = split_words(f"{story.title} {story.text}")
    return {word for word in words if len(word) > _SHORT_WORD or not word.isascii()}
