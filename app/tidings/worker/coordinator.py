"""What the one worker that owns clustering does."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

from tidings.store.locks import Lock, try_lock
from tidings.text.language import load_language_model
from tidings.worker.analysing import PLAIN_STORY, start_analysis
from tidings.worker.context import Context
from tidings.worker.disclosure import Disclosure
from tidings.worker.executor import Pool, open_pool
from tidings.worker.jobs import report_placing, run_next_job
from tidings.worker.judging import load_judge
from tidings.worker.rebuild import rebuild
from tidings.worker.tasks import ready_to_label


class Coordinator:
    def __init__(self, context: Context, pool: Pool, lock: Lock) -> None:
        self._context, self._pool, self._lock = context, pool, lock
        self._disclosure = Disclosure(context.settings, pool)

    def warm_up(self) -> None:
        """Start the pool and load its models, so that the first stories need not wait for that."""
        for _ in range(self._pool.ahead.size):
            start_analysis(self._pool, [PLAIN_STORY])
        for _ in range(self._pool.size):
            self._pool.submit(ready_to_label)

    def warm_up_fully(self) -> None:
        """Load the models that take seconds, and that a few stories seldom need."""
        for _ in range(self._pool.ahead.size):
            self._pool.ahead.submit(load_language_model)
        self._pool.aside.submit(load_judge, self._context.settings.cache)

    def step(self) -> bool:
        """A rebuild or one batch. False means that there was nothing to do."""
        self._lock.confirm()
        worked = run_next_job(self._context, "rebuild", partial(rebuild, self._pool))
        if worked:
            self._disclosure = Disclosure(self._context.settings, self._pool)
        else:
            worked = self._disclosure.step(self._context.database)
        report_placing(self._context)
        return worked


@contextmanager
def try_coordinating(context: Context) -> Iterator[Coordinator | None]:
    """None while another process owns clustering."""
    with try_lock(context.database, "clustering") as lock:
        if lock is None:
            yield None
            return
        with closing(open_pool(context.settings)) as pool:
            yield Coordinator(context, pool, lock)
