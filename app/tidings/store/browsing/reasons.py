"""Why a story is in its dossier."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from sqlalchemy import Connection, exists, select

from tidings.model.analysis import Analysis
from tidings.store.audience import Audience
from tidings.store.browsing.story import read_analyses
from tidings.store.browsing.story_rows import StoryRow, load_story_rows
from tidings.store.tables.corrections import story_pins
from tidings.store.tables.derived import evidence

_CLOSEST_SHOWN = 4
_SHARED_SHOWN = 8


@dataclass(frozen=True)
class CloseStory:
    story: StoryRow
    probability: float  # that the two are about the same event


@dataclass(frozen=True)
class Reasons:
    confidence: float | None
    corrected: bool  # an analyst fixed it there
    closest: list[CloseStory]
    shared_names: list[str]
    shared_terms: list[str]


def reasons_for(
    connection: Connection,
    audience: Audience,
    story: StoryRow,
    read_evidence: Callable[[bytes], list[tuple[int, float]]],
) -> Reasons:
    """`read_evidence` is `clustering.explain.closest`, which the store may not import."""
    packed = connection.scalar(select(evidence.c.evidence).where(evidence.c.story_id == story.id))
    near = dict(read_evidence(packed or b""))
    rows = load_story_rows(connection, audience, list(near))
    fellows = [row for row in rows if row.dossier == story.dossier][:_CLOSEST_SHOWN]
    others = read_analyses(connection, [story.id, *(row.id for row in fellows)])
    own = others.pop(story.id, None)

    def shared(features: Callable[[Analysis], Iterable[str]]) -> list[str]:
        seen = Counter(each.casefold() for other in others.values() for each in features(other))
        common = [each for each in features(own) if seen[each.casefold()]] if own else []
        return sorted(common, key=lambda each: -seen[each.casefold()])[:_SHARED_SHOWN]

    return Reasons(
        story.confidence,
        bool(
            connection.scalar(
                select(exists().where(story_pins.c.story_id == story.id, story_pins.c.moved))
            )
        ),
        [CloseStory(row, near[row.id]) for row in fellows],
        shared(lambda analysis: (name.text for name in analysis.names)),
        shared(lambda analysis: analysis.phrases),
    )
