"""What counts the features of days in the pool, which loads no database."""

from collections.abc import Sequence

from tidings.bursts.features import Counted, day_features
from tidings.model.bursts import DayFeatures, DayStory
from tidings.store.codec import unpack_analysis

Day = tuple[int, list[DayStory]]


def count_days(days: list[Day]) -> list[tuple[DayFeatures, DayFeatures]]:
    return [_count(*day) for day in days]


def _count(day: int, stories: Sequence[DayStory]) -> tuple[DayFeatures, DayFeatures]:
    """For members, and for visitors, to whom one public copy of a private story is a report."""
    of_members: list[Counted] = []
    of_visitors: dict[int, Counted] = {}
    for story in stories:
        makers = f"{story.source_name},{story.author or ''}"
        counted = Counted(story.id, story.source, unpack_analysis(story.analysis), makers)
        if story.original_is_private is None:
            of_members.append(counted)
        if not story.private and story.original_is_private is not False:
            of_visitors.setdefault(story.copy_of or story.id, counted)
    features = day_features(day, of_members)
    if of_members == list(of_visitors.values()):
        return features, features
    return features, day_features(day, of_visitors.values())
