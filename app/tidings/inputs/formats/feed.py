"""RSS 0.9 to 2, Atom and JSON Feed, podcasts included."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urljoin

from tidings.inputs.cleaning import storable
from tidings.inputs.columns import words
from tidings.inputs.document import Document, Draft, Format
from tidings.inputs.encoding import decode
from tidings.inputs.finishing import finish
from tidings.inputs.markup import plain_text, root_name
from tidings.model.errors import InputError
from tidings.model.story import ReadOptions, Reject, Story

_SUMMARY_CHARACTERS = 1_000  # a longer summary is the article, in a feed that has no other place
_CONTENT_CHARACTERS = 200  # shorter "content" is a teaser all the same
_CUT_OFF = re.compile(
    r"(…|\.\.\.|read more|continue reading|lees meer|lees verder|weiterlesen|lire la suite)\W*$",
    re.IGNORECASE,
)
_DECLARATIONS = re.compile(rb"\A(<\?xml[^>]*>\s*)<!DOCTYPE[^>\[]*\[.*?\]\s*>", re.DOTALL)
_TRANSCRIPT_TAG = re.compile(rb"<podcast:transcript\b([^<>]*?)/?>(?:\s*</podcast:transcript>)?")
_CAPTION_TYPES = ("text/vtt", "application/x-subrip", "application/srt", "text/srt")
_JSON_FEED = re.compile(r'"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org')


@dataclass(frozen=True)
class FeedItem:
    story: Story
    is_teaser: bool  # the whole text is at `story.url`
    enclosure: str | None  # the address of its audio or video
    transcript: str | None  # the address of captions for that
    updated: str | None  # when the publisher last changed it, as written


@dataclass(frozen=True)
class Feed:
    title: str
    site: str | None
    items: list[FeedItem]
    rejects: list[Reject]


def parse_feed(content: bytes, url: str, options: ReadOptions, content_type: str = "") -> Feed:
    """Raises InputError if `content` is no feed. A sound feed may have no items."""
    title, site, drafts = _parse(content, url, options, content_type)
    feed = Feed(storable(title), storable(site), [], [])
    for item in finish(lambda: drafts, url, options):
        if isinstance(item, Story):
            is_teaser = item.metadata.pop("teaser", False)
            addresses = item.metadata.get("enclosure"), item.metadata.get("transcript")
            feed.items.append(FeedItem(item, is_teaser, *addresses, item.metadata.get("updated")))
        elif isinstance(item, Reject):
            feed.rejects.append(item)
    return feed


def _parse(
    content: bytes, url: str, options: ReadOptions, content_type: str = ""
) -> tuple[str, str | None, list[Draft]]:
    is_json = content.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{")
    title, site, drafts = _json(content) if is_json else _xml(content, url, content_type)
    for number, draft in enumerate(drafts, 1):
        draft.place = f"item {number}"
        draft.date_is_optional = True
        draft.source = draft.source or options.source or title
        draft.url = _absolute(url or site, draft.url)
        facts = draft.metadata
        facts["teaser"] = facts["teaser"] or bool(_CUT_OFF.search(draft.text[-40:]))
        for name in ("enclosure", "transcript"):
            facts[name] = _absolute(url or site, facts.get(name))
        draft.metadata = {name: value for name, value in facts.items() if value}
    return title, _absolute(url, site), drafts


def _xml(content: bytes, url: str, content_type: str) -> tuple[str, str | None, list[Draft]]:
    import feedparser

    # feedparser expands the entities that it deems safe, so it is shown no declarations.
    headers = {"content-type": content_type} if "charset" in content_type.lower() else {}
    utf8 = feedparser.encodings.convert_to_utf8(headers, content.lstrip(), {})
    utf8 = _DECLARATIONS.sub(rb"\1", utf8)
    # Of several transcripts it keeps only the last, but it keeps every link.
    utf8 = _TRANSCRIPT_TAG.sub(_as_link, utf8)
    parsed = feedparser.parse(
        io.BytesIO(utf8.replace(b"<!ENTITY", b"&lt;!ENTITY")),  # plain bytes might name a file
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if not parsed.get("version") and not parsed.entries:
        is_page = root_name(utf8[:10_000].decode(errors="replace")) == "html"
        raise InputError("it is a web page, not a feed" if is_page else "it is not a feed")
    title = _text(parsed.feed.get("title_detail"))
    return title, parsed.feed.get("link"), [_entry(entry) for entry in parsed.entries]


def _as_link(transcript: re.Match[bytes]) -> bytes:
    return b'<link rel="transcript"' + re.sub(rb"\srel=", b" role=", transcript[1]) + b"/>"


def _entry(entry: Any) -> Draft:
    content = max(map(_text, entry.get("content", [])), key=len, default="")
    text = max(content, _text(entry.get("summary_detail")), key=len)
    enclosures = [*entry.get("enclosures", []), *entry.get("media_content", [])]
    transcripts = (link for link in entry.get("links", []) if link.get("rel") == "transcript")
    captions = (link.get("href") for link in transcripts if link.get("type") in _CAPTION_TYPES)
    return Draft(
        title=_text(entry.get("title_detail")),
        text=text,
        # As written: feedparser's own reading takes "2020/1/10" for 1 January.
        date=entry.get("published") or dict.get(entry, "updated") or entry.get("created"),
        external_id=entry.get("id"),
        url=entry.get("feedburner_origlink") or entry.get("link"),
        source=entry.get("source", {}).get("title", ""),
        author=entry.get("author_detail", {}).get("name") or entry.get("author"),
        tags=tuple(tag.get("label") or tag.get("term") or "" for tag in entry.get("tags", [])),
        metadata={
            "teaser": _is_short(text, bool(content)),
            "enclosure": _recording(
                (e.get("href") or e.get("url"), e.get("type")) for e in enclosures
            ),
            "transcript": next(captions, None),
            "updated": dict.get(entry, "updated") if "published" in entry else None,
        },
    )


def _text(detail: Any) -> str:
    if not detail:
        return ""
    value: str = detail.get("value", "")
    return plain_text(value) if "html" in detail.get("type", "") else value.strip()


def _json(content: bytes) -> tuple[str, str | None, list[Draft]]:
    try:
        feed = json.loads(decode(content), strict=False)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON: {error}") from None
    if not isinstance(feed.get("items"), list):
        raise InputError("it is JSON, but not a feed: it has no list of items")
    drafts = [_item(item if isinstance(item, dict) else {}) for item in feed["items"]]
    return plain_text(words(feed.get("title"))), words(feed.get("home_page_url")) or None, drafts


def _item(item: dict[str, Any]) -> Draft:
    content = plain_text(words(item.get("content_html"))) or words(item.get("content_text"))
    text = content or words(item.get("summary"))
    attachments = (a for a in _list(item.get("attachments")) if isinstance(a, dict))
    return Draft(
        title=words(item.get("title")),
        text=text,
        date=item.get("date_published") or item.get("date_modified"),
        external_id=words(item.get("id")),
        url=words(item.get("url") or item.get("external_url")),
        author=words(item.get("authors") or item.get("author")),
        tags=tuple(map(words, _list(item.get("tags")))),
        metadata={
            "teaser": _is_short(text, bool(content)),
            "enclosure": _recording((a.get("url"), a.get("mime_type")) for a in attachments),
            "updated": words(item.get("date_modified")) if "date_published" in item else None,
        },
    )


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _is_short(text: str, is_content: bool) -> bool:
    return len(text) < (_CONTENT_CHARACTERS if is_content else _SUMMARY_CHARACTERS)


def _recording(enclosures: Iterator[tuple[Any, Any]]) -> str | None:
    """Most enclosures in news feeds are pictures."""
    for url, kind in enclosures:
        named = re.search(r"\.(mp3|m4a|mp4|ogg|opus|wav|webm)(\?|$)", words(url))
        if url and (named or words(kind).startswith(("audio/", "video/"))):
            return words(url)
    return None


def _absolute(base: str | None, link: str | None) -> str | None:
    with suppress(ValueError):
        return urljoin(base or "", link.strip()) if link else None
    return link


def _read(document: Document) -> Iterator[Draft | Reject]:
    content = document.read_bytes()
    yield from _parse(content, "", document.options)[2]
    root = root_name(document.head)
    if root and f"{root}>".encode() not in content[-2_000:].replace(b"\0", b"").lower():
        yield document.reject("the feed is cut short, and was read up to there")


def _recognises(document: Document) -> bool:
    if document.head.startswith("{"):
        return bool(_JSON_FEED.search(document.head))
    return root_name(document.head) in ("rss", "feed", "rdf", "entry", "channel")


FORMAT = Format("feed", _read, _recognises, (".rss", ".atom", ".rdf"))
