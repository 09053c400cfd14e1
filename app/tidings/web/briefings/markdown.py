"""A briefing as Markdown, in the CommonMark dialect."""

import re
from html import escape

from tidings.model.briefings import Edition
from tidings.web.briefings.blocks import Run, Style, blocks

_OPENINGS: dict[Style, str] = {
    "title": "# ",
    "heading": "## ",
    "label": "### ",
    "notice": "> ",
    "quote": "> ",
    "entry": "- ",
    "reference": "- ",
}
_MARKUP = re.compile(r"[\\`*_\[\]{}#|~$]")  # with GitHub's tables, strikes and formulas
_LIST_MARKER = re.compile(r"^(\d+(?=[.)])|(?=[-+]))")
_SPACE = re.compile(r"[\s\x00-\x1f\x7f]+")


def as_markdown(edition: Edition) -> bytes:
    lines = []
    previous = None
    for style, runs in blocks(edition):
        text = "".join(map(_written, runs)).strip()
        if style != "heading":
            text = _LIST_MARKER.sub(r"\1\\", text)
        if previous and not (style == previous and style in ("entry", "reference")):
            lines.append("")
        lines.append(_OPENINGS.get(style, "") + text)
        previous = style
    return "\n".join([*lines, ""]).encode()


def _written(run: Run) -> str:
    text = _MARKUP.sub(r"\\\g<0>", _SPACE.sub(" ", run.text))
    text = escape(text, quote=False)
    if run.link:
        return f"[{text}]({run.link})"
    return f"**{text}**" if run.look == "strong" else text
