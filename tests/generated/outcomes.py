"""What came of a call, judged as its caller would judge it."""

import contextlib
import dis
import io
import re
import traceback
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from fs_port import FsPortWarning
from fs_port.rbase.random import drawing

RESULT, CLEAR = "result", "clear error"
UNCLEAR, SIDE_EFFECT, CRASH, HANG = "unclear error", "side effect", "crash", "hang"

_RESULT_PACKAGES = tuple(
    f"fs_port.{p}" for p in ("featr", "models", "varpro", "stability", "parity")
)
_NAMES_SOMETHING = re.compile(
    r"""['"]|\b([Cc]olumns?|[Tt]arget|limit|values (in|of)|most are in)\b|\.json"""
)
# As in R, these come after the folds are drawn, so that a loop that skips them stays in step.
_AFTER_DRAWING_FOLDS = re.compile(r"of 'y' has \d+ rows|'x' is constant|'x' has one col")


class Stop(Exception):
    """A call gave no result, so its scenario cannot go on."""


class Log:
    """The calls of one scenario, each as (outcome, function, detail)."""

    def __init__(self):
        self.entries = []

    def call(self, function, /, *args, **kwargs):
        """The result of a call that the rest of the scenario needs."""
        name, arguments = function.__qualname__, [*args, *kwargs.values()]
        data, stream = _contents(arguments), _shared_stream()
        try:
            with _quietly() as caught:
                result = function(*args, **kwargs)
                _look_at(result)
        except Exception as error:
            result, outcome, detail = None, _judge(error, function), _describe(error)
            may_draw = name == "cv_glmnet" and _AFTER_DRAWING_FOLDS.search(str(error))
            if _shared_stream() != stream and not may_draw:
                outcome, detail = SIDE_EFFECT, f"drew random numbers before {detail}"
        else:
            outcome, detail = RESULT, ""
        for stray in (w for w in caught if not _is_expected(w, function)):
            outcome, detail = UNCLEAR, f"{stray.filename}:{stray.lineno} {stray.message!r}"
        if _contents(arguments) != data:
            outcome, detail = SIDE_EFFECT, "changed the caller's data"
        self.entries.append((outcome, name, detail))
        if outcome != RESULT:
            raise Stop
        return result

    def attempt(self, function, /, *args, **kwargs):
        """Make a call that nothing depends on."""
        with contextlib.suppress(Stop):
            self.call(function, *args, **kwargs)


@contextlib.contextmanager
def _quietly():
    with (
        warnings.catch_warnings(record=True, action="always") as caught,
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()),
    ):
        yield caught


def _look_at(result):
    """Print a result and read its fields, many of which are worked out only then."""
    if type(result).__module__.startswith(_RESULT_PACKAGES):
        repr(result)
        getattr(result, "_repr_html_", str)()
        fields = {name: getattr(result, name) for name in dir(result) if name[0] != "_"}
        for name in ("model", "finalModel", "rf"):
            _look_at(fields.get(name))


def _shared_stream():
    with drawing(None) as stream:
        return stream.state.tobytes()


def _contents(arguments):
    columns = [c for a in arguments if type(a) is pd.DataFrame for _, c in a.items()]
    columns += [a for a in arguments if type(a) in (pd.Series, np.ndarray)]
    return [(c.dtype, isinstance(c.dtype, np.dtype) and np.asarray(c).tobytes()) for c in columns]


def _judge(error, function):
    """Clear is a ValueError or TypeError that we raised on purpose, naming what was wrong."""
    if isinstance(error, OSError) and error.filename:
        return CLEAR
    if type(error) not in (ValueError, TypeError):
        return UNCLEAR
    last = error.__traceback__
    while last.tb_next:
        last = last.tb_next
    module, code = last.tb_frame.f_globals["__name__"], last.tb_frame.f_code.co_code
    if "unexpected keyword argument '" in str(error) and isinstance(error, TypeError):
        return CLEAR
    if dis.opname[code[last.tb_lasti]] != "RAISE_VARARGS":
        return UNCLEAR
    if module.startswith("fs_port.") and _NAMES_SOMETHING.search(str(error)):
        return CLEAR
    # scikit-learn's checks demand its own wording of an estimator's refusals.
    by_convention = _is_estimators(function) and module.startswith(("sklearn.", "fs_port."))
    return CLEAR if by_convention else UNCLEAR


def _is_estimators(function):
    return type(getattr(function, "__self__", None)).__module__.startswith("fs_port.estimators")


def _is_expected(warning, function):
    by_scikit_learn = _is_estimators(function) and issubclass(warning.category, UserWarning)
    return warning.category is FsPortWarning or by_scikit_learn


def _describe(error):
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if "fs_port" in Path(frame.filename).parts] or frames
    return f"{Path(ours[-1].filename).name}:{ours[-1].lineno} {error!r:.250}"
