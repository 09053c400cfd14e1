"""Factiva exports: HTML with or without field labels, and XML."""

import re
from collections.abc import Iterator

from tidings.inputs.datelines import date_in
from tidings.inputs.document import Document, Draft, Format
from tidings.inputs.markup import (
    Element,
    all_texts,
    find_all,
    first_text,
    parse_html,
    parse_xml,
    root_name,
    text_of,
)

_ARTICLE = re.compile(rb"""class=["']article \w\w\w?\w?Article""")
_FIRST_ARTICLE_WITHIN = 2_000_000  # bytes of scripts and styles; 150,000 is usual
_ACCESSION = re.compile(r"^(?:Do[ck]ument\w*) (\w{20,})$", re.MULTILINE)
_WORD_COUNT = re.compile(r"[\d,. ]+ (words|mots|Wörter|woorden|palabras|parole|palavras)")
_TIME = re.compile(r"\d\d?:\d\d.*")


def _read_html(document: Document) -> Iterator[Draft]:
    tree = parse_html(document.read_text())
    articles = tree.xpath('//div[starts-with(@class, "article ") and contains(@class, "Article")]')
    for number, article in enumerate(articles, 1):
        fields = _labelled(article) or _unlabelled(article)
        paragraphs = article.xpath('.//*[contains(@class, "articleParagraph")]')
        accession = _ACCESSION.search(text_of(article))
        yield Draft(
            place=f"article {number}",
            title=fields.get("HD", ""),
            text="\n\n".join(filter(None, map(text_of, paragraphs))),
            # The time of day is left out: it is in the zone of whoever made the export.
            date=fields.get("PD"),
            source=fields.get("SN", ""),
            external_id=accession[1] if accession else None,
            author=fields.get("BY"),
            section=fields.get("SE"),
            tags=tuple(re.findall(r": ([^|]+)", fields.get("NS", ""))),
            private=True,
        )


def _labelled(article: Element) -> dict[str, str]:
    labels = article.xpath('.//td[@class="index"]')
    return {text_of(label): text_of(label.getnext()) for label in labels}


def _unlabelled(article: Element) -> dict[str, str]:
    """The date follows the word count; the source follows the date and its time."""
    lines = [text for line in article.xpath(".//div[not(.//div)]") if (text := text_of(line))]
    counted = next((at for at, line in enumerate(lines) if _WORD_COUNT.fullmatch(line)), -1)
    dated = (at for at in range(counted + 1, len(lines)) if date_in(lines[at]) == lines[at])
    at = next(dated, len(lines))
    after = [line for line in lines[at:] if not _TIME.fullmatch(line)]
    found = {"HD": './/*[contains(@class, "Headline")]', "BY": './/div[@class="author"]'}
    fields = {label: " ".join(map(text_of, article.xpath(path))) for label, path in found.items()}
    return fields | dict(zip(("PD", "SN"), after, strict=False))


def _is_html_export(document: Document) -> bool:
    if not document.head.startswith("<"):
        return False
    with document.path.open("rb") as file:
        return bool(_ARTICLE.search(file.read(_FIRST_ARTICLE_WITHIN).replace(b"\0", b"")))


def _read_xml(document: Document) -> Iterator[Draft]:
    for number, article in enumerate(find_all(parse_xml(document.read_bytes()), "article"), 1):
        parts = all_texts(article, "leadParagraph") + all_texts(article, "tailParagraphs")
        yield Draft(
            place=f"article {number}",
            title=first_text(article, "headline"),
            text="\n\n".join(parts),
            date=first_text(article, "publicationDate"),
            source=first_text(article, "sourceName"),
            external_id=first_text(article, "accessionNo"),
            author=first_text(article, "byline"),
            section=first_text(article, "sectionName"),
            tags=tuple(all_texts(article, "newsSubject/name")),
            private=True,
        )


HTML = Format("Factiva HTML", _read_html, _is_html_export)
XML = Format("Factiva XML", _read_xml, lambda document: root_name(document.head).startswith("pps"))
