"""The article on a web page."""

import html
import json
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from tidings.inputs import limits
from tidings.inputs.dates import date_or_none
from tidings.inputs.document import Document, Draft, Format
from tidings.inputs.encoding import decode
from tidings.inputs.finishing import finish
from tidings.inputs.formats import nexis
from tidings.inputs.live.addresses import is_web_address
from tidings.inputs.markup import Element, parse_html, root_name, text_of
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
_DASH = " [-–—|] "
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
    warnings.filterwarnings("ignore", "SOCKS support")  # for trafilatura's unused downloader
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
    site = meta.get("og:site_name", "").partition(" | ")[0].lstrip("@")
    title = _headline(tree, html.unescape(article.title or ""), tab, site)
    paragraphs = [line for line in map(_without_rules, text.splitlines()) if line]
    if len(paragraphs) > 1 and paragraphs[0].split() == title.split():
        del paragraphs[0]
    return Draft(
        title=title,
        text="\n\n".join(paragraphs),
        date=_published(tree, meta, article.date),
        url=article.url or url,
        source=site,
        author=article.author,
        section=meta.get("article:section"),
        tags=tuple(tag for tags in article.tags or () for tag in tags.split(",")),
    )


def _without_rules(line: str) -> str:
    """trafilatura draws tables as Markdown does."""
    if line.startswith("|"):
        return "; ".join(cell.strip() for cell in line.split("|") if cell.strip(" -"))
    return line.strip()


def _meta(tree: Element) -> dict[str, str]:
    found: dict[str, str] = {}
    for node in tree.xpath("//meta[@content] | //time[@itemprop and @datetime]"):
        name = node.get("property") or node.get("name") or node.get("itemprop") or ""
        found.setdefault(name.lower(), node.get("content") or node.get("datetime") or "")
    return found


def _headline(tree: Element, shared: str, tab: str, site: str) -> str:
    """A page words its headline in several places. The one that its tab confirms is taken."""
    stated = [shared, *_linked_data(tree, "headline"), *map(text_of, tree.iterfind(".//h1"))]
    stated = [re.sub(rf"{_DASH}{re.escape(site)}$", "", " ".join(s.split())) for s in stated]
    for title in stated:
        if title and title != site and re.match(rf"{re.escape(title)}{_DASH}", tab):
            return title
    return stated[0]


def _linked_data(tree: Element, name: str) -> list[str]:
    """The strings under `name` in the page's JSON-LD, which is often not valid as a whole."""
    scripts = " ".join(tree.xpath('//script[@type="application/ld+json"]/text()'))
    values = []
    for value in re.findall(rf'"{name}"\s*:\s*("(?:[^"\\]|\\.){{1,500}}")', scripts):
        with suppress(ValueError):
            values.append(html.unescape(json.loads(value, strict=False)))
    return values


def _published(tree: Element, meta: dict[str, str], day: str | None) -> str | None:
    """trafilatura gives only the local day, so the page's own timestamps come first."""
    stated = [*map(meta.get, _DATE_NAMES), *_linked_data(tree, "datePublished")[:1]]
    for stamp in tree.xpath("//article//time/@datetime"):
        if day and stamp.startswith(day):
            stated.append(stamp)
    readable = [value for value in stated if date_or_none(value)]
    zoned = (value for value in readable if re.search(r":.*(Z|[+-]\d\d:?\d\d)$", value or ""))
    return next(zoned, readable[0] if readable else day)


def _read(document: Document) -> Iterator[Draft]:
    if document.suffix == ".xls":
        raise InputError("it is a web page named .xls; open it in Excel and save it as XLSX")
    markup = document.read_text()
    if nexis.is_export(text := text_of(parse_html(markup))):
        yield from nexis.drafts(text)
        return
    is_fetched = is_web_address(document.origin) and not document.in_folder
    yield article_draft(markup, document.origin if is_fetched else "")


def _recognises(document: Document) -> bool:
    return root_name(document.head) in _ROOTS


FORMAT = Format("web page", _read, _recognises, (".html", ".htm", ".xhtml"))
