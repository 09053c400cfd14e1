"""Which column of a table, or key of a record, is which field of a story."""

import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from tidings.inputs.document import Document, Draft
from tidings.inputs.markup import plain_text
from tidings.model.story import Column, ColumnsQuestion, Reject

Record = dict[str, Any]
Row = tuple[str, Record]  # its place in the file, and its values by column

# Best first, in lower case without spaces or punctuation. A row's first filled one is used.
NAMES = {
    "title": "title headline headlines heading articletitle newstitle storytitle webtitle hlead"
    " titel titre titulo título titolo schlagzeile überschrift",
    "text": "text maintext fulltext bodytext body articletext articlebody articlecontent storytext"
    " newstext contenttext content bodyhtml contenthtml article story transcript tekst inhoud"
    " texte contenu texto testo inhalt description summary abstract shortdescription"
    " leadparagraph snippet excerpt teaser subtitle",
    "published": "published publishedat publisheddate publishdate publicationdate datepublished"
    " datepublish pubdate publishedon publishedtime publishtime publisheddatetime publishedutc"
    " webpublicationdate dateofpublication articledate datetime date publicatiedatum datum fecha"
    " timestamp seendate createdat created postedat posted postdate day time",
    "source": "source sourcename medianame outlet publication publicationname publicationtitle"
    " publisher newspaper sitename sourcecommonname bron quelle fuente krant medium"
    " sourcedomain domain site",
    "url": "url link articleurl articlelink articlesourcelink weburl canonicalurl storyurl"
    " permalink documentidentifier sourceurl",
    "id": "id externalid articleid storyid storiesid guid uuid docid documentid",
    "author": "author authors byline creator writer auteur autor",
    "section": "section sectionname category rubriek ressort rubrique",
    "tags": "tags keywords categories trefwoorden",
}
FIELDS = tuple(NAMES)
_RANKS = {
    name: (field, rank) for field in NAMES for rank, name in enumerate(NAMES[field].split(), 1)
}
NOT_RECOGNISED = "no column is recognised as title or text"
_SAMPLES = 3
_HTML = re.compile(r"\s*<(p|div|html|article)[\s>].*</\w+>\s*", re.DOTALL)
_NEWSAPI_CUT = re.compile(r"\s*\[\+\d+ chars\]$")
_TIME_OF_DAY = re.compile(r"\d\d?:\d\d(:\d\d)?( ?[AaPp][Mm])?")

Plan = dict[str, list[str]]  # field -> its columns, best first


def _key(column: str) -> str:
    return re.sub(r"[\W_]+", "", column).casefold()


@lru_cache(maxsize=1024)
def plan_for(columns: tuple[str, ...], chosen: tuple[tuple[str, str], ...]) -> Plan:
    """`chosen` holds the user's (field, column) pairs, which overrule the usual names."""
    picked = {field: [c for c in columns if _key(c) == _key(name)] for field, name in chosen}
    plan = {field: found for field, found in picked.items() if found}
    taken = {column for found in plan.values() for column in found}
    usual = sorted((_RANKS[_key(c)], c) for c in columns if _key(c) in _RANKS and c not in taken)
    for (field, _), column in usual:
        if not picked.get(field):
            plan.setdefault(field, []).append(column)
    return plan


def is_known(column: str) -> bool:
    return _key(column) in _RANKS


def has_words(plan: Plan) -> bool:
    return "title" in plan or "text" in plan


def drafts(document: Document, rows: Iterable[Row | Reject]) -> Iterator[Draft | Reject]:
    """Rows whose columns are not understood give one Reject together, which asks about them."""
    chosen = tuple(document.options.columns.items())
    unknown: dict[str, list[str]] = {}
    unknown_places: list[str] = []
    understood = False
    for row in rows:
        if isinstance(row, Reject):
            yield row
            continue
        place, record = row
        plan = plan_for(tuple(record), chosen)
        if has_words(plan):
            understood = True
            yield _draft(place, record, plan)
        elif understood:
            yield document.reject("it has no title or text", place)
        else:
            unknown_places.append(place)
            add_samples(unknown, record)
    if understood:
        yield from (document.reject("it has no title or text", p) for p in unknown_places)
    elif unknown_places:
        yield ask_about_columns(document, NOT_RECOGNISED, unknown)


