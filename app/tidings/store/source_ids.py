"""From the way an input writes a source to its row."""

from collections.abc import Iterable

from sqlalchemy import Connection, select

from tidings.model.story import UNKNOWN_SOURCE
from tidings.model.story_identity import source_spelling
from tidings.store.bulk import among
from tidings.store.tables.received import source_spellings, sources


def source_ids(connection: Connection, written: Iterable[str]) -> dict[str, int]:
    """Adds the sources that are new."""
    spellings = {name: source_spelling(name) for name in dict.fromkeys(written)}
    listed = among(connection, source_spellings.c.spelling, list(spellings.values()))
    known: dict[str, int] = dict(connection.execute(select(source_spellings).where(listed)).all())
    fresh: dict[str, str] = {}
    for name, key in spellings.items():
        if key not in known:
            fresh.setdefault(key, name)
    if fresh:
        insert = sources.insert().returning(sources.c.id, sort_by_parameter_order=True)
        named = [{"name": " ".join(name.split()) or UNKNOWN_SOURCE} for name in fresh.values()]
        added = dict(zip(fresh, connection.scalars(insert, named), strict=True))
        rows = [{"spelling": key, "source_id": value} for key, value in added.items()]
        connection.execute(source_spellings.insert(), rows)
        known |= added
    return {name: known[key] for name, key in spellings.items()}
