"""Answers that are costly to work out, kept until anything that readers see changes."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from sqlalchemy import Connection, Engine

from tidings.store.search.mirror import current_revision

T = TypeVar("T")

_MOST_KEPT = 200  # then all are dropped, since none takes long to redo

_answers: WeakKeyDictionary[Engine, tuple[int, dict[Hashable, Any]]] = WeakKeyDictionary()


def remembered(connection: Connection, key: Hashable, work_out: Callable[[], T]) -> T:
    """`key` holds all that the answer depends on, the audience included. Answers are shared."""
    revision = current_revision(connection)
    known_at, known = _answers.get(connection.engine, (None, {}))
    if known_at != revision or len(known) >= _MOST_KEPT:
        known = {}
        _answers[connection.engine] = revision, known
    if key not in known:
        known[key] = work_out()
    answer: T = known[key]
    return answer
