"""Files whose stories already come in groups: labelling those, or scoring clustering by them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from tidings.inputs.reading import read
from tidings.labels.collection import Collection
from tidings.model.errors import InputError
from tidings.model.labels import Labels, Report
from tidings.model.story import ReadOptions, Reject, Story
from tidings.settings import Settings
from tidings.store.generation import LIVE
from tidings.store.inputs import add_input
from tidings.store.receiving import receive
from tidings.store.schema import open_database
from tidings.store.seats import seats_of_stories, storylines_of
from tidings.worker.analysing import settle_names, start_analysis
from tidings.worker.disclosure import Disclosure
from tidings.worker.executor import Failure, open_pool
from tidings.worker.labelling import start_labelling

Grouped = list[tuple[Story, str | None]]


def read_grouped(path: Path, options: ReadOptions, field: str) -> tuple[Grouped, list[Reject]]:
    items = list(read(path, options))
    rejects = [item for item in items if isinstance(item, Reject)]
    grouped = [(item, _group_of(item, field)) for item in items if isinstance(item, Story)]
    if not grouped:
        raise InputError(f"{path}: {rejects[0].reason if rejects else 'it holds no stories'}")
    if all(group is None for _, group in grouped):
        others = ", ".join(grouped[0][0].metadata) or "none"
        raise InputError(f"No story in {path} has a “{field}”. Its other columns: {others}.")
    return grouped, rejects


def _group_of(story: Story, field: str) -> str | None:
    folded = {column.casefold(): value for column, value in story.metadata.items()}
    own = {"id": story.external_id, "tags": ", ".join(story.tags), "category": story.section}
    name = field.casefold()
    value = folded.get(name, own.get(name, getattr(story, name, None)))
    return None if value in (None, "") else str(value)


def describe_groups(
    settings: Settings, grouped: Grouped, words: int
) -> Iterator[tuple[str, list[Story], Labels]]:
    """Citations number the stories from 1, in the order of the file."""
    with closing(open_pool(settings)) as pool:
        results = start_analysis(pool, [(s.title, s.text) for s, _ in grouped]).results()
        reports: dict[str, list[Report]] = defaultdict(list)
        analyses = []
        for number, ((story, group), result) in enumerate(zip(grouped, results, strict=True), 1):
            if isinstance(result, Failure):
                raise InputError(f"Story {number} could not be analysed: {result.reason}")
            analyses.append(result[0])
            day = (story.published or datetime.now(UTC)).toordinal()
            if group is not None:
                report = Report(number, 1, day, story.source, story.title, story.text, result[0])
                reports[group].append(report)
        settle_names(pool, analyses, lambda _: {}, {}, settings.cache)
        subjects = [(members, None) for members in reports.values()]
        described = start_labelling(pool, subjects, Collection.of(analyses), None, words).results()
    for (group, members), labels in zip(reports.items(), described, strict=True):
        if isinstance(labels, Failure):
            raise InputError(f"The group “{group}” could not be labelled: {labels.reason}")
        yield group, [grouped[report.id - 1][0] for report in members], labels


def find_groups(settings: Settings, stories: Sequence[Story]) -> list[tuple[str, str]]:
    """The dossier and the storyline that an empty installation would give each story."""
    with TemporaryDirectory(prefix="tidings-") as folder:
        scratch = settings.model_copy(update={"home": Path(folder), "database_url": None})
        with closing(open_database(scratch)) as database, closing(open_pool(scratch)) as pool:
            with database.write() as connection:
                ids = receive(connection, add_input(connection, "api", "", ""), stories).story_ids
            disclosure = Disclosure(scratch, pool)
            while disclosure.step(database):
                pass
            with database.read() as connection:
                seats = seats_of_stories(connection, LIVE, ids)
                lines = storylines_of(connection, LIVE, {seat.dossier_id for seat in seats})
    found = {}
    for seat in seats:
        dossier, line = f"dossier {seat.dossier_id}", lines[seat.dossier_id]
        found[seat.story_id] = dossier, f"storyline {line}" if line else dossier
    return [found.get(story_id, (f"story {story_id}",) * 2) for story_id in ids]
