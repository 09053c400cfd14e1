"""A thesaurus from a file: SKOS (RDF/XML, Turtle, JSON-LD), IPTC's JSON, or CSV."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from tidings.inputs import limits
from tidings.inputs.encoding import decode
from tidings.model.errors import InputError
from tidings.model.thesaurus import Concept, TopicPath

MOST_CONCEPTS = 20_000  # EuroVoc has 7,500; each costs 512 bytes and time for every dossier
DEEPEST = 20  # IPTC's has six levels

_SKOS = "http://www.w3.org/2004/02/skos/core#"
_DEPRECATED = "http://www.w3.org/2002/07/owl#deprecated"
_SEPARATORS = ",;\t|"

Texts = dict[str, str]  # by language tag


class _Entry(NamedTuple):
    key: str
    parent: str | None
    label: str
    description: str


def read_thesaurus(path: Path, language: str = "en") -> list[Concept]:
    """The concepts, each after its parent, in `language` where the file offers a choice."""
    try:
        limits.check_size(path.stat().st_size, limits.DOCUMENT_BYTES, "the file")
        entries = list(_entries(path.read_bytes(), path.suffix.lower(), language))
        return _concepts(entries)
    except OSError as error:
        raise InputError(f"{path.name}: {error.strerror}") from error
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error


def _entries(content: bytes, suffix: str, language: str) -> Iterator[_Entry]:
    if suffix in (".csv", ".tsv", ".txt"):
        return _from_table(decode(content))
    if suffix in (".rdf", ".xml", ".owl", ".skos"):
        return _from_skos(_with_entities_expanded(content), "rdf", language)
    if suffix in (".ttl", ".nt"):
        return _from_skos(decode(content), "ttl", language)
    if suffix in (".json", ".jsonld"):
        return _from_json(decode(content), language)
    raise InputError("a thesaurus is SKOS (.rdf, .ttl, .jsonld), IPTC's .json, or .csv")


def _concepts(entries: list[_Entry]) -> list[Concept]:
    if not entries:
        raise InputError("it has no concepts with a label")
    if len(entries) > MOST_CONCEPTS:
        raise InputError(f"it has {len(entries):,} concepts; the limit is {MOST_CONCEPTS:,}")
    by_key = {entry.key: entry for entry in entries}
    concepts: dict[TopicPath, Concept] = {}
    for entry in entries:
        line = [entry]
        while parent := by_key.get(line[0].parent or ""):
            if parent in line:
                raise InputError(f"“{parent.label}” is its own ancestor")
            if len(line) == DEEPEST:
                raise InputError(f"“{entry.label}” is more than {DEEPEST} levels deep")
            line.insert(0, parent)
        path: TopicPath = ()
        for step in line:
            path = (*path, " ".join(step.label.split()))
            concepts.setdefault(path, Concept(path, step.description))
    return list(concepts.values())


def _from_table(text: str) -> Iterator[_Entry]:
    rows = _rows(text)
    ids = {row["id"].casefold() for _, row in rows if row.get("id")}
    places = {(row["parent"].casefold(), row["label"].casefold()): row for _, row in rows}
    namesakes = Counter(label for _, label in places)
    keys = {label: row.get("id") or f"{p}\n{label}" for (p, label), row in places.items()}
    implied: set[str] = set()
    for line, row in rows:
        parent, label = row["parent"].casefold(), row["label"].casefold()
        if not label:
            raise InputError(f"line {line} has no label")
        if parent and parent not in ids:
            if namesakes[parent] > 1:
                raise InputError(
                    f"line {line}: several concepts are called “{row['parent']}”; add a column"
                    " “id” and name parents by it"
                )
            if parent in keys:
                parent = keys[parent].casefold()
            elif parent not in implied:  # a top level that is named only as a parent
                implied.add(parent)
                yield _Entry(parent, None, row["parent"], "")
        key = row.get("id", "").casefold() or f"{row['parent'].casefold()}\n{label}"
        description = row.get("description") or row.get("definition", "")
        yield _Entry(key, parent or None, row["label"], description)


def _rows(text: str) -> list[tuple[int, dict[str, str]]]:
    """The filled rows under the header, with their line numbers."""
    for separator in _SEPARATORS:
        lines = io.StringIO(text, newline="")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        filled = ([cell.strip() for cell in row] for row in reader if "".join(row).strip())
        headers = ([cell.casefold() for cell in row] for row in filled)
        try:
            if header := next((row for row in headers if {"parent", "label"} <= set(row)), None):
                return [(reader.line_num, _record(header, row, reader.line_num)) for row in filled]
        except csv.Error as error:
            raise InputError(f"line {reader.line_num}: {error}") from error
    raise InputError("it needs the columns “parent” and “label”")


def _record(header: list[str], row: list[str], line: int) -> dict[str, str]:
    if any(row[len(header) :]):
        raise InputError(f"line {line} has too many cells; put quotes around text with commas")
    return dict.fromkeys(header, "") | dict(zip(header, row, strict=False))


def _from_json(text: str, language: str) -> Iterator[_Entry]:
    try:
        document = msgspec.json.decode(text)
        if not isinstance(document, dict) or not {"conceptSet", "concepts"} & document.keys():
            return _from_skos(text, "jsonld", language)
        listed = document.get("conceptSet") or document.get("concepts", [])
        concepts = msgspec.convert(listed, list[_IptcConcept])
    except msgspec.DecodeError as error:
        raise InputError(f"not a thesaurus in JSON: {error}") from error
    return (
        _Entry(
            each.id or each.uri,
            each.parent or next(iter(each.broader), None),
            label,
            _in_language(each.definition or each.definitions, language),
        )
        for each in concepts
        if not each.retired and (label := _in_language(each.preferred or each.labels, language))
    )


class _IptcConcept(msgspec.Struct):
    """As IPTC's server writes it, or flattened to `id`, `parent`, `labels` and `definitions`."""

    uri: str = ""
    id: str = ""
    broader: list[str] = []
    parent: str | None = None
    preferred: Texts = msgspec.field(default={}, name="prefLabel")
    labels: Texts = {}
    definition: Texts = {}
    definitions: Texts = {}
    retired: Any = None


