"""The public comparisons: with a live R, and with a recorded case."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..rbase.arguments import count
from ..varpro.versions import release_named
from .accidents import accidents_met
from .calls import Call, describe_call
from .cases import read_case
from .comparison import Field, Fields, Moves, compare_fields, with_moves, worth_nudging
from .oracles import Oracle, StandIn
from .port_side import run_port
from .r_side import find_oracle, r_fields
from .report import Report

NUDGES = 20


def compare_with_r(
    function: Callable[..., Any],
    /,
    *args: Any,
    set_seed: int = 1,
    newdata: Any = None,
    oracle: StandIn | None = None,
    nudges: int = NUDGES,
    **kwargs: Any,
) -> Report:
    """Make one call in Python and in R, and compare the results field by field.

    This needs the ``r`` extra, R, and the R package that holds the function. The installed
    varPro's version is read and matched.

    Parameters
    ----------
    function : callable
        ``fs_unsupervised``, ``fs_mars``, ``earth``, ``uvarpro`` (with its summaries and
        ``predict``), ``cv_glmnet``, ``get_beta_entropy``, ``sdependent`` or ``clusterpro``.
    *args, **kwargs
        Its arguments, as Python spells them. ``get_beta_entropy`` takes the data in place of a
        fit, and the fit's arguments as a dict, ``uvarpro={"ntree": 20}``.
    set_seed : int
        Both random streams start from this seed, and must end at the same place. The caller's
        stream is put back afterwards.
    newdata : data frame, optional
        Rows for both sides to predict, with ``fs_mars``, ``earth`` or ``uvarpro``.
    oracle : StandIn, optional
        R files that answer in place of the installed package.
    nudges : int
        If a MARS or lasso result differs, R refits at most this often after one-ulp changes,
        to see whether rounding decides its own answer.

    Returns
    -------
    Report

    Raises
    ------
    RUnavailable
        If rpy2, R or the R package is missing. The message says what to install.

    Examples
    --------
    >>> import fs_port as fs
    >>> boston = fs.datasets.boston_housing()
    >>> fs.parity.compare_with_r(fs.fs_mars, boston, "medv", seed=1).ok  # doctest: +SKIP
    True
    """
    call = describe_call(function, *args, set_seed=set_seed, newdata=newdata, **kwargs)
    return compare_call(call, oracle, count("nudges", nudges, 0))


def assert_matches_r(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Report:
    """`compare_with_r` for tests: an ``AssertionError`` shows the report if it is not ok.

    Parameters
    ----------
    function, *args, **kwargs
        As for `compare_with_r`.
    """
    __tracebackhide__ = True
    report = compare_with_r(function, *args, **kwargs)
    report.assert_ok()
    return report


def replay(path: str | Path, *, oracle: StandIn | None = None) -> Report:
    """Check the port against a call that R's ``record_case`` recorded. This needs no R.

    Parameters
    ----------
    path : str or Path
        The recorded case. ``fs_port.parity.RECORDER`` is the R file that writes one.
    oracle : StandIn, optional
        Check these R files against the recording, in place of the port. This does need R.

    Returns
    -------
    Report

    Raises
    ------
    ValueError
        If the case is damaged, or is in a newer version of the format.
    """
    case = read_case(path)
    call = with_version_of(case.oracle, case.call)
    run = run_port(call)
    if oracle is None:
        subject, ours = "the port", run.fields(case.result)
    else:
        subject = str(find_oracle(call.function, _checked(oracle)))
        ours = r_fields(call, oracle, run.rules())
    theirs = {name: value for name, value in case.result.items() if oracle is None or name in ours}
    fields = compare_fields(call.function, ours, theirs, case.partial, case.unstable)
    return replace(_report(call, case.oracle, fields, ours, theirs), subject=subject)


def compare_call(
    call: Call, oracle: StandIn | None = None, nudges: int = NUDGES, r_call: Call | None = None
) -> Report:
    """Compare a described call. R makes ``r_call`` instead, if there is one."""
    answering = find_oracle(call.function, _checked(oracle))
    call.table()  # data that cannot be sent to R is an error, not a refusal to compare
    run = run_port(with_version_of(answering, call))
    r_call = r_call or call
    rules = run.rules() if oracle else None
    theirs = r_fields(r_call, oracle, rules)
    ours = run.fields(theirs)
    fields = compare_fields(call.function, ours, theirs)
    unstable: Moves = {}
    for trial in range(1, nudges + 1):
        if not worth_nudging(call.function, fields):
            break
        nudged = r_fields(r_call, oracle, rules, trial)
        unstable = with_moves(unstable, call.function, theirs, nudged)
        fields = compare_fields(call.function, ours, theirs, unstable=unstable)
    return _report(call, answering, fields, ours, theirs)


def with_version_of(oracle: Oracle, call: Call) -> Call:
    """The call with the defaults of the oracle's varPro."""
    version = oracle.versions.get("varPro")
    if version is None or call.function == "sdependent":
        return call
    asked = call.forest_args.get("varpro_version", version)
    if replace(release_named(asked), version=version) != release_named(version):
        raise ValueError(
            f"'varpro_version' is {asked!r}, but R has varPro {version}, whose defaults differ. "
            "Leave it out to match the installed one."
        )
    if call.function == "clusterpro":
        return call
    args = {**call.forest_args, "varpro_version": version}
    if call.function == "get_beta_entropy":
        return replace(call, uvarpro_args=args)
    return replace(call, args=args)


def _checked(oracle: StandIn | None) -> StandIn | None:
    if not isinstance(oracle, StandIn | None):
        raise TypeError(f"'oracle' must be a StandIn, or None for the original, not {oracle!r}.")
    return oracle


def _report(
    call: Call, oracle: Oracle, fields: tuple[Field, ...], ours: Fields, theirs: Fields
) -> Report:
    differing = [field.name for field in fields if field.status == "differs"]
    accidents = accidents_met(call, oracle, differing[0], theirs["refusal"]) if differing else ()
    return Report(call.function, oracle, fields, accidents, ours, theirs)
