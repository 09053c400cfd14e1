"""IPTC ninjs 1 to 3. Its items are JSON records, under names of their own."""

from typing import Any

from tidings.inputs.columns import Record, words
from tidings.inputs.markup import plain_text

_MARKS = {
    *("versioncreated", "versionCreated", "firstcreated", "firstCreated", "pubstatus", "pubStatus"),
    *("body_xhtml", "headlines", "bodies"),
}


def is_item(record: Record) -> bool:
    return ("uri" in record or "guid" in record) and not _MARKS.isdisjoint(record)


def as_record(item: Record) -> Record:
    item = {key.lower(): value for key, value in item.items()}
    body = _main(item.get("bodies")) or _main(item.get("descriptions"))
    for key in ("body_html", "body_xhtml", "body_html5", "description_html", "description_text"):
        body = body or item.get(key) or ""
    subjects = item.get("subjects") or item.get("subject") or []
    return {
        "id": item.get("uri") or item.get("guid"),
        "title": item.get("headline") or _main(item.get("headlines")) or item.get("title"),
        "text": item.get("body_text") or plain_text(words(body)),
        "published": item.get("firstcreated") or item.get("versioncreated"),
        "source": item.get("source") or item.get("copyrightholder") or item.get("infosources"),
        "author": item.get("by") or item.get("byline"),
        "tags": subjects,
        **{key: item[key] for key in ("located", "slugline", "language") if item.get(key)},
    }


def _main(texts: Any) -> str:
    """Versions 2 and 3 list headlines and bodies, each with a role."""
    if not isinstance(texts, list) or not texts:
        return words(texts)
    main = (t for t in texts if isinstance(t, dict) and str(t.get("role")).endswith("main"))
    return words(next(main, texts[0]))