def _with_entities_expanded(content: bytes) -> bytes:
    """SKOS files abbreviate namespaces with entities; libxml2 bounds how far those may grow."""
    from lxml import etree

    parser = etree.XMLParser(resolve_entities="internal", load_dtd=False, no_network=True)  # type: ignore[arg-type]
    try:
        expanded: bytes = etree.tostring(etree.fromstring(content.lstrip(), parser))
    except etree.XMLSyntaxError as error:
        raise InputError(f"not well-formed XML: {error.msg}") from error
    return expanded


def _from_skos(content: str | bytes, syntax: str, language: str) -> Iterator[_Entry]:
    from pyoxigraph import Literal, RdfFormat, parse

    texts: dict[str, dict[str, Texts]] = defaultdict(lambda: defaultdict(dict))
    broader: dict[str, str] = {}
    left_out = set()
    try:
        # Oxigraph's parser refuses a remote JSON-LD context instead of fetching it.
        quads = parse(content, RdfFormat.from_extension(syntax), base_iri="urn:x:/", lenient=True)
        for quad in quads:
            subject, value = str(quad.subject), quad.object
            predicate = quad.predicate.value.removeprefix(_SKOS)
            if predicate == "broader":
                broader.setdefault(subject, str(value))
            elif predicate == "narrower":
                broader.setdefault(str(value), subject)
            elif not isinstance(value, Literal):
                if str(value) in (f"<{_SKOS}ConceptScheme>", f"<{_SKOS}Collection>") and (
                    predicate.endswith("#type")
                ):
                    left_out.add(subject)
            elif predicate == _DEPRECATED and value.value == "true":
                left_out.add(subject)
            elif predicate in ("prefLabel", "altLabel", "definition", "scopeNote"):
                known, tag = texts[subject][predicate], value.language or ""
                known[tag] = f"{known[tag]}, {value.value}" if tag in known else value.value
    except SyntaxError as error:
        remote = "; write its @context into the file" if "remote context" in str(error) else ""
        raise InputError(f"not valid SKOS: {error.msg}{remote}") from error
    for key, by_kind in texts.items():
        if key not in left_out and (label := _in_language(by_kind.pop("prefLabel", {}), language)):
            notes = (_in_language(each, language) for each in by_kind.values())
            yield _Entry(key, broader.get(key), label, " ".join(notes))


def _in_language(texts: Texts, language: str) -> str:
    """The text in that language, else the one without a language, else English, else any."""
    wanted = (language.lower().split("-")[0], "", "en")
    by_language = {tag.lower().split("-")[0]: text for tag, text in reversed(texts.items())}
    return next((by_language[tag] for tag in (*wanted, *by_language) if tag in by_language), "")
