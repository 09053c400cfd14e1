"""The article on a web page."""

import re
from collections.abc import Iterator
from typing import Any

from tidings.inputs import limits
from tidings.inputs.dates import date_or_none
from tidings.inputs.document import Document, Draft, Format
from tidings.inputs.encoding import decode
from tidings.inputs.finishing import finish
from tidings.inputs.formats import nexis
from tidings.inputs.markup import Element, parse_html, plain_text, root_name, text_of
from tidings.model.errors import InputError
from tidings.model.story import ReadOptions, Story

_ERROR_TITLE = re.compile(
    r"(error )?[45]\d\d\b\W*(error|bad |not found|page not|forbidden|internal|service|gateway|$)"
    r"|(page )?not found|access denied|forbidden$|error$|just a moment|attention required",
    re.IGNORECASE,
)
_ERROR_CHARACTERS = 1_000  # a page with more to say is about an error, rather than one
_DATE_NAMES = (
    *("article:published_time", "og:article:published_time", "datepublished", "parsely-pub-date"),
    *("pubdate", "publishdate", "publish-date", "dc.date.issued", "dcterms.issued"),
)
_JSON_LD_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
_SAVED_FROM = re.compile(r"<!--\s*(?:saved from url=\(\d+\)|Page saved with[^>]*?url: )(http\S+)")
_ROOTS = ("html", "head", "body", "meta", "title", "div", "p", "article", "h1", "script", "link")


def extract_article(content: bytes, url: str, options: ReadOptions) -> Story:
    """Raises InputError if the page holds no article."""
    draft = article_draft(decode(content), url)
    for item in finish(lambda: [draft], url, options):
        if isinstance(item, Story):
            return item
    raise InputError("no article was found on the page")


def article_draft(markup: str, url: str = "") -> Draft:
    limits.check_size(len(markup), limits.PAGE_BYTES, "the page")
    tree = parse_html(markup)
    if tree.xpath("count(//*)") > limits.PAGE_ELEMENTS:
        raise InputError(f"the page has more than the limit of {limits.PAGE_ELEMENTS:,} elements")
    import trafilatura

    saved_from = _SAVED_FROM.search(markup[:2_000])
    url = url or (saved_from[1] if saved_from else "")
    article: Any = trafilatura.bare_extraction(
        markup,
        with_metadata=True,
        include_comments=False,
        # The extensive search takes any date on the page, such as that of a copyright notice.
        date_extraction_params={"original_date": True, "extensive_search": False},
    )
    text = article.text.strip() if article else ""
    tab = text_of(tree.find(".//title"))
    if len(text) < _ERROR_CHARACTERS and _ERROR_TITLE.match(tab):
        raise InputError(f"it is a saved error page: “{tab[:80]}”")
    if not text:
        raise InputError("no article was found on the page")
    meta = _meta(tree)
    title = _headline(tree, plain_text(article.title or ""), meta.get("og:site_name", ""))
    paragraphs = [line.strip() for line in text.splitlines() if line.strip()]
    if len(paragraphs) > 1 and paragraphs[0].split() == title.split():
        del paragraphs[0]
    return Draft(
        title=title,
        text="\n\n".join(paragraphs),
        date=_published(tree, meta, article.date),
        url=article.url or url,
        source=meta.get("og:site_name", ""),
        author=article.author,
        section=meta.get("article:section"),
        tags=tuple(tag for tags in article.tags or () for tag in tags.split(",")),
    )


def _meta(tree: Element) -> dict[str, str]:
    found: dict[str, str] = {}
    for node in tree.xpath("//meta[@content] | //time[@itemprop and @datetime]"):
        name = node.get("property") or node.get("name") or node.get("itemprop") or ""
        found.setdefault(name.lower(), node.get("content") or node.get("datetime") or "")
    return found


def _headline(tree: Element, title: str, site: str) -> str:
    """Sharing titles often end in the site's name, which the heading on the page lacks."""
    for heading in map(text_of, tree.iterfind(".//h1")):
        if heading and heading != site and re.match(rf"{re.escape(heading)} [-–—|] ", title):
            return heading
    return re.sub(rf" [-–—|] {re.escape(site)}$", "", title) if site else title


def _published(tree: Element, meta: dict[str, str], day: str | None) -> str | None:
    """trafilatura gives only the local day, so the page's own timestamps come first."""
    scripts = " ".join(tree.xpath('//script[@type="application/ld+json"]/text()'))
    linked = _JSON_LD_DATE.search(scripts)
    stated = [*map(meta.get, _DATE_NAMES), linked[1].replace("\\/", "/") if linked else None]
    for stamp in tree.xpath("//article//time/@datetime"):
        if day and stamp.startswith(day):
            stated.append(stamp)
    readable = [value for value in stated if date_or_none(value)]
    zoned = (value for value in readable if re.search(r":.*(Z|[+-]\d\d:?\d\d)$", value or ""))
    return next(zoned, readable[0] if readable else day)


def _read(document: Document) -> Iterator[Draft]:
    markup = document.read_text()
    if nexis.is_export(text := text_of(parse_html(markup))):
        yield from nexis.drafts(text)
        return
    yield article_draft(markup)


def _recognises(document: Document) -> bool:
    return root_name(document.head) in _ROOTS


FORMAT = Format("web page", _read, _recognises, (".html", ".htm", ".xhtml"))
