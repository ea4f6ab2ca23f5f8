"""Running many jobs, on this machine or on a Dask cluster, through one interface."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import TypeVar

from bayesdrill.basics.errors import UserError
from bayesdrill.coding.sandbox.jobs import Job, Report, SandboxError
from bayesdrill.coding.sandbox.running import run_job

Label = TypeVar("Label")

_JOBS_UNDER_WAY = 256
_CLUSTER_PATIENCE_SECONDS = 30


class Pool:
    """An executor that runs jobs. `is_alive` tells a slow cluster from one that has no worker left."""

    def __init__(self, executor: Executor, is_alive: Callable[[], bool] = lambda: True) -> None:
        self._executor = executor
        self._is_alive = is_alive

    def run(self, jobs: Iterable[tuple[Label, Job]]) -> Iterator[tuple[Label, Report | SandboxError]]:
        """Each job's report as soon as it is there, or the fault of ours that prevented it."""
        under_way: dict[Future[Report], Label] = {}
        alive = True
        remaining = iter(jobs)
        while True:
            for label, job in remaining:
                if not alive:
                    yield label, SandboxError("the cluster has no workers")
                    continue
                under_way[self._executor.submit(run_job, job)] = label
                if len(under_way) >= _JOBS_UNDER_WAY:
                    break
            if not under_way:
                return
            finished, _ = wait(under_way, _CLUSTER_PATIENCE_SECONDS, FIRST_COMPLETED)
            for future in finished:
                yield under_way.pop(future), _result(future)
            if not finished and not (alive := self._is_alive()):
                yield from ((label, SandboxError("the cluster has no workers")) for label in under_way.values())
                under_way.clear()


def _result(future: Future[Report]) -> Report | SandboxError:
    try:
        return future.result()
    except SandboxError as error:
        return error
    except Exception as error:  # such as a cluster that gave up on the job
        return SandboxError(f"{type(error).__name__}: {error}")


@contextmanager
def open_pool(scheduler: str | None = None, workers: int | None = None) -> Iterator[Pool]:
    """Threads are enough here, since each only waits for a program's process."""
    if scheduler is not None:
        with _cluster(scheduler) as pool:
            yield pool
        return
    executor = ThreadPoolExecutor(workers or os.cpu_count())
    try:
        yield Pool(executor)
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def _cluster(address: str) -> Iterator[Pool]:
    try:
        from distributed import Client
    except ImportError as error:
        raise UserError("--scheduler needs Dask: install bayesdrill with its extra, bayesdrill[cluster]") from error
    try:
        client = Client(address, timeout=_CLUSTER_PATIENCE_SECONDS / 3, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise UserError(f"cannot reach a Dask scheduler at {address}: {error}") from error

    def has_workers() -> bool:
        return client.status == "running" and bool(client.nthreads())  # type: ignore[no-untyped-call]

    with client:
        yield Pool(client.get_executor(pure=False), has_workers)  # type: ignore[no-untyped-call]
