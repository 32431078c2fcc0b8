"""joblib's Dask backend spreads the work over worker processes, and survives losing one."""

import os
from pathlib import Path

import joblib
import pandas as pd
import pytest
from distributed import Client, LocalCluster, WorkerPlugin

import fs_port as fs

BOSTON = fs.datasets.boston_housing()
TALL = BOSTON.sample(5000, replace=True, random_state=1)

CALLS = {
    "fs_mars": lambda k: fs.fs_mars(TALL, "medv", seed=1, n_cores=k).model.resample,
    "uvarpro": lambda k: fs.uvarpro(TALL, seed=1, n_cores=k).results,
    "get_beta_entropy": lambda k: fs.get_beta_entropy(
        fs.uvarpro(BOSTON, ntree=40, seed=1), seed=1, n_cores=k
    ),
    "clusterpro": lambda k: pd.concat(fs.clusterpro(BOSTON, seed=1, n_cores=k).x),
}


@pytest.fixture
def client():
    """New for each test: a cluster retires the place of a worker that it has lost."""
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as c,
    ):
        yield c


def killer(marker):
    class KillOneWorker(WorkerPlugin):
        """Ends the first worker that starts its second job, with no time to hand anything over."""

        started = 0

        def transition(self, key, start, finish, **_):
            self.started += finish == "executing"
            if self.started == 2:
                try:
                    Path(marker).touch(exist_ok=False)
                except FileExistsError:
                    return
                os._exit(1)

    return KillOneWorker()


@pytest.mark.parametrize("name", CALLS)
def test_a_cluster_that_loses_a_worker_gives_the_serial_result(client, name, tmp_path):
    serial = CALLS[name](1)
    marker = tmp_path / "killed"
    client.wait_for_workers(2)
    client.register_plugin(killer(str(marker)), name="killer")
    with joblib.parallel_config(backend="dask"):
        spread = CALLS[name](2)
    assert marker.exists()
    pd.testing.assert_frame_equal(spread, serial, check_exact=True)
