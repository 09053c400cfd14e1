"""The jobs that admins queue besides reading: removing an input, and training a thesaurus."""

import shutil
from collections.abc import Collection
from functools import partial
from itertools import islice

from tidings.labels.thesaurus import concept_finder, default_thesaurus, train_thesaurus
from tidings.model.errors import InputError
from tidings.model.jobs import UNFINISHED, Job
from tidings.query.parser import parse
from tidings.store.generation import LIVE
from tidings.store.housekeeping.stories import delete_input, delete_stories
from tidings.store.inputs import get_input, stories_only_from
from tidings.store.jobs import cancel_job, jobs_in, update_job
from tidings.store.recordings import unused_recordings
from tidings.store.thesaurus import classifications, loaded_concepts, set_thesaurus
from tidings.store.window import load_analyses
from tidings.worker.context import Context
from tidings.worker.jobs import run_next_job
from tidings.worker.recordings import discard

_DELETED_AT_ONCE = 2_000
_PAUSE_SECONDS = 0.12  # for other writers, who with SQLite try ten times a second
_MOST_EXAMPLES = 50_000


def keep_house(context: Context) -> bool:
    return run_next_job(context, "remove", remove) or run_next_job(context, "train", train)


def remove(context: Context, job: Job) -> None:
    """An input with the stories that only it brought, or the recordings of a deleted story."""
    if job.input_id is not None and not _remove_input(context, job, job.input_id):
        return
    _discard_unused(context, job.details.get("recordings", ()))
    with context.database.write() as connection:
        update_job(connection, job.id, state="done")


def _remove_input(context: Context, job: Job, input_id: int) -> bool:
    """False if the job was cancelled."""
    done = last = 0
    with context.database.write() as connection:
        removed = get_input(connection, input_id)
        for other in jobs_in(connection, UNFINISHED):
            if other.input_id == input_id and other.kind != "remove":
                cancel_job(connection, other.id)
    while True:
        with context.database.write() as connection:
            own = partial(stories_only_from, connection, input_id, _DELETED_AT_ONCE)
            story_ids = own(last) or own(0)  # another input may have been removed meanwhile
            done += len(story_ids)
            if not update_job(connection, job.id, done=done):
                return False
            if not story_ids:
                if removed.kind == "upload":
                    shutil.rmtree(context.settings.uploads / removed.location, ignore_errors=True)
                delete_input(connection, input_id)
                return True
            recordings = delete_stories(connection, story_ids, for_good=False)
        last = story_ids[-1]  # the shared stories before it are passed over until the end
        _discard_unused(context, recordings)
        context.stopping.wait(_PAUSE_SECONDS)


def _discard_unused(context: Context, recordings: Collection[str]) -> None:
    if not recordings:
        return  # spares a search through all stories
    with context.database.read() as connection:
        for name in unused_recordings(connection, recordings):
            discard(name, context.settings.media)


def train(context: Context, job: Job) -> None:
    """Profiles from the concepts' descriptions and, if a field is named, from stories."""
    field = job.details.get("field")
    with context.database.read() as connection:
        concepts = loaded_concepts(connection) or default_thesaurus().concepts
        paths = concept_finder(concepts)
        query = parse(job.details.get("query", ""))
        known = (
            (story_id, [paths[v.casefold()] for v in values if v.casefold() in paths])
            for story_id, values in (classifications(connection, field, query) if field else ())
        )
        filed = dict(islice((pair for pair in known if pair[1]), _MOST_EXAMPLES))
        analyses = load_analyses(connection, LIVE, filed)
    if field and not filed:
        raise InputError(f"No story has the label of a topic in its “{field}”.")
    thesaurus = train_thesaurus(concepts, [(analyses[each], filed[each]) for each in filed])
    message = f"{len(concepts):,} topics, trained on {len(filed):,} stories."
    with context.database.write() as connection:
        if update_job(connection, job.id, state="done", message=message):
            set_thesaurus(connection, thesaurus.to_bytes())
