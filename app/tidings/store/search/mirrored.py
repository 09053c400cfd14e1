"""What a server keeps in memory to count over, in the order in which it loads them."""

from typing import Literal, get_args

from sqlalchemy import BigInteger, Integer, Text, cast, func, select

from tidings.store.audience import Audience, visible
from tidings.store.search.mirror import Mirror
from tidings.store.tables.derived import dossier_topics, dossiers, mentions, placements
from tidings.store.tables.received import stories, story_tags

UNDATED = 0

Label = Literal["topic", "author", "section", "tag"]

PLACEMENTS = Mirror(
    select(
        *placements.c["story_id", "dossier_id"],
        func.coalesce(placements.c.day, UNDATED).label("day"),
        cast(func.round(placements.c.published), BigInteger).label("published"),
        *placements.c["source_id", "medium", "language"],
        func.coalesce(placements.c.copy_of, 0).label("copy_of"),
        cast(placements.c.private, Integer).label("private"),
    )
)

STORYLINES = Mirror(
    select(dossiers.c.id.label("dossier_id"), dossiers.c.storyline_id).where(
        dossiers.c.storyline_id.is_not(None)
    )
)


def _labels(field: Label, audience: Audience) -> Mirror:
    if field == "topic":
        topics = select(dossier_topics.c.dossier_id, dossier_topics.c.topic.label("label"))
        return Mirror(topics.where(visible(dossier_topics, audience)))
    owner, label = story_tags.c["story_id", "tag"] if field == "tag" else stories.c["id", field]
    # Revisions tell only of placed stories, and of one that is gone only by its dossier.
    placed = select(placements.c.story_id, label.label("label"), placements.c.dossier_id).where(
        placements.c.story_id == owner, label != "", visible(placements, audience)
    )
    return Mirror(placed)


# The first two columns: a story or dossier, and the code of a `label` that it has.
LABELS: dict[tuple[Label, Audience], Mirror] = {
    (field, audience): _labels(field, audience)
    for field in get_args(Label)
    for audience in get_args(Audience)
}

# A name's id is a hash. As a text it gets a small code, by which it can be counted.
MENTIONS = Mirror(select(mentions.c.story_id, cast(mentions.c.name_id, Text).label("label")))
