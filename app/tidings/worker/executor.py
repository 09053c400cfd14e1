"""Computing elsewhere: in local processes, or on a Dask cluster."""

import math
import multiprocessing
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar
from weakref import WeakSet

from tidings.model.errors import MissingError, StoreError, TidingsError
from tidings.runtime import follow_parent
from tidings.settings import Settings

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_PROCESSES = 8  # one coordinator keeps no more than this busy
_CORES_PER_ANALYSER = 3  # analysis is a fifth of the work
# Every batch waits for the coordinator, so it goes first, and work for later batches last.
_NICENESS, _AHEAD_NICENESS = 3, 6


@dataclass(frozen=True)
class Failure:
    """Takes the place of the result of an item that raised an error or killed its process."""

    reason: str


class Pool:
    """An executor that is started when first needed, and again after a process has died."""

    def __init__(
        self,
        start: Callable[[], Executor],
        size: int = 1,
        ahead: "Pool | None" = None,
        aside: "Pool | None" = None,
    ) -> None:
        self.size = size
        # For analysis, whose models and remembered words each of its processes needs for itself.
        self.ahead: Pool = ahead or self
        # For spaCy, which is slow to load, and whose short tasks the coordinator waits for.
        self.aside: Pool = aside or self
        self._start = start
        self._executor: Executor | None = None
        self._futures: WeakSet[Future[Any]] = WeakSet()

    def submit(self, function: Callable[..., Result], *args: Any) -> Future[Result]:
        try:
            future = self._started().submit(function, *args)
        except BrokenExecutor:
            self._stop()
            future = self._started().submit(function, *args)
        self._futures.add(future)
        return future

    def _started(self) -> Executor:
        self._executor = self._executor or self._start()
        return self._executor

    def map(
        self,
        function: Callable[..., Sequence[Result]],
        chunks: Iterable[list[Item]],
        *shared: Any,
        harmless: Sequence[Item] = (),
    ) -> "Work[Item, Result]":
        """Begin `function(chunk, *shared)` for each chunk. It gives one result per item.

        If the `harmless` items fail too, the installation is to blame rather than an item.
        """
        return Work(lambda chunk: self.submit(function, chunk, *shared), chunks, list(harmless))

    def close(self) -> None:
        for pool in (self, self.ahead, self.aside):
            pool._stop()

    def _stop(self) -> None:
        if self._executor is not None:
            for future in list(self._futures):
                future.cancel()
            self._executor.shutdown(wait=True)
            self._executor = None


class Work(Generic[Item, Result]):
    def __init__(
        self,
        submit: Callable[[list[Item]], Future[Sequence[Result]]],
        chunks: Iterable[list[Item]],
        harmless: list[Item],
    ) -> None:
        self._submit, self._harmless = submit, harmless
        self._running = [(chunk, submit(chunk)) for chunk in chunks]

    def results(self) -> list[Result | Failure]:
        results: list[Result | Failure] = []
        errors = [future.exception() for _, future in self._running]
        for (chunk, future), error in zip(self._running, errors, strict=True):
            # A dying process takes innocent chunks with it, so each gets another try, alone.
            results += self._isolate(chunk) if error else future.result()
        return results

    def _isolate(self, chunk: list[Item]) -> Sequence[Result | Failure]:
        future = self._submit(chunk)
        error = future.exception()
        if error is None:
            return future.result()
        if isinstance(error, TidingsError):
            raise error
        if len(chunk) == 1:
            self._check_healthy()
            return [Failure(f"{type(error).__name__}: {error}")]
        half = len(chunk) // 2
        return [*self._isolate(chunk[:half]), *self._isolate(chunk[half:])]

    def _check_healthy(self) -> None:
        if error := self._submit(self._harmless).exception():
            raise StoreError(f"The worker cannot run; check its installation: {error!r}") from error


def open_pool(settings: Settings, processes: int | None = None) -> Pool:
    if settings.dask_scheduler:
        return Pool(partial(_dask, settings.dask_scheduler))
    count = processes or settings.processes or min(os.cpu_count() or 1, _MOST_PROCESSES)
    context = multiprocessing.get_context("spawn")  # forking a process with threads is unsafe

    def start(size: int, niceness: int = 0) -> Callable[[], Executor]:
        return partial(ProcessPoolExecutor, size, context, follow_parent, (niceness,))

    analysing = math.ceil(count / _CORES_PER_ANALYSER)
    ahead = Pool(start(analysing, _AHEAD_NICENESS), analysing)
    return Pool(start(count, _NICENESS), count, ahead, aside=Pool(start(1)))


def _dask(address: str) -> Executor:
    try:
        from distributed import Client
    except ImportError as error:
        raise MissingError(
            "TIDINGS_DASK_SCHEDULER needs the `dask` extra: pip install '.[dask]' in the checkout."
        ) from error
    try:
        executor: Executor = Client(address, set_as_default=False).get_executor(pure=False)  # type: ignore[no-untyped-call]
    except OSError as error:
        raise StoreError(f"The Dask scheduler at {address} does not answer.") from error
    return executor


def chunked(items: Sequence[Item], weight: Callable[[Item], int], most: int) -> list[list[Item]]:
    """Consecutive items, cut where their weights add up to `most`."""
    chunks: list[list[Item]] = []
    load = most
    for item in items:
        if load >= most:
            chunks.append([])
            load = 0
        chunks[-1].append(item)
        load += weight(item)
    return chunks
