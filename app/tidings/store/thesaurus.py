"""The thesaurus that an admin has loaded, and the pre-classified stories that train it."""

from collections.abc import Iterator, Sequence

from msgspec import msgpack
from sqlalchemy import Connection, select

from tidings.model.story_extras import Extras
from tidings.model.thesaurus import Concept
from tidings.query.tree import Query
from tidings.store.generation import generations
from tidings.store.installation import get_value, set_value
from tidings.store.recounting import mark_stale
from tidings.store.search.conditions import matching
from tidings.store.tables.derived import CARD_TABLES, placements, storyline_tallies
from tidings.store.tables.received import is_current_version, stories, versions


def stored_thesaurus(connection: Connection) -> bytes | None:
    """None stands for the default one."""
    return get_value(connection, "thesaurus")


def set_thesaurus(connection: Connection, packed: bytes | None) -> None:
    """Every dossier and storyline is then labelled again."""
    set_value(connection, "thesaurus", packed)
    for generation in generations(connection):
        connection.execute(generation[storyline_tallies].delete())  # with one, labels are kept
        for group, cards in CARD_TABLES.items():
            every = connection.scalars(select(generation[cards].c.id).distinct()).all()
            mark_stale(connection, generation, group, every)


def loaded_concepts(connection: Connection) -> list[Concept] | None:
    packed = get_value(connection, "concepts")
    return msgpack.decode(packed, type=list[Concept]) if packed else None


def load_concepts(connection: Connection, concepts: Sequence[Concept] | None) -> None:
    """They take effect once a training job has made their profiles."""
    set_value(connection, "concepts", msgpack.encode(concepts) if concepts else None)


def classifications(
    connection: Connection, field: str, query: Query
) -> Iterator[tuple[int, list[str]]]:
    """What each matching story has in its section, its tags or another column; latest first."""
    rows = connection.execute(
        select(stories.c.id, stories.c.section, versions.c.extras)
        .join_from(placements, stories, stories.c.id == placements.c.story_id)
        .join(versions, is_current_version)
        .where(matching(connection, query, "members"))
        .order_by(stories.c.id.desc())
    )
    for story_id, section, packed in rows:
        extras = Extras.unpack(packed)
        columns = {name.casefold(): value for name, value in extras.metadata.items()}
        value = (columns | {"section": section, "tags": extras.tags}).get(field.casefold())
        if value:
            several = value if isinstance(value, list | tuple) else str(value).split(";")
            yield story_id, [str(each).strip() for each in several]
