"""Writing queries, for links that filter."""

from functools import lru_cache

from tidings.query.errors import QueryError
from tidings.query.parser import parse
from tidings.query.tree import all_of, conjuncts


@lru_cache(maxsize=10_000)
def filter_text(field: str, value: str | int) -> str:
    """The filter for exactly this value, such as `person:"O'Grady"`."""
    if field in ("dossier", "storyline", "medium", "lang"):
        return f"{field}:{value}"
    return f"{field}:{quoted(str(value))}"


def quoted(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return f'"{escaped}"'


def narrowed(query: str, clause: str) -> str:
    """The plainest text for the query with one more condition.

    An OR needs brackets, and an unclosed quote must not pair with one of the clause's.
    """
    query = query.strip()
    wordings = (query, clause, f"{query} {clause}", f"({query}) {clause}", f"{clause} {query}")
    bracketed = f"{clause} ({query})"
    try:
        meant = set(conjuncts(all_of(parse(query), parse(clause))))
        return next((w for w in wordings if set(conjuncts(parse(w))) == meant), bracketed)
    except QueryError:
        return bracketed
