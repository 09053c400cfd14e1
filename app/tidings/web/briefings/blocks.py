"""A briefing as a run of styled paragraphs, which Markdown and DOCX both write out."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple
from urllib.parse import quote

from tidings.inputs.live.addresses import is_web_address
from tidings.model.briefings import Edition, Item, Passage, Reference
from tidings.web.briefings import wording
from tidings.web.dates import day

Style = Literal[
    "title", "heading", "label", "facts", "notice", "lead", "text", "quote", "entry", "reference"
]


class Run(NamedTuple):
    text: str
    look: Literal["plain", "strong", "mark"] = "plain"
    link: str | None = None  # http(s), and safe between brackets or quotes


Block = tuple[Style, list[Run]]


def blocks(edition: Edition) -> Iterator[Block]:
    yield "title", [Run(edition.title)]
    yield "facts", [Run(f"{wording.kicker(edition)} · {wording.byline(edition)}")]
    if edition.quotes_private:
        yield "notice", [Run(wording.PRIVATE)]
    for paragraph in wording.paragraphs(edition.lead):
        yield "lead", [Run(paragraph)]
    if edition.previous:
        yield "text", [Run(wording.since(edition))]
    for number, item in enumerate(edition.items, 1):
        cited = [Run(" "), _mark(item.headline_source)] if item.headline_source else []
        yield "heading", [Run(f"{number}. {item.headline}"), *cited]
        yield from _item(edition, item)
    if edition.references:
        yield "heading", [Run("Sources")]
    for reference in edition.references:
        yield "reference", _reference(edition, reference)


def _item(edition: Edition, item: Item) -> Iterator[Block]:
    opened = _link(f"Open the {item.kind}", wording.item_url(edition, item))
    yield "facts", [Run(f"{wording.facts(item)} · "), opened]
    if item.summary:
        yield "text", _cited(item.summary)
    if item.change:
        yield "label", [Run(wording.change_line(item.change))]
        for passage in item.change.passages:
            yield "entry", _cited([passage])
    for passage in item.quotes:
        credit = wording.credit(wording.reference_of(edition, passage))
        yield "quote", [Run(passage.text.strip()), Run(f" — {credit} "), _mark(passage)]
    if item.timeline:
        yield "label", [Run("Timeline")]
    for entry in item.timeline:
        for passage in entry.passages:
            yield "entry", [Run(day(entry.day), "strong"), Run(" "), *_cited([passage])]


def _cited(passages: Iterable[Passage]) -> list[Run]:
    return [run for each in passages for run in (Run(f"{each.text} "), _mark(each), Run(" "))][:-1]


def _mark(passage: Passage) -> Run:
    return Run(f"[{wording.mark(passage)}]", "mark")


def _reference(edition: Edition, reference: Reference) -> list[Run]:
    about = [wording.credit(reference), reference.title, wording.airtime(reference)]
    about.append("Private" if reference.private else "")
    runs = [
        Run(f"[{reference.number}]", "strong"),
        Run(f" {' · '.join(filter(None, about))} · "),
        _link("Stored story", wording.stored_url(edition, reference)),
    ]
    if reference.original and is_web_address(reference.original):
        runs += [Run(" · "), _link("Original", reference.original)]
    return runs


def _link(text: str, address: str) -> Run:
    return Run(text, link=quote(address, safe="%/:?#[]@!$&*+,;="))
