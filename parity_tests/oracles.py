"""Which R code answers a call: the original where it is installed, or else a driver."""

import functools
from pathlib import Path

from fs_port.parity import StandIn
from fs_port.parity.session import r_session

DRIVER_FILES = [
    Path(__file__).parents[1] / "r_reference" / "drivers" / name
    for name in ("selectors.R", "rules.R", "lasso.R")
]
DRIVERS = StandIn(DRIVER_FILES)
POLICIES = ("auto", "originals", "drivers")

# earth and glmnet are always there, so they have no drivers.
PACKAGES = {
    **dict.fromkeys(("fs_unsupervised", "fs_mars"), "featR"),
    **dict.fromkeys(("uvarpro", "get_beta_entropy", "sdependent", "clusterpro"), "varPro"),
}


@functools.cache
def installed(package):
    return r_session().version(package)


def stand_in_for(call, policy):
    """The drivers, or None to ask the original, which then has to be installed."""
    package = PACKAGES.get(call.function)
    if package is None:
        return None
    if policy == "drivers" or (policy == "auto" and not installed(package)):
        return DRIVERS
    removed_later = call.function == "clusterpro" or "lasso" in call.args
    return DRIVERS if removed_later and installed(package) not in (None, "0.0.75") else None


def among_drivers(code):
    """An R function that sees the drivers' own, as a Python callable."""
    run = r_session().function(
        """function(files, code, ...) {
          for (file in files) source(file, local = TRUE)
          eval(str2lang(code))(...)
        }"""
    )
    return functools.partial(run, [str(file) for file in DRIVER_FILES], code)


def caret_filters(predictors, corr_cut, remove_nzv):
    """The labels that caret's two filters remove, free of featR's accidents around them."""
    removed = among_drivers("screened_out")(predictors, corr_cut, remove_nzv)
    return {name: list(labels) for name, labels in removed.items()}
