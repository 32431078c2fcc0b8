"""The child process of `RSession`: it embeds R and answers one pickled request at a time."""

import os
import pickle
import sys
from io import BufferedReader
from typing import Any, BinaryIO

from .errors import RError

_INVOKE = """function(code, args, keywords) tryCatch({
  f <- eval(parse(text = code, encoding = "UTF-8"), globalenv())
  list(TRUE, suppressWarnings(suppressMessages(do.call(f, c(args, keywords)))))
}, error = function(e) list(FALSE, conditionMessage(e)))"""


def serve(requests: BufferedReader, answers: BinaryIO) -> None:
    """Start R, then call its functions until the parent closes the pipe."""
    from rpy2 import rinterface

    rinterface.initr(interactive=False)
    # R's newer C++ runtime and libcrypto (varPro 0.0.75 needs it) must load before the system's,
    # which NumPy and pandas would bring in.
    rinterface.evalr('requireNamespace("openssl", quietly = TRUE)')
    from .convert import from_r, to_r

    invoke = rinterface.evalr(_INVOKE)

    def answer(code: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        positional = rinterface.ListSexpVector([to_r(value) for value in args])
        succeeded, value = invoke(to_r(code), positional, to_r(kwargs))
        return from_r(value) if succeeded[0] else RError(value[0])

    while requests.peek(1):
        try:
            reply = answer(*pickle.load(requests))
        except (TypeError, ValueError) as error:
            reply = error
        pickle.dump(reply, answers)
        answers.flush()


def _take_over_pipes() -> tuple[BufferedReader, BinaryIO]:
    """Keep the standard streams for the parent, out of reach of whatever R reads and prints."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, sys.stdin.fileno())
    os.dup2(nowhere, sys.stdout.fileno())
    return pipes


if __name__ == "__main__":
    serve(*_take_over_pipes())
