"""JSON and JSON Lines: plain records, or a news service's answer with the records inside."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from tidings.inputs import columns, limits
from tidings.inputs.columns import Row
from tidings.inputs.document import Document, Draft, Format
from tidings.inputs.formats import ninjs
from tidings.inputs.lines import numbered_lines
from tidings.model.errors import InputError
from tidings.model.story import Reject

_LISTS = (
    *("articles", "stories", "items", "item", "entries", "results"),
    *("data", "docs", "posts", "news", "records"),
)
_WRAPPERS = ("response", "hits", "_source", "channel", "articles", "data")
_BODIES = ("text", "body", "content", "maintext")
_LINE_SUFFIXES = (".jsonl", ".ndjson", ".jsonlines")
_STREAMED_FROM = 16 * limits.MB
_SPACE = re.compile(r"[\s,]*")
# pandas writes NaN for an empty cell, and scrapers leave line breaks unescaped.
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


def _rows(document: Document, value: Any, place: str) -> Iterator[Row | Reject]:
    if isinstance(value, list):
        for number, item in enumerate(value, 1):
            yield from _rows(document, item, f"{place}, item {number}".removeprefix(", "))
    elif not isinstance(value, dict):
        yield document.reject("it is not a JSON object", place)
    elif ninjs.is_item(value):
        yield place, ninjs.as_record(value)
    elif (inner := _unwrapped(document, value)) is not None:
        yield from _rows(document, inner, place)
    else:
        yield place, value


def _unwrapped(document: Document, value: dict[str, Any]) -> Any:
    """The records that an object holds, or None if it is a record itself."""
    for key in _BODIES:
        if isinstance(value.get(key), str):
            return None
    if value.keys().isdisjoint(_BODIES):  # a feed has a title too; a story may list related ones
        for key in _LISTS:
            if key in value and (_is_records(value[key]) or (value[key] == [] and len(value) < 5)):
                return value[key]
    plan = columns.plan_for(tuple(value), tuple(document.options.columns.items()))
    if columns.has_words(plan):
        cells = value[(plan.get("title") or plan["text"])[0]]
        by_column = all(isinstance(column, dict) for column in value.values())
        if by_column and cells and all(row.isdigit() for row in cells):
            # pandas' default: {"title": {"0": ..., "1": ...}, "text": {...}}
            return [{name: column.get(row) for name, column in value.items()} for row in cells]
        return None
    if value.get("status") == "error":
        raise InputError(f"it is a saved error message: {value.get('message')}")
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = list(map(str, value["columns"]))
        return [
            dict(zip(names, row, strict=False)) if isinstance(row, list) else row
            for row in value["data"]
        ]
    for key in _WRAPPERS:
        if isinstance(value.get(key), dict | list):
            return value[key]
    if value and all(isinstance(inner, dict) for inner in value.values()):
        return list(value.values())
    lists = [inner for inner in value.values() if _is_records(inner) and _holds_stories(inner)]
    return max(lists, key=len, default=None)


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _holds_stories(records: list[dict[str, Any]]) -> bool:
    return len(records[0]) > 2 or any(map(columns.is_known, records[0]))


def _by_line(document: Document) -> Iterator[Row | Reject]:
    for number, line in numbered_lines(document):
        if line := line.strip("\ufeff\x00\x1e \t\n,"):
            place = f"line {number}"
            try:
                yield from _rows(document, _DECODER.decode(line), place)
            except json.JSONDecodeError as error:
                yield document.reject(f"not valid JSON: {_explain(error)}", place)
            except (InputError, ValueError, RecursionError) as error:
                deep = isinstance(error, RecursionError)
                yield document.reject("it is nested too deeply" if deep else str(error), place)


def _whole(document: Document) -> Iterator[Row | Reject]:
    """One value, or several that follow each other, as jq prints them."""
    text = document.read_text()
    at, line = 0, 1
    while (start := _SPACE.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            yield document.reject(f"not valid JSON: {_explain(error)}", f"line {error.lineno}")
            return
        line += text.count("\n", at, start)
        yield from _rows(document, value, f"line {line}" if at else "")
        line += text.count("\n", start, end)
        at = end


def _streamed(document: Document, prefix: str) -> Iterator[Row | Reject]:
    import ijson

    number = 0
    with document.path.open("rb") as file:
        file.seek(max(document.magic.find(document.head[0].encode()), 0))  # past a byte-order mark
        try:
            for number, item in enumerate(ijson.items(file, prefix, use_float=True), 1):
                yield from _rows(document, item, f"item {number}")
        except ijson.JSONError as error:
            reason = f"not valid JSON from here on: {str(error).splitlines()[0]}"
            yield document.reject(reason, f"item {number + 1}")


def _explain(error: json.JSONDecodeError) -> str:
    return f"{error.msg.removesuffix(' at').lower()} at character {error.colno}"


def _has_a_value_per_line(document: Document) -> bool:
    lines = list(islice(filter(str.strip, document.head.splitlines()), 20))
    if lines and lines[0].strip() in ("{", "["):
        return False
    objects = sum(line.startswith("{") and line.rstrip().endswith("}") for line in lines)
    if document.suffix in _LINE_SUFFIXES:
        return objects > 0 or not document.head.startswith("[")
    return objects > 1 and not document.head.startswith("[")


def _list_to_stream(document: Document) -> str | None:
    if document.size < _STREAMED_FROM or not document.encoding.lower().startswith(
        ("utf-8", "ascii")
    ):
        return None
    if document.head.startswith("["):
        return "item"
    found = re.match(rf'\{{[^{{\[]*"({"|".join(_LISTS)})"\s*:\s*\[', document.head)
    return f"{found[1]}.item" if found else None


def _read(document: Document) -> Iterator[Draft | Reject]:
    if _has_a_value_per_line(document):
        return columns.drafts(document, _by_line(document))
    prefix = _list_to_stream(document)
    return columns.drafts(document, _streamed(document, prefix) if prefix else _whole(document))


def _recognises(document: Document) -> bool:
    return bool(re.match(r'\{\s*"|\[\s*\{', document.head))


FORMAT = Format("JSON", _read, _recognises, (".json", *_LINE_SUFFIXES))
