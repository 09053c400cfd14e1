"""Reading an address in a job: a feed with what it links to, an article, or any other file."""

import mimetypes
import re
import time
from collections.abc import Iterator
from dataclasses import replace
from email.message import EmailMessage
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from urllib.parse import unquote, urlsplit

from tidings.inputs.document import Document, Item
from tidings.inputs.formats import feed, page
from tidings.inputs.live.addresses import without_credentials
from tidings.inputs.live.articles import pause_after
from tidings.inputs.live.discovery import advertised_feeds, feed_in
from tidings.inputs.live.fetching import FEED, FILE, Answer, fetch
from tidings.inputs.live.guard import Guard
from tidings.inputs.live.planning import plan
from tidings.inputs.live.robots import Robots
from tidings.inputs.reading import read
from tidings.model.errors import InputError
from tidings.model.jobs import Input
from tidings.model.story import Reject, Story
from tidings.store.feeds import get_live_input
from tidings.store.feeds_health import add_problems
from tidings.worker.context import Context
from tidings.worker.polling_links import fetch_link, rejection, with_stored_text

_NAME_CHARACTERS = 60  # four bytes each still make a file's name


def read_address(context: Context, source: Input) -> Iterator[Item]:
    guard = Guard(context.settings.allowed_networks)
    try:
        if source.kind == "feed":
            yield from _read_feed(context, guard, source, fetch(guard, source.location, FEED))
        else:
            with TemporaryDirectory(prefix="tidings-") as folder:
                yield from _read_download(context, guard, source, Path(folder))
    except InputError as error:
        yield Reject(without_credentials(source.location), "", str(error))


def _read_download(context: Context, guard: Guard, source: Input, folder: Path) -> Iterator[Item]:
    with (folder / "download").open("wb") as file:
        answer = fetch(guard, source.location, FILE, into=file)
    path = (folder / "download").rename(folder / _file_name(answer))
    document = Document(path, answer.url, source.options)
    if feed.FORMAT.recognises(document):
        yield from _read_feed(
            context, guard, source, replace(answer, content=document.read_bytes())
        )
        return
    is_page = page.FORMAT.recognises(document)
    if is_page and not answer.url.partition("://")[2].partition("/")[2]:
        # A site's front page is no article.
        for url in advertised_feeds(replace(answer, content=document.read_bytes()))[:1]:
            yield from _read_feed(context, guard, source, fetch(guard, url, FEED))
            return
    yield from read(path, source.options, context.settings.media, origin=answer.url)


def _read_feed(context: Context, guard: Guard, source: Input, answer: Answer) -> Iterator[Item]:
    with context.database.read() as connection:
        follows_links = source.kind != "feed" or get_live_input(connection, source.id).follows_links
    todo = plan(feed_in(answer, source.options), follows_links=follows_links)
    yield from todo.stories
    yield from todo.rejects
    robots, failures = Robots(guard), []
    teasers: list[Story] = todo.teasers
    for link in todo.links:
        started = time.monotonic()
        try:
            yield from fetch_link(context, guard, robots, link)
        except InputError as error:
            if link.kind == "episode":
                yield rejection(link, error)
            else:
                teasers.append(link.story)
                failures.append(rejection(link, error))
        pause = pause_after(robots, link.url, time.monotonic() - started)
        if link is not todo.links[-1] and context.stopping.wait(pause):
            break
    with context.database.write() as connection:
        add_problems(connection, source.id, failures)
        teasers = with_stored_text(connection, teasers)
    yield from teasers


def _file_name(answer: Answer) -> str:
    """A name may hold an air date, and its suffix decides when the content does not."""
    described = EmailMessage()
    described["content-disposition"] = answer.headers.get("content-disposition", "inline")
    sent = described.get_filename() or unquote(urlsplit(answer.url).path)
    name = re.sub(r"[^\w .,()-]", "_", PureWindowsPath(sent).name)[-_NAME_CHARACTERS:].strip(". ")
    kind = answer.headers.get("content-type", "").partition(";")[0].strip()
    has_suffix = Path(name).suffix not in ("", ".php", ".asp", ".aspx", ".jsp", ".cgi")
    return name if has_suffix else (name or "download") + (mimetypes.guess_extension(kind) or "")
