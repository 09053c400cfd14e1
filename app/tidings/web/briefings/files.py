"""A briefing as a file to hand over."""

import re
from base64 import b64encode
from urllib.parse import quote

from fastapi import Response
from markupsafe import Markup

from tidings.folders import shipped
from tidings.model.briefings import Edition, Format
from tidings.store.briefings.records import Briefing
from tidings.web.briefings import wording
from tidings.web.briefings.markdown import as_markdown
from tidings.web.templating import environment

MEDIA_TYPES: dict[Format, str] = {
    "html": "text/html",
    "md": "text/markdown",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; font-src data:"
_FONT_FACE = re.compile(r'@font-face \{[^}]*?url\("\.\./(?P<file>[^"]+)"\)[^}]*\}')
_EXTENDED_LATIN = re.compile("[\u0100-\u024f\u1e00-\u1eff]")
_NAME_WORDS = re.compile(r"[^\W_]+")
_LONGEST_NAME = 50  # characters, so that any script stays within a file name's 255 bytes


def write_file(edition: Edition, form: Format) -> bytes:
    if form == "docx":
        from tidings.web.briefings.word import as_docx

        return as_docx(edition)
    return as_markdown(edition) if form == "md" else _as_html(edition)


def file_response(briefing: Briefing, form: Format, content: bytes, *, inline: bool) -> Response:
    words = "-".join(_NAME_WORDS.findall(briefing.title.lower()))[:_LONGEST_NAME].strip("-")
    name = f"{words or 'briefing'}-{briefing.period.last}{'' if briefing.sent else '-draft'}.{form}"
    way = "inline" if inline else "attachment"
    headers = {
        "Content-Disposition": f"{way}; filename*=UTF-8''{quote(name)}",
        "Content-Security-Policy": f"{_POLICY}; frame-ancestors 'none'",
    }
    return Response(content, media_type=MEDIA_TYPES[form], headers=headers)


def _as_html(edition: Edition) -> bytes:
    """One file, with its styles and typefaces in it."""
    static = shipped("static")
    needs_extended = _EXTENDED_LATIN.search(repr(edition))

    def embedded(face: re.Match[str]) -> str:
        if "unicode-range" in face[0] and not needs_extended:
            return ""  # these would double the size of the file
        font = b64encode((static / face["file"]).read_bytes()).decode()
        return face[0].replace(f"../{face['file']}", f"data:font/woff2;base64,{font}")

    sheets = (static / "css" / f"{name}.css" for name in ("theme", "briefing-paper"))
    css = _FONT_FACE.sub(embedded, "\n".join(sheet.read_text("utf-8") for sheet in sheets))
    page = environment().get_template("briefings/file.html")
    styles = Markup(css)
    return page.render(edition=edition, wording=wording, css=styles, policy=_POLICY).encode()
