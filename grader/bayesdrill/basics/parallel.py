"""Spreading work over the machine's cores, in order and in bounded memory."""

import gc
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from itertools import islice
from typing import Any, Protocol, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_MOST_WORKERS = 8  # each holds some 80 MB
_ALLOCATIONS_BETWEEN_COLLECTIONS = 30_000  # in a worker, where each item leaves cycles behind
_LARGEST_BATCH = 15
_FEWEST_BATCHES_EACH = 25  # so that the workers finish together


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
    workers = min(usable_cores(), total // per_worker)
    remaining = iter(items)
    if workers < 2:
        yield from map(function, remaining)
        return
    if per_worker > 1:
        # The first item runs here, so that workers that are forked start with its imports and templates loaded.
        yield from map(function, islice(remaining, 1))
    size = max(1, min(_LARGEST_BATCH, per_worker, total // (workers * _FEWEST_BATCHES_EACH)))
    pool = ProcessPoolExecutor(workers, initializer=_adopt, initargs=(function,))
    try:
        for results in _in_order(pool, _run_batch, _batches(remaining, size), ahead=3 * workers):
            yield from results
    finally:
        pool.shutdown(cancel_futures=True)


def in_threads(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`map` for a function that releases the GIL, as Typst does, so that threads use every core."""
    workers = usable_cores()
    with ThreadPoolExecutor(workers) as pool:
        yield from _in_order(pool, function, items, ahead=2 * workers)


def _batches(items: Iterator[T], size: int) -> Iterator[list[T]]:
    while batch := list(islice(items, size)):
        yield batch


def _in_order(pool: Executor, function: Callable[[T], R], items: Iterable[T], ahead: int) -> Iterator[R]:
    """Unlike `pool.map`, which takes every item at once, this keeps only so many `ahead` of its reader."""
    running: deque[Future[R]] = deque()
    for item in items:
        running.append(pool.submit(function, item))
        if len(running) > ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


_function: Callable[[Any], Any]  # in a worker process, what `in_parallel` sent it


def _adopt(function: Callable[[Any], Any]) -> None:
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
    return [_function(item) for item in batch]
