"""Running many jobs, on this machine or on a Dask cluster, through one interface."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import chain, islice
from typing import TypeVar

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.parallel import usable_cores
from bayesdrill.coding.sandbox.jobs import Job, Report, SandboxError
from bayesdrill.coding.sandbox.machine import run_job

Label = TypeVar("Label")

_UNDER_WAY_ON_A_CLUSTER = 256
_UNDER_WAY_FOR_A_THREAD = 4  # preparing many jobs at once would keep the threads waiting for the interpreter
_CONNECTING_SECONDS = 10
_CLUSTER_PATIENCE_SECONDS = 30


class Pool:
    """An executor that runs jobs. After a long silence, `has_workers` tells a slow cluster from an empty one."""

    def __init__(
        self,
        executor: Executor,
        *,
        most_under_way: int = _UNDER_WAY_ON_A_CLUSTER,
        has_workers: Callable[[], bool] = lambda: True,
        patience_seconds: float = _CLUSTER_PATIENCE_SECONDS,
    ) -> None:
        self._executor = executor
        self._most_under_way = most_under_way
        self._has_workers = has_workers
        self._patience_seconds = patience_seconds

    def run(self, jobs: Iterable[tuple[Label, Job]]) -> Iterator[tuple[Label, Report | SandboxError]]:
        """Each job's report as soon as it is there, or the fault of ours that prevented it."""
        under_way: dict[Future[Report], Label] = {}
        remaining = iter(jobs)
        while True:
            for label, job in islice(remaining, self._most_under_way - len(under_way)):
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
    workers = workers or usable_cores()
    executor = ThreadPoolExecutor(workers)
    try:
        yield Pool(executor, most_under_way=_UNDER_WAY_FOR_A_THREAD * workers)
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
