"""A briefing as a Word document, with named styles so that a desk can restyle it."""

import re
from collections.abc import Iterable
from functools import cache
from html import escape
from io import BytesIO
from typing import NamedTuple

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor

from tidings.model.briefings import Edition
from tidings.web.briefings import wording
from tidings.web.briefings.blocks import Block, Run, Style, blocks

_SERIF, _SANS = "Georgia", "Arial"  # every office suite has these, or a stand-in
_INK, _MUTED, _ACCENT, _WARN = "1E1C19", "625D54", "1B5583", "7A5400"  # as in theme.css
_NOT_IN_XML = re.compile(r"[\s\x00-\x1f\x7f\ufffe\uffff]+")
_LONGEST_PROPERTY = 255
_TABLE_STYLES = ("Normal Table", "Table Grid")  # word processors bring the others themselves


class _Look(NamedTuple):
    name: str
    font: str
    points: float
    colour: str = _INK
    before: int = 0
    indent: int = 0  # millimetres


_LOOKS: dict[Style, _Look] = {
    "title": _Look("Title", _SERIF, 26),
    "heading": _Look("Heading 1", _SERIF, 15, before=20),
    "label": _Look("Heading 2", _SANS, 9, _MUTED, before=10),
    "facts": _Look("Facts", _SANS, 8.5, _MUTED),
    "notice": _Look("Notice", _SANS, 9.5, _WARN),
    "lead": _Look("Lead", _SERIF, 12.5),
    "text": _Look("Body Text", _SERIF, 10.5),
    "quote": _Look("Quote", _SERIF, 10.5, indent=8),
    "entry": _Look("List Bullet", _SERIF, 10),
    "reference": _Look("Bibliography", _SANS, 8.5),
}


def as_docx(edition: Edition) -> bytes:
    document = docx.Document(BytesIO(_styled_blank()))
    _set_up(document, edition)
    _fill(document, blocks(edition))
    return _saved(document)


def _saved(document: Document) -> bytes:
    written = BytesIO()
    document.save(written)
    return written.getvalue()


def _set_up(document: Document, edition: Edition) -> None:
    about = document.core_properties
    about.title = _clean(edition.title)[:_LONGEST_PROPERTY]
    about.author = about.last_modified_by = _clean(edition.author)[:_LONGEST_PROPERTY]
    about.created = about.modified = edition.as_of
    about.comments = ""

    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = Mm(24)
    footer = page.footer.paragraphs[0]
    footer.add_run(_clean(f"{wording.byline(edition)} · Page "))
    page_number = OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"})
    footer._p.append(page_number)


@cache
def _styled_blank() -> bytes:
    """Without the template's table styles and its copy of all styles, which are most of it."""
    document = docx.Document()
    for link_id, link in list(document.part.rels.items()):
        if link.reltype.endswith("stylesWithEffects"):
            del document.part.rels[link_id]
    for unused in list(document.styles):
        if unused.type == WD_STYLE_TYPE.TABLE and unused.name not in _TABLE_STYLES:
            unused.delete()

    for look in (*_LOOKS.values(), _LOOKS["facts"]._replace(name="Footer")):
        if look.name not in document.styles:
            document.styles.add_style(look.name, WD_STYLE_TYPE.PARAGRAPH)
        style = document.styles[look.name]
        style.element.get_or_add_rPr()._remove_rFonts()  # the theme's fonts would overrule ours
        style.font.name, style.font.size = look.font, Pt(look.points)
        style.font.color.rgb = RGBColor.from_string(look.colour)
        style.paragraph_format.space_before = Pt(look.before)
        style.paragraph_format.space_after = Pt(6)
        if look.indent:
            style.paragraph_format.left_indent = Mm(look.indent)
    return _saved(document)


def _fill(document: Document, content: Iterable[Block]) -> None:
    """As XML, since python-docx writes no links, and searches the document for each paragraph."""
    style_ids = {style: document.styles[look.name].style_id for style, look in _LOOKS.items()}
    links: dict[str, str] = {}
    paragraphs = "".join(
        f'<w:p><w:pPr><w:pStyle w:val="{style_ids[style]}"/></w:pPr>'
        f"{''.join(_run_xml(run, links) for run in runs)}</w:p>"
        for style, runs in content
    )
    document.element.body[:0] = list(
        parse_xml(f"<w:body {nsdecls('w', 'r')}>{paragraphs}</w:body>")
    )
    for address, link_id in links.items():
        document.part.rels.add_relationship(RELATIONSHIP_TYPE.HYPERLINK, address, link_id, True)


def _run_xml(run: Run, links: dict[str, str]) -> str:
    """Adds its link, if it has one, to the ids by address."""
    look = "<w:b/>" if run.look == "strong" else ""
    if run.link or run.look == "mark":
        look += f'<w:color w:val="{_ACCENT}"/>'
    if run.look == "mark":
        look += '<w:vertAlign w:val="superscript"/>'
    text = f'<w:t xml:space="preserve">{escape(_clean(run.text))}</w:t>'
    xml = f"<w:r><w:rPr>{look}</w:rPr>{text}</w:r>"
    if not run.link:
        return xml
    link_id = links.setdefault(run.link, f"rIdLink{len(links)}")
    return f'<w:hyperlink r:id="{link_id}">{xml}</w:hyperlink>'


def _clean(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)
