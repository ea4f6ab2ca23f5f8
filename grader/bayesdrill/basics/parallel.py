"""Spreading work over the machine's cores, in order and in bounded memory."""

import gc
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from itertools import islice
from typing import Any, Protocol, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_MOST_WORKERS = 8  # each holds some 80 MB
_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000  # in a worker, within a batch
_LARGEST_BATCH = 16
_FEWEST_BATCHES_LEFT_EACH = 2


class Progress(Protocol):
    """Passes items through, showing how far along they are."""

    def __call__(self, items: Iterable[T], total: int, description: str, /) -> Iterable[T]: ...


def silently(items: Iterable[T], total: int, description: str, /) -> Iterable[T]:
    return items


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS)


def in_parallel(function: Callable[[T], R], items: Iterable[T], total: int, *, per_worker: int = 40) -> Iterator[R]:
    """`map`, on as many processes as get `per_worker` of the `total` items each. Fewer do not repay a process's start.

    `function` is sent to each worker once, so it may carry what all items share.
    """
    return in_batches(partial(_each, function), items, total, per_worker=per_worker)


def in_batches(
    function: Callable[[list[T]], list[R]], items: Iterable[T], total: int, *, per_worker: int
) -> Iterator[R]:
    """`in_parallel`, for a function that takes several items at a time and gives a result for each."""
    workers = min(usable_cores(), total // per_worker)
    remaining = iter(items)
    largest = min(_LARGEST_BATCH, per_worker)
    if workers < 2:
        for batch in _batches(remaining, total, largest, workers=1):
            yield from function(batch)
        return
    if per_worker > 1:
        # The first item runs here, so that workers that are forked start with its imports and templates loaded.
        yield from function(list(islice(remaining, 1)))
    pool = ProcessPoolExecutor(workers, initializer=_adopt, initargs=(function,))
    try:
        for results in _in_order(pool, _run_batch, _batches(remaining, total, largest, workers), ahead=3 * workers):
            yield from results
    finally:
        pool.shutdown(cancel_futures=True)


def in_threads(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`map` for a function that releases the GIL, as Typst does, so that threads use every core."""
    workers = usable_cores()
    with ThreadPoolExecutor(workers) as pool:
        yield from _in_order(pool, function, items, ahead=2 * workers)


def _each(function: Callable[[T], R], batch: list[T]) -> list[R]:
    return list(map(function, batch))


def _batches(items: Iterator[T], total: int, largest: int, workers: int) -> Iterator[list[T]]:
    """They shrink towards the end, so that the workers finish together."""
    left = total
    while True:
        share = left // (workers * _FEWEST_BATCHES_LEFT_EACH)
        batch = list(islice(items, max(1, min(share, largest))))
        if not batch:
            return
        yield batch
        left -= len(batch)


def _in_order(pool: Executor, function: Callable[[T], R], items: Iterable[T], ahead: int) -> Iterator[R]:
    """Unlike `pool.map`, which takes every item at once, this keeps only so many `ahead` of its reader."""
    running: deque[Future[R]] = deque()
    for item in items:
        running.append(pool.submit(function, item))
        if len(running) > ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


_function: Callable[[list[Any]], list[Any]]  # in a worker process, what `in_batches` sent it


def _adopt(function: Callable[[list[Any]], list[Any]]) -> None:
    """Start a worker process."""
    from multiprocessing import parent_process
    from threading import Thread

    global _function
    _function = function
    gc.freeze()  # a search for cycles would touch, and so copy, every page that a forked worker shares
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)

    def end_with_parent() -> None:
        # A worker that outlived a killed command would wait for ever, and hold the run's lock.
        if parent := parent_process():
            parent.join()
            os._exit(1)

    Thread(target=end_with_parent, daemon=True).start()


def _run_batch(batch: list[Any]) -> list[Any]:
    results = _function(batch)
    gc.collect(1)  # the batch's cycles are all garbage now, and the next one can reuse their memory
    return results
