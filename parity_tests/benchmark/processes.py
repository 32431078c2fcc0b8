"""What only a new process can show: start-up, and peak memory as the data grows."""

import json
import os
import subprocess
import sys
import tempfile
import time

from .report import duration, heading, row

FIRST_CALLS = {
    "fs_unsupervised": "fs.fs_unsupervised(fs.datasets.boston_housing().drop(columns='chas'))",
    "fs_mars": "fs.fs_mars(fs.datasets.boston_housing(), 'medv', seed=1)",
    "uvarpro": "fs.uvarpro(fs.datasets.boston_housing(), seed=1)",
}

_MEASURED = """
import json, resource, time
import fs_port as fs
from parity_tests.benchmark.inputs import correlated, friedman
def run(data):
    start = time.perf_counter()
    {call}
    return time.perf_counter() - start
run({make}(200, 10, {draw}))
seconds = run({make}({n}, {p}, {draw}))
print(json.dumps([seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss]))
"""
GROWING = {
    "fs_unsupervised": (
        "correlated",
        "fs.fs_unsupervised(data)",
        [(100_000, 20), (1_000_000, 20), (100_000, 200)],
    ),
    "fs_mars": (
        "friedman",
        "fs.fs_mars(data, 'y', sample_size=len(data), seed=1)",
        [(1000, 20), (10_000, 20), (1000, 200), (100_000, 50), (300, 3000)],
    ),
    "uvarpro": (
        "correlated",
        "fs.importance(fs.uvarpro(data, seed=1))",
        [(2000, 20), (20_000, 20), (2000, 200), (1_000_000, 20), (200, 5000)],
    ),
}


def _run(code, **variables):
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | variables, capture_output=True, check=True
    )
    return time.perf_counter() - start, done.stdout


def _best_of_five(code, **variables):
    return duration(min(_run(code, **variables)[0] for _ in range(5)))


def startup(_options, _agreement):
    heading("Start-up", "A new process that runs", "First time ever", "Later")
    for module in ("pandas", "fs_port"):
        row(f"`import {module}`", "", _best_of_five(f"import {module}"))
    for name, call in FIRST_CALLS.items():
        code = f"import fs_port as fs; {call}"
        with tempfile.TemporaryDirectory() as cache:
            cold = duration(_run(code, NUMBA_CACHE_DIR=cache)[0])
            row(f"`{name}` on Boston", cold, _best_of_five(code, NUMBA_CACHE_DIR=cache))


def growth(options, _agreement):
    heading("Growth", "Call", "Size", "Time", "Peak memory of the process")
    for name, (make, call, shapes) in GROWING.items():
        for n, p in shapes:
            code = _MEASURED.format(call=call, make=make, n=n, p=p, draw=options.draw)
            seconds, kilobytes = json.loads(_run(code)[1])
            row(f"`{name}`", f"{n:,} x {p:,}", duration(seconds), f"{kilobytes / 1024:,.0f} MB")
