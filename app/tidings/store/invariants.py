"""What must be true of the stored data at every moment."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import CompoundSelect, Connection, Select, func, select

from tidings.store.search.index import indexed_ids
from tidings.store.tables.corrections import story_pins
from tidings.store.tables.derived import (
    analyses,
    day_counts,
    dossier_cards,
    dossiers,
    mentions,
    pending,
    placements,
    storyline_cards,
)
from tidings.store.tables.identity import redirects
from tidings.store.tables.received import is_current_version, stories, versions


def _breaches() -> dict[str, Select[*tuple[Any, ...]] | CompoundSelect[*tuple[Any, ...]]]:
    placed, waiting = select(placements.c.story_id), select(pending.c.story_id)
    included = select(stories.c.id).where(stories.c.excluded.is_(None))
    sizes = select(placements.c.dossier_id, func.count()).group_by(placements.c.dossier_id)
    carded = select(*dossier_cards.c["id", "size"]).where(dossier_cards.c.for_members)
    public = sizes.where(~placements.c.private)
    shown = select(*dossier_cards.c["id", "size"]).where(dossier_cards.c.for_visitors)
    linked = select(dossiers.c.storyline_id).where(dossiers.c.storyline_id.is_not(None))
    per_day = select(*placements.c["day", "private"], func.count()).where(placements.c.day > 0)
    pinned = select(*story_pins.c["story_id", "dossier_id"]).where(
        story_pins.c.story_id.in_(placed)
    )
    of_dossiers = select(redirects.c.old_id).where(redirects.c.kind == "dossier")
    of_storylines = select(redirects.c.old_id).where(redirects.c.kind == "storyline")
    private = select(stories.c.id).where(stories.c.private)
    in_storylines = (
        select(dossiers.c.storyline_id, func.count())
        .join_from(placements, dossiers, dossiers.c.id == placements.c.dossier_id)
        .where(dossiers.c.storyline_id.is_not(None), ~placements.c.private)
        .group_by(dossiers.c.storyline_id)
    )
    figures = "id", "size", "sources", "first_day", "last_day"
    of_whole_storylines = (
        select(dossiers.c.storyline_id, func.count(), func.count(placements.c.source_id.distinct()))
        .add_columns(func.min(placements.c.day), func.max(placements.c.day))
        .join_from(placements, dossiers, dossiers.c.id == placements.c.dossier_id)
        .group_by(dossiers.c.storyline_id)
    )
    return {
        "stories without their text": select(stories.c.id).except_(
            select(stories.c.id).join(versions, is_current_version)
        ),
        "stories neither placed, pending nor excluded": included.except_(placed, waiting),
        "placed stories that are deleted or excluded": placed.except_(included),
        "placed stories without an analysis": placed.except_(select(analyses.c.story_id)),
        "names of stories that are not placed": select(mentions.c.story_id).except_(placed),
        "stories outside the dossier that an analyst chose": pinned.except_(
            select(*placements.c["story_id", "dossier_id"])
        ),
        "dossiers of the wrong size": sizes.except_(select(*dossiers.c["id", "size"])),
        "dossiers without stories": select(*dossiers.c["id", "size"]).except_(sizes),
        "dossiers without a card of their size": sizes.except_(carded),
        "cards that show visitors the wrong stories": shown.except_(public),
        "storylines that show visitors the wrong stories": select(*storyline_cards.c["id", "size"])
        .where(storyline_cards.c.for_visitors)
        .except_(in_storylines),
        "storylines with wrong figures": select(*storyline_cards.c[figures])
        .where(storyline_cards.c.for_members)
        .except_(of_whole_storylines),
        "private stories placed as public": private.intersect(placed.where(~placements.c.private)),
        "private stories whose names are public": private.intersect(
            select(mentions.c.story_id).where(~mentions.c.private)
        ),
        "dossiers whose link leads elsewhere": of_dossiers.intersect(select(dossiers.c.id)),
        "storylines whose link leads elsewhere": of_storylines.intersect(linked),
        "storylines without a card": linked.except_(select(storyline_cards.c.id)),
        "storylines without dossiers": select(storyline_cards.c.id).except_(linked),
        "days with a wrong count": per_day.group_by(placements.c.day, placements.c.private).except_(
            select(day_counts)
        ),
    }


def broken_invariants(connection: Connection) -> dict[str, int]:
    """How many rows break each rule that is broken."""
    counts = {
        rule: connection.scalar(select(func.count()).select_from(query.subquery())) or 0
        for rule, query in _breaches().items()
    }
    placed = set(connection.scalars(select(placements.c.story_id)))
    counts["stories on which the index disagrees"] = len(placed ^ indexed_ids(connection))
    return {rule: count for rule, count in counts.items() if count}


def file_damage(connection: Connection) -> list[str]:
    """What SQLite finds wrong with its file. A PostgreSQL server looks after its own."""
    if connection.dialect.name != "sqlite":
        return []
    return [
        line for line in connection.exec_driver_sql("PRAGMA quick_check").scalars() if line != "ok"
    ]


def recordings_in_use(connection: Connection) -> Sequence[str]:
    recording = stories.c.recording
    return connection.scalars(select(recording).where(recording.is_not(None)).distinct()).all()
