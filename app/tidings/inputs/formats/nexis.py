"""LexisNexis exports, from the text of a TXT, HTML, DOCX, RTF or PDF file.

The classic layout starts each article with "1 of 62 DOCUMENTS", its source, date and headline.
Nexis Uni starts with the headline, then source and date, and closes with "End of Document".
"""

import re
from collections.abc import Iterator
from itertools import takewhile

from tidings.inputs.datelines import date_in
from tidings.inputs.document import Draft

_COUNTER = re.compile(
    r"^[^\S\n]*(?:\d+ (?:of|van|von|de|sur) \d+ DO[CK]UMENT\w*|"
    r"We are sorry but there is an error in this document.*|"
    r"Do[ck]ument \d+ (?:von|van|de) \d+)"
    r"[^\S\n]*$",
    re.MULTILINE | re.IGNORECASE,
)
_END = re.compile(
    r"^[^\S\n]*(?:End of Document|Einde van (?:het )?document|Ende des Dokuments|Fin du document)"
    r"[^\S\n]*$",
    re.MULTILINE | re.IGNORECASE,
)
_BODY = re.compile(r"(?:Body|Text|Tekst|Hoofdtekst|Textkörper|Corps)")
_FIELD = re.compile(r"([^\W\d][\w -]{1,25}?) ?:(?:\s+(.*)|$)", re.DOTALL)
_NOTICE = re.compile(
    r"(?:Copyright\b.{0,20}\d{4}|Copy \d|©|(?:All )?Rights Reserved"
    r"|Alle Rechte|Tous Droits|Correction Appended)",
    re.IGNORECASE,
)
_TITLE = ("HEADLINE", "KOP", "ÜBERSCHRIFT", "TITRE", "TITLE")
_AUTHOR = ("BYLINE", "AUTEUR", "AUTOR", "SIGNATURE")
_SECTION = ("SECTION", "SECTIE", "RUBRIEK", "RUBRIK", "RUBRIQUE")
_LEAD = ("HIGHLIGHT", "ENCART", "CHAPEAU", "SAMENVATTING")
_TEXT = ("BODY", "TEKST", "TEXT", "TEXTE-ARTICLE", "ARTICLE")
_LENGTH = ("LENGTH", "LENGTE", "LÄNGE", "LONGUEUR")
_ABOVE = {*_TITLE, *_AUTHOR, *_SECTION, *_LEAD, *_TEXT, *_LENGTH}
_ABOVE |= {"DATELINE", "SOURCE", "ANCHORS", "GUESTS", "SERIES", "ORIGINE-DEPECHE"}
_BELOW = {
    *("LOAD-DATE", "LANGUAGE", "PUBLICATION-TYPE", "GRAPHIC", "SUBJECT", "NOTES", "URL"),
    *("JOURNAL-CODE", "DOCUMENT-TYPE", "CORRECTION-DATE", "COMPANY", "GEOGRAPHIC", "PERSON"),
    *("LAAD-DATUM", "TAAL", "PUBLICATIETYPE", "ONDERWERP", "UPDATE", "SPRACHE", "GRAFIK", "THEMA"),
    *("DATE-CHARGEMENT", "LANGUE", "TYPE-PUBLICATION", "SUJET", "GRAPHIQUE", "LOCALISATION-GEO"),
}
_UNI_TRAILER = re.compile(
    r"(?:Classification|Classificatie|Klassifizierung|Graphic|Grafik|Notes)$"
    r"|(?:Load-Date|Laaddatum|Ladedatum|Date de chargement) ?:"
)
_SMALL_PRINT = re.compile(r"^http|permission|responsibility|copyright|rights", re.IGNORECASE)
_HEADLINE_CHARACTERS = 300  # anything longer is the text, in a layout that has its fields last
_HEADING_LINES = 8  # source, date, edition and notices


def is_export(text: str) -> bool:
    if _COUNTER.search(text):
        return True
    return bool(_END.search(text) and re.search(r"(?m)^ *(Length|Lengte|Länge|Longueur) ?:", text))


def drafts(text: str) -> Iterator[Draft]:
    text = text.replace("\xa0", " ")
    is_classic = bool(_COUNTER.search(text))
    articles = _COUNTER.split(text)[1:] if is_classic else _END.split(text)
    for number, article in enumerate(articles, 1):
        # After the last "End of Document" there is at most a page footer.
        if is_classic or number < len(articles) or len(article.split()) > 20:
            draft = _classic(article) if is_classic else _uni(article)
            draft.place = f"document {number}"
            yield draft


