"""What only a new process can show: start-up, and peak memory as the data grows."""

import json
import os
import subprocess
import sys
import tempfile
import time

from .report import duration, heading, row

FIRST_CALLS = {
    "`fs_unsupervised` on Glass": "fs.fs_unsupervised(fs.datasets.glass().drop(columns='Type'))",
    "`fs_mars` on Boston": "fs.fs_mars(fs.datasets.boston_housing(), 'medv', seed=1)",
    "`fs_mars` on Glass, six classes": "fs.fs_mars(fs.datasets.glass(), 'Type', seed=1)",
    "`uvarpro` on Boston": "fs.uvarpro(fs.datasets.boston_housing(), seed=1)",
}

_MEASURED = """
import json, pathlib, time
import fs_port as fs
from parity_tests.benchmark.inputs import correlated, friedman
def run(data):
    start = time.perf_counter()
    {call}
    return time.perf_counter() - start
data, times = {make}({n}, {p}, {draw}), []
while len(times) < 2 and sum(times) < 60:  # the first run also loads or compiles the kernels
    times.append(run(data))
# Unlike getrusage, this does not start from the peak of the parent process.
peak = pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
print(json.dumps([min(times), int(peak)]))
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
    # An installed package has its bytecode.
    variables = os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | variables
    done = subprocess.run(
        [sys.executable, "-c", code], env=variables, capture_output=True, check=True
    )
    return time.perf_counter() - start, done.stdout


def _until_done(code, **variables):
    """The seconds until a new process has run ``code``, without Python's clearing up after it."""
    return _run(f"{code}; import os; os._exit(0)", **variables)[0]


def _first_and_later(code):
    with tempfile.TemporaryDirectory() as cache:
        first, *later = (_until_done(code, NUMBA_CACHE_DIR=cache) for _ in range(3))
    return first, min(later)


def startup(_options, _agreement):
    heading("Start-up", "A new process that runs", "First time ever", "Later")
    for module in ("pandas", "fs_port"):
        row(
            f"`import {module}`",
            "",
            duration(min(_until_done(f"import {module}") for _ in range(6))),
        )
    for name, call in FIRST_CALLS.items():
        trials = [_first_and_later(f"import fs_port as fs; {call}") for _ in range(3)]
        row(name, *(duration(min(times)) for times in zip(*trials, strict=True)))


def growth(options, _agreement):
    heading("Growth", "Call", "Size", "Time", "Peak memory of the process")
    for name, (make, call, shapes) in GROWING.items():
        for n, p in shapes:
            code = _MEASURED.format(call=call, make=make, n=n, p=p, draw=options.draw)
            seconds, kilobytes = json.loads(_run(code)[1])
            row(f"`{name}`", f"{n:,} x {p:,}", duration(seconds), f"{kilobytes / 1024:,.0f} MB")
