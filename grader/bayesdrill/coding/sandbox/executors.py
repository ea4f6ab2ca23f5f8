"""Running many jobs, on this machine or on a Dask cluster, through one interface."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import chain, islice
from typing import TypeVar

from bayesdrill.basics.errors import UserError
from bayesdrill.coding.sandbox.jobs import Job, Report, SandboxError
from bayesdrill.coding.sandbox.machine import run_job

Label = TypeVar("Label")

_JOBS_UNDER_WAY = 256
_CONNECTING_SECONDS = 10
_CLUSTER_PATIENCE_SECONDS = 30


class Pool:
    """An executor that runs jobs. After a long silence, `has_workers` tells a slow cluster from an empty one."""

    def __init__(
        self,
        executor: Executor,
        *,
        has_workers: Callable[[], bool] = lambda: True,
        patience_seconds: float = _CLUSTER_PATIENCE_SECONDS,
    ) -> None:
        self._executor = executor
        self._has_workers = has_workers
        self._patience_seconds = patience_seconds

    def run(self, jobs: Iterable[tuple[Label, Job]]) -> Iterator[tuple[Label, Report | SandboxError]]:
        """Each job's report as soon as it is there, or the fault of ours that prevented it."""
        under_way: dict[Future[Report], Label] = {}
        remaining = iter(jobs)
        while True:
            for label, job in islice(remaining, _JOBS_UNDER_WAY - len(under_way)):
                under_way[self._executor.submit(run_job, job)] = label
            if not under_way:
                return
            finished, _ = wait(under_way, self._patience_seconds, FIRST_COMPLETED)
            if not finished and not self._has_workers():
                break
            for future in finished:
                yield under_way.pop(future), _result(future)
        never_sent = (label for label, _ in remaining)
        for label in chain(under_way.values(), never_sent):
            yield label, SandboxError("the cluster has no workers")


def _result(future: Future[Report]) -> Report | SandboxError:
    try:
        return future.result()
    except SandboxError as error:
        return error
    except Exception as error:  # such as a cluster that gave up on the job
        return SandboxError(f"{type(error).__name__}: {error}")


@contextmanager
def open_pool(
    scheduler: str | None = None, *, workers: int | None = None, patience_seconds: float = _CLUSTER_PATIENCE_SECONDS
) -> Iterator[Pool]:
    """The cluster at `scheduler`, or else threads, which are enough since each only waits for a program's process."""
    if scheduler is not None:
        with _cluster(scheduler, patience_seconds) as pool:
            yield pool
        return
    executor = ThreadPoolExecutor(workers or os.cpu_count())
    try:
        yield Pool(executor)
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def _cluster(address: str, patience_seconds: float) -> Iterator[Pool]:
    try:
        from distributed import Client
    except ImportError as error:
        raise UserError("--scheduler needs Dask: install bayesdrill with its extra, bayesdrill[cluster]") from error
    try:
        client = Client(address, timeout=_CONNECTING_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise UserError(f"cannot reach a Dask scheduler at {address}: {error}") from error

    def has_workers() -> bool:
        return client.status == "running" and bool(client.nthreads())  # type: ignore[no-untyped-call]

    with client:
        executor = client.get_executor(pure=False)  # type: ignore[no-untyped-call]
        yield Pool(executor, has_workers=has_workers, patience_seconds=patience_seconds)
