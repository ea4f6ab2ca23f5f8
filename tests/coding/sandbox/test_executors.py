import os
import signal

import pytest

from bayesdrill.basics.errors import UserError
from bayesdrill.coding.sandbox.executors import open_pool
from bayesdrill.coding.sandbox.jobs import Limits, SandboxError
from programs_kit import job_of, needs_confinement

distributed = pytest.importorskip("distributed")

CODE = """
import time
def square(n, path):
    time.sleep(0.03)
    return n * n
def peek(n, path):
    return open(path).read()
"""


def cluster_of(workers):
    return distributed.LocalCluster(
        n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, silence_logs=50
    )


@needs_confinement
def test_a_cluster_that_loses_a_worker_gives_the_same_reports(tmp_path):
    (key := tmp_path / "key").write_text("42", "utf-8")
    jobs = [(n, job_of(CODE, "square", "peek", args=(n, str(key)), limits=Limits())) for n in range(24)]
    with open_pool(workers=2) as pool:
        local = dict(pool.run(jobs))
    assert local[5].outcomes[0][0].value == 25
    assert "PermissionError" in local[5].outcomes[1][0].fault.classes

    remote = {}
    with cluster_of(2) as cluster, open_pool(cluster.scheduler_address) as pool:
        for label, report in pool.run(jobs):
            remote[label] = report
            if len(remote) == 8:
                os.kill(cluster.workers[0].pid, signal.SIGKILL)
    assert remote == local


def test_a_cluster_without_workers_is_a_fault_of_ours():
    with cluster_of(0) as cluster, open_pool(cluster.scheduler_address, patience_seconds=0.1) as pool:
        [(_, report)] = pool.run([(0, job_of(CODE, "square"))])
    assert isinstance(report, SandboxError)


def test_a_wrong_address_is_named():
    with pytest.raises(UserError, match="cannot reach a Dask scheduler at nonsense://"), open_pool("nonsense://"):
        pass
