"""Provide the R that the parity suite runs.

``python r_reference/environment.py PREFIX`` prints, as JSON, the environment variables with which
a Python process finds that R. It is the R executable named by ``FS_PORT_R``, or else the packages
of ``packages.txt``, installed from conda-forge into PREFIX.
"""

import argparse
import asyncio
import json
import os
import shutil
import subprocess
from pathlib import Path

import rattler

PACKAGES = Path(__file__).with_name("packages.txt")


def install_pinned(prefix: Path) -> Path:
    """Install the pinned packages, unless they are there already, and return the R executable."""
    pins = PACKAGES.read_text("utf-8")
    stamp = prefix / PACKAGES.name
    if not stamp.exists() or stamp.read_text("utf-8") != pins:
        specs = [line for line in pins.splitlines() if line and not line.startswith("#")]
        asyncio.run(_solve_and_install(specs, prefix))
        stamp.write_text(pins, "utf-8")
    return prefix / "bin" / "R"


async def _solve_and_install(specs: list[str], prefix: Path) -> None:
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=machine)
    await rattler.install(records, prefix, show_progress=False)


def variables_for(executable: str | Path) -> dict[str, str]:
    """Return the environment variables that make rpy2 and Rscript use this R, on one thread."""
    found = shutil.which(executable)
    if found is None:
        raise FileNotFoundError(
            f"There is no R at {str(executable)!r}. Set FS_PORT_R to an R executable, "
            "or unset it to have the pinned R installed."
        )
    # R would put a warning before its answer if R_HOME named another R.
    others = {name: value for name, value in os.environ.items() if name != "R_HOME"}
    asked = subprocess.run([found, "RHOME"], env=others, capture_output=True, text=True, check=True)
    return {
        "R_HOME": asked.stdout.strip(),
        "PATH": os.pathsep.join([str(Path(found).parent), os.environ["PATH"]]),
        **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RF_CORES", "MC_CORES"), "1"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="the folder for the pinned R")
    prefix = parser.parse_args().prefix.resolve()
    print(json.dumps(variables_for(os.environ.get("FS_PORT_R") or install_pinned(prefix))))


if __name__ == "__main__":
    main()
