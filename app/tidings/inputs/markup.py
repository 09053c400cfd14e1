"""XML and HTML, parsed without entities, DTDs or the network."""

import html
import re
from typing import Any

from tidings.inputs.encoding import decode
from tidings.model.errors import InputError

Element = Any  # lxml's, which is imported only when markup is met

_BLOCKS = {
    *("p", "div", "li", "tr", "dd", "dt", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre"),
    *("section", "article", "table", "ul", "ol", "figure", "figcaption", "header", "footer"),
    *("hl1", "hl2", "bq", "block", "paragraph"),
}
_UNSEEN = frozenset(("script", "style", "head", "template", "noscript", "media"))
_ROOT = re.compile(r"(?:<\?.*?\?>|<!--.*?-->|<![^>\[]*(?:\[.*?\]\s*)?>|\s)*+<(?:\w+:)?(\w+)", re.S)
_TAG = re.compile(r"</?[a-zA-Z][\w:-]*(?:\s[^<>]*)?/?>")
_DECLARATION = re.compile(r"^\s*<\?xml[^>]*>")


def root_name(head: str) -> str:
    """The name of the first element, in lower case and without its prefix."""
    match = _ROOT.match(head)
    return match[1].lower() if match else ""


def parse_xml(content: bytes) -> Element:
    from lxml import etree

    parser = etree.XMLParser(
        resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True
    )
    try:
        root: Element = etree.fromstring(content.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"not well-formed XML: {error.msg}") from None
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise InputError("it declares XML entities, which are not expanded")
    return root


def parse_html(content: str | bytes) -> Element:
    from lxml import etree

    text = decode(content) if isinstance(content, bytes) else content
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = etree.fromstring(_DECLARATION.sub("", text).encode("utf-8", "replace"), parser)
    return etree.Element("html") if root is None else root


def plain_text(markup: str) -> str:
    """The text of an HTML fragment, or of plain text that may hold character references."""
    return text_of(parse_html(markup)) if _TAG.search(markup) else html.unescape(markup).strip()


def unwrapped(text: str) -> str:
    """Some agencies send HTML as the text of an XML element."""
    return plain_text(text) if "</p>" in text.lower() else text


def text_of(element: Element | None) -> str:
    """What a reader would see, with an empty line between paragraphs."""
    if element is None:
        return ""
    from lxml import etree

    parts = []
    walk = etree.iterwalk(element, events=("start", "end", "pi"))
    for event, node in walk:
        name = node.tag.rpartition("}")[2].lower() if isinstance(node.tag, str) else None
        if name in _BLOCKS:
            parts.append("\n\n")
        if event != "start":
            parts.append(" " if name in ("td", "th") else "")
            parts.append("" if node is element else _flowing(node.tail))
        elif name in _UNSEEN:
            walk.skip_subtree()
        elif name == "br":
            parts.append("\n")
        elif name:
            parts.append((node.text or "") if name == "pre" else _flowing(node.text))
        else:
            parts.append(html.unescape(node.text))  # "&eacute;", from a DTD that is not loaded
    lines = (" ".join(line.split()) for line in "".join(parts).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def first_text(element: Element, *paths: str) -> str:
    """The first text at any of `paths`, such as "head/title" or "date/@value", in any namespace."""
    return next((text for path in paths for text in all_texts(element, path)), "")


def all_texts(element: Element, path: str) -> list[str]:
    path, _, attribute = path.partition("/@")
    found = find_all(element, path)
    texts = (node.get(attribute, "") if attribute else text_of(node) for node in found)
    return [text for text in texts if text]


def find_all(element: Element, path: str) -> list[Element]:
    return list(element.iterfind(".//" + "/".join(f"{{*}}{step}" for step in path.split("/"))))


def _flowing(text: str | None) -> str:
    return (text or "").replace("\n", " ")
