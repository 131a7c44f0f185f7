"""Run a labelling function over shards, in order: here, on every core, or on a Dask cluster."""

from __future__ import annotations

import gc
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar

from afford.ingest.version import LABELLER
from afford.store.errors import AffordError

if TYPE_CHECKING:
    from afford.ingest.labeller import Labeller

T = TypeVar("T")
R = TypeVar("R")
_RESTARTS = 3


@dataclass(frozen=True)
class Runner:
    workers: int | None = None  # None for every core
    scheduler: str | None = None
    device: str = "cpu"

    def __post_init__(self) -> None:
        if self.workers is not None and self.workers < 1:
            raise AffordError(f"There must be at least one worker, not {self.workers}.")

    def map(self, function: Callable[[T, Labeller], R], shards: Iterable[T]) -> Iterator[R]:
        if self.scheduler:
            return self._on_cluster(function, shards)
        from loky import cpu_count

        shards = iter(shards)
        # Starting a process costs as much as labelling a shard.
        first = list(islice(shards, 3))
        workers = self.workers or (cpu_count() if self.device == "cpu" else 1)
        if workers == 1 or len(first) < 3:
            return (_call(function, shard, self.device, LABELLER) for shard in chain(first, shards))
        return self._on_processes(function, chain(first, shards), workers)

    def _on_processes(self, function: Callable[[T, Labeller], R], shards: Iterator[T], workers: int) -> Iterator[R]:
        from loky import BrokenProcessPool, ProcessPoolExecutor

        unfinished: deque[T] = deque()
        for _ in range(_RESTARTS + 1):
            pool = ProcessPoolExecutor(workers, initializer=_prepare_worker, env={"OPENBLAS_NUM_THREADS": "1"})
            try:
                yield from self._in_order(pool.submit, function, shards, unfinished, lambda: 3 * workers)
                return
            except BrokenProcessPool:
                continue
            finally:
                pool.shutdown(kill_workers=True)
        raise AffordError("Labelling processes keep being killed, perhaps for lack of memory. Try fewer --workers.")

    def _on_cluster(self, function: Callable[[T, Labeller], R], shards: Iterable[T]) -> Iterator[R]:
        try:
            from distributed import Client, KilledWorker
        except ImportError:
            raise AffordError('--scheduler needs Dask. In a clone of afford, run: pip install ".[cluster]"') from None
        from concurrent.futures import CancelledError

        try:
            with Client(self.scheduler, timeout=10, set_as_default=False) as client:  # type: ignore[no-untyped-call]
                submit = client.get_executor(pure=False).submit
                yield from self._in_order(
                    submit, function, iter(shards), deque(), lambda: 3 * max(2, sum(client.nthreads().values()))
                )
        except (OSError, KilledWorker, CancelledError) as error:
            raise AffordError(f"The Dask scheduler at {self.scheduler} failed: {error}") from error

    def _in_order(
        self,
        submit: Callable[..., Any],
        function: Callable[[T, Labeller], R],
        shards: Iterator[T],
        unfinished: deque[T],
        ahead: Callable[[], int],
    ) -> Iterator[R]:
        """Keep a bounded number of shards in flight. `unfinished` outlives a pool that breaks."""
        futures: deque[Any] = deque()
        while True:
            for _ in range(ahead() - len(futures)):
                if len(futures) == len(unfinished):
                    unfinished.extend(islice(shards, 1))
                if len(futures) < len(unfinished):
                    futures.append(submit(_call, function, unfinished[len(futures)], self.device, LABELLER))
            if not futures:
                return
            result = futures.popleft().result()
            unfinished.popleft()
            yield result


def _prepare_worker() -> None:
    parent = os.getppid()

    def leave_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=leave_with_parent, daemon=True).start()


def _call(function: Callable[[T, Labeller], R], shard: T, device: str, expected: str) -> R:
    from afford.ingest.labeller import shared_labeller

    if expected != LABELLER:
        raise AffordError(f"A worker has labeller {LABELLER}, not {expected}. Install the same afford everywhere.")
    # A shard makes a million small objects and no cycles, so the collector would only slow it down.
    collecting = gc.isenabled()
    gc.disable()
    try:
        return function(shard, shared_labeller(device))
    finally:
        if collecting:
            gc.enable()
