"""A connection to R, which rpy2 embeds in a child process.

A process holds one C++ runtime. Once NumPy has loaded the system's, conda-forge's R, which needs a
newer one, can no longer be loaded, and callers have nearly always imported NumPy. A child starts R
first. It also gets a locale of its own, and a crash inside an R package cannot end the caller.
"""

import atexit
import contextlib
import functools
import importlib.util
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

from .errors import RError, RUnavailable

_ENVIRONMENT = {
    "RPY2_CFFI_MODE": "ABI",  # rpy2's wheels are compiled against another R than the user's
    "LC_ALL": "C.UTF-8",
    "R_ICU_LOCALE": "en_US",  # English text order, even where no English locale is installed
    "LANGUAGE": "en",
}
_CALL_BY_NAME = """function(...) {
  parts <- strsplit(..1, "::", fixed = TRUE)[[1]]
  found <- if (length(parts) == 2) getExportedValue(parts[1], parts[2]) else get(..1, globalenv())
  do.call(found, list(...)[-1], envir = globalenv())
}"""
_FIND_VERSION = """function(package) {
  if (nzchar(system.file(package = package))) as.character(utils::packageVersion(package))
}"""


class RSession:
    """One R process. Values travel as data, by the rules of `fs_port.parity.convert`."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._courier = ThreadPoolExecutor(1)
        self._process: subprocess.Popen[bytes] | None = None
        self._start()
        atexit.register(self.close)

    def function(self, code: str) -> Callable[..., Any]:
        """Turn the source text of an R function into a Python callable."""
        return lambda *args, **kwargs: self._ask((code, args, kwargs))

    def call(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        """Call an R function by its name, such as ``"sort"`` or ``"stats::quantile"``."""
        return self.function(_CALL_BY_NAME)(name, *args, **kwargs)

    def source(self, path: str | Path) -> None:
        """Run an R file in the global environment."""
        self.function('function(path) { source(path, encoding = "UTF-8"); NULL }')(str(path))

    def version(self, package: str) -> str | None:
        """Return the version of an installed R package, or None if it is missing."""
        found = self.function(_FIND_VERSION)(package)
        return None if found is None else str(found[0])

    def close(self) -> None:
        """End R. The next call starts a new one."""
        if self._process is not None:
            process, self._process = self._process, None
            process.kill()
            with contextlib.suppress(BrokenPipeError), process:
                self._log.close()

    def _start(self) -> None:
        _require_rpy2_and_r()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the process)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "fs_port.parity.embedded"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            start_new_session=True,  # or a Ctrl-C meant for other work would end an idle R
            env=os.environ | _ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
        try:
            order = self.call("sort", ["B", "b", "a"])
        except RError as error:
            raise RUnavailable(
                "rpy2 could not start R. Set R_HOME to what `R RHOME` prints, for an R built as a "
                f"shared library (CRAN's and conda-forge's are). {error}"
            ) from None
        if order != ["a", "b", "B"]:
            self.close()
            raise RUnavailable("This R cannot sort text in English order: install one with ICU.")

    def _ask(self, request: tuple[str, Any, Any]) -> Any:
        message = pickle.dumps(request)
        with self._lock:
            if self._process is None:
                self._start()
            try:
                exchange = self._courier.submit(_exchange, self._process, message)
                # In short waits: once Polars is loaded, Ctrl-C does not break a blocking read.
                while not wait([exchange], timeout=0.2).done:
                    pass
                answer = exchange.result()
            except (EOFError, BrokenPipeError):
                self._log.seek(0)
                last_words = self._log.read().decode(errors="replace")[-1000:].strip()
                self.close()
                raise RError(f"R ended unexpectedly.\n{last_words}") from None
            except BaseException:  # after Ctrl-C, R's late answer would go to the next question
                self.close()
                raise
        if isinstance(answer, Exception):
            raise answer
        return answer


def _exchange(process: Any, message: bytes) -> Any:
    process.stdin.write(message)
    process.stdin.flush()
    return pickle.load(process.stdout)


@functools.cache
def r_session() -> RSession:
    """Return this process's R, starting it on first use.

    R is the one that ``R_HOME`` names, or else the ``R`` on the ``PATH``.
    """
    return RSession()


def _require_rpy2_and_r() -> None:
    if importlib.util.find_spec("rpy2") is None:
        raise RUnavailable(
            "Comparing with a live R needs rpy2, which comes with fs_port's 'r' extra. In the "
            'folder that you installed fs_port from, run: pip install ".[r]"\n'
            "Without it, record the call in R and use fs_port.parity.replay."
        )
    if not os.environ.get("R_HOME") and shutil.which("R") is None:
        raise RUnavailable(
            "R was not found. Install it from https://www.r-project.org and put it on the PATH, "
            "or set R_HOME to the folder that `R RHOME` prints."
        )
