"""Timing a call in Python or in R, by the same rule."""

import os
import time
from functools import cache
from pathlib import Path
from unittest import mock

from fs_port.parity.session import RSession

DRIVERS = Path(__file__).parents[2] / "r_reference" / "drivers"

# A call is repeated until it has used this long, and its fastest run counts.
PATIENCE = 1.0

_TIMED_IN_R = """function(data, patience) {{
  d <- data; {prepare}
  best <- Inf; spent <- 0
  while (spent < patience) {{
    set.seed(1); start <- Sys.time()
    o <- {call}
    took <- as.double(Sys.time() - start, units = "secs")
    best <- min(best, took); spent <- spent + took
  }}
  list(seconds = best, answer = as.double({answer}))
}}"""


def time_python(call, patience=PATIENCE):
    """The fastest run's seconds, and the result. The first run compiles and is left out."""
    result = call()
    times = []
    while sum(times) < patience:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times), result


def time_r(r, data, call, answer="0", prepare=""):
    """The same for R code on the frame ``d``. ``answer`` turns its result ``o`` into numbers."""
    code = _TIMED_IN_R.format(prepare=prepare, call=call, answer=answer)
    timed = r.function(code)(data, PATIENCE)
    return float(timed["seconds"][0]), timed["answer"]


@cache
def start_r(library=None):
    """An R with its packages loaded, looking in ``library`` first. Drivers stand in for featR."""
    libraries = os.pathsep.join(filter(None, [library, os.environ.get("R_LIBS")]))
    with mock.patch.dict(os.environ, R_LIBS=libraries):
        r = RSession()
    for package in ("caret", "earth", "glmnet", "randomForestSRC", "featR", "varPro"):
        if r.version(package):
            r.function("function(p) { library(p, character.only = TRUE); NULL }")(package)
    if not r.version("featR"):
        r.source(DRIVERS / "selectors.R")
    return r