def add_samples(samples: dict[str, list[str]], record: Mapping[str, object]) -> None:
    for column, value in record.items():
        seen = samples.setdefault(column, [])
        if len(seen) < _SAMPLES and value not in (None, ""):
            seen.append(" ".join(str(value)[:120].split()))


def as_columns(samples: Mapping[str, list[str]]) -> tuple[Column, ...]:
    return tuple(Column(name, tuple(values)) for name, values in samples.items())


def ask_about_columns(document: Document, problem: str, samples: dict[str, list[str]]) -> Reject:
    names = ", ".join(name[:40] for name in list(samples)[:20])
    likely = next((name for name in samples if name and not is_known(name)), "NAME")
    reason = (
        f"{problem}; the columns are: {names}. Say which is which, as in "
        f"--column {shlex.quote(f'title={likely[:40]}')} (fields: {', '.join(FIELDS)})"
    )
    return Reject(document.origin, "", reason, ColumnsQuestion(as_columns(samples)))


def _draft(place: str, record: Record, plan: Plan) -> Draft:
    rest = dict(record)
    found: Record = {}
    for field, columns in plan.items():
        for column in columns:
            value = rest[column]
            if not value and value in (None, "", []):
                del rest[column]
            elif field not in found:
                found[field] = value
                # People group by a "category" column under that name, so it stays as well.
                if field not in ("section", "tags") or column == field:
                    del rest[column]
    date = found.get("published")
    if rest and date:
        date = _with_time(date, rest)
    return Draft(
        place=place,
        title=words(found.get("title")),
        text=_body(words(found.get("text"), "\n\n")),
        date=words(date) if isinstance(date, dict | list) else date,
        source=words(found.get("source")),
        url=words(found.get("url")),
        external_id=_identifier(found.get("id")),
        author=words(found.get("author")),
        section=words(found.get("section")),
        tags=_tags(found.get("tags")),
        metadata=rest,
    )


def words(value: object, between: str = ", ") -> str:
    """The text in a value such as "CNN", {"id": 7, "name": "CNN"} or a list of either."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, list):
        return between.join(filter(None, map(words, value)))
    if isinstance(value, dict):
        keys = ("name", "title", "value", "text", "main", "rendered", "original", "$date", "$oid")
        return next((words(value[key]) for key in (*keys, "id") if value.get(key)), "")
    return str(value)


def _with_time(date: object, rest: Record) -> object:
    """Joins a date with the time of day that some tables keep in a column of its own."""
    clock = rest.get("time") or rest.get("Time") or rest.get("TIME")
    if clock and _TIME_OF_DAY.fullmatch(str(clock)) and re.fullmatch(r"[^:]*\D[^:]*", str(date)):
        return f"{date} {clock}"
    return date


def _body(text: str) -> str:
    if text.endswith(" chars]"):
        text = text[:-40] + _NEWSAPI_CUT.sub("", text[-40:])
    return plain_text(text) if _HTML.fullmatch(text) else text


def _identifier(value: object) -> str:
    """Spreadsheets and pandas turn 12 into 12.0."""
    text = words(value).strip()
    return text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text


def _tags(value: object) -> tuple[str, ...]:
    if value is None:
        return ()
    if isinstance(value, list):
        return tuple(map(words, value))
    text = words(value)
    if text.startswith("[") and text.endswith("]"):  # a list, as pandas writes it in a CSV
        return tuple(tag.strip(" '\"") for tag in text[1:-1].split(","))
    return tuple(re.split(r"[;|]" if ";" in text or "|" in text else ",", text))
