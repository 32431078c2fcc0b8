"""Print the tables of docs/speed.md. The exit status is 1 if a timed answer was not R's."""

import argparse
import platform
import sys
import warnings
from importlib.metadata import version

import fs_port as fs

from . import beside_r, filters, interfaces, processes
from .clock import start_r
from .report import Agreement

TABLES = {
    table.__name__: table
    for table in (
        beside_r.mars,
        beside_r.earth,
        beside_r.uvarpro,
        beside_r.forest,
        beside_r.lasso,
        filters.unsupervised,
        processes.startup,
        processes.growth,
        interfaces.cores,
        interfaces.small,
    )
}


def print_versions():
    libraries = ("numpy", "numba", "pandas", "polars", "scikit-learn")
    print(f"Python {platform.python_version()},", *(f"{p} {version(p)}," for p in libraries))
    packages = ("base", "caret", "earth", "glmnet", "randomForestSRC", "featR", "varPro")
    print("R:", ", ".join(f"{p} {start_r().version(p) or 'absent'}" for p in packages))
    if not start_r().version("featR"):
        print("In featR's place, the project's drivers over stats and caret are timed.")


def main():
    parser = argparse.ArgumentParser(prog="nox -s bench --", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=TABLES, default=list(TABLES))
    parser.add_argument("--draw", type=int, default=1, help="the seed of the simulated data")
    parser.add_argument(
        "--other-varpro", metavar="LIBRARY", help="an R library with another varPro"
    )
    options = parser.parse_args()
    warnings.simplefilter("ignore", fs.FsPortWarning)
    print_versions()
    agreement = Agreement()
    for name in options.only:
        TABLES[name](options, agreement)
    return int(agreement.misses > 0)


if __name__ == "__main__":
    sys.exit(main())
