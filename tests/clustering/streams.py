"""Stories as clustering is given them."""

from collections import defaultdict

from tests import news
from tidings.model.placement import Member
from tidings.text.analysis import analyse
from training.replay import Replay

DAY = 738_000


def members(*stories, first_id=1):
    """From (day, source, title, text); a higher id is published later in its day."""
    analyses = analyse([(title, text) for _, _, title, text in stories])
    return [
        Member(story, DAY + day, day * 86_400.0 + story, source, analysis)
        for story, ((day, source, _, _), (analysis, _)) in enumerate(
            zip(stories, analyses, strict=True), first_id
        )
    ]


def week():
    """The invented week in order of publication, by external id."""
    stories = sorted(news.STORIES, key=lambda story: story.published)
    sources = sorted({story.source for story in stories})
    rows = [(s.published.day, sources.index(s.source), s.title, s.text) for s in stories]
    return dict(zip((story.external_id for story in stories), members(*rows), strict=True))


def replayed(*batches):
    replay = Replay()
    for batch in batches:
        replay.link(replay.add(list(batch)))
    return replay


def grouping(replay):
    """The dossiers, as sorted lists of story ids."""
    dossiers = defaultdict(list)
    for story, placement in sorted(replay.placements.items()):
        dossiers[placement.dossier].append(story)
    return sorted(dossiers.values())