def _classic(article: str) -> Draft:
    blocks = [block.strip() for block in re.split(r"\n\s*\n", article) if block.strip()]
    source, date, above_date, heading_end = _heading(blocks)
    blocks = [" ".join(block.split()) for block in blocks[heading_end:]]
    blocks = [block for block in blocks if not _is_notice(block)]
    names = [_field_name(block) for block in blocks]

    first = next((at for at, name in enumerate(names[:_HEADING_LINES]) if name in _ABOVE), None)
    headline = " ".join(blocks[:first])
    if (
        first is None
        or len(headline) > _HEADLINE_CHARACTERS
        or (above_date and headline.endswith("."))
    ):
        first = start = int(len(blocks) > 1 and not above_date)
    else:
        run = list(takewhile(bool, names[first:]))  # a transcript goes on with "ANNOUNCER: ..."
        start = first + 1 + max(at for at, name in enumerate(run) if name in _ABOVE)
    # "UPDATE: ..." can be a paragraph too; a real trailer holds nothing but fields.
    ends = (at for at in range(start, len(blocks)) if names[at] in _BELOW | {*_LENGTH, *_SECTION})
    end = next((at for at in ends if names[at] != "UPDATE" or all(names[at:][:3])), len(blocks))
    fields = _fields(blocks[first:start] + blocks[end:])
    return _draft(" ".join(blocks[:first]) or above_date, source, date, blocks[start:end], fields)


def _heading(blocks: list[str]) -> tuple[str, str | None, str, int]:
    """The source, the date, what stands between the two, and how many blocks they take."""
    top = list(takewhile(lambda block: _field_name(block) not in _ABOVE, blocks[:_HEADING_LINES]))
    lines = [(at, line.strip()) for at, block in enumerate(top) for line in block.splitlines()]
    lines = [(at, line) for at, line in lines if not _NOTICE.search(line)]
    if not lines:
        return "", None, "", len(top)
    source_at, source = lines[0]
    for at, line in lines[1:]:
        if date := _date_line(line):
            between = " ".join(" ".join(top[source_at + 1 : at]).split())
            end = at + 1
            while end < len(top) and (
                top[end].startswith("SHOW:") or date_in(top[end]) == top[end]
            ):
                end += 1
            return source, date, "" if _SMALL_PRINT.search(between) else between, end
    # A monthly has no day, and stays undated.
    periods = (at for at, line in lines[1:] if re.fullmatch(r"\w+,? (19|20)\d\d", line))
    return source, None, "", next(periods, source_at) + 1


def _uni(article: str) -> Draft:
    lines = [line.strip() for line in article.splitlines() if line.strip()]
    body_at = next((at for at, line in enumerate(lines) if _BODY.fullmatch(line)), len(lines))
    # The first article follows a cover page, so the heading is found backwards from the body.
    fields_at = body_at
    for at in range(body_at - 1, max(body_at - 3 * _HEADING_LINES, 0), -1):
        if _field_name(lines[at], any_case=True) in _ABOVE:
            fields_at = at
    dated = (at for at in range(fields_at - 1, 1, -1) if _date_line(lines[at]))
    date_at = next(dated, min(2, len(lines)))
    title, source, date_line = [*lines[max(date_at - 2, 0) :], "", "", ""][:3]
    if date_at < len(lines) and 2 < date_at < 5:  # a long headline takes several lines
        title = " ".join(lines[: date_at - 1])
    rest = lines[body_at + 1 :]
    body = list(takewhile(lambda line: not _UNI_TRAILER.match(line), rest))
    fields = _fields(lines[fields_at:body_at] + rest[len(body) :], any_case=True)
    return _draft(title, source, date_in(date_line), body, fields)


def _date_line(line: str) -> str | None:
    """A headline may mention a date, but does not start with it."""
    date = date_in(line)
    words_before = line.partition(date.split()[0])[0].split() if date else []
    return date if len(words_before) <= 1 else None


def _is_notice(block: str) -> bool:
    return len(block) < 250 and bool(_NOTICE.match(block))


def _field_name(block: str, any_case: bool = False) -> str:
    match = _FIELD.match(block)
    return match[1].upper() if match and (any_case or match[1].isupper()) else ""


def _fields(blocks: list[str], any_case: bool = False) -> dict[str, str]:
    named = ((_field_name(block, any_case), block.partition(":")[2].strip()) for block in blocks)
    return {name: value for name, value in named if name and value}


def _draft(
    title: str, source: str, date: str | None, body: list[str], fields: dict[str, str]
) -> Draft:
    def take(names: tuple[str, ...]) -> str:
        return " ".join(fields.pop(name) for name in names if name in fields)

    return Draft(
        title=(take(_TITLE) or title).rstrip("; "),
        text="\n\n".join(filter(None, [take(_LEAD), take(_TEXT), *body])),
        source=source,
        date=date,
        url=take(("URL",)),
        author=take(_AUTHOR),
        section=take(_SECTION),
        metadata={name.lower(): value for name, value in fields.items()},
        private=True,
    )
