"""``nox`` runs every check. ``nox -l`` lists the sessions and ``nox -s NAME`` runs one."""

import json
import shutil
from pathlib import Path

import nox

nox.options.default_venv_backend = "uv|virtualenv"
nox.options.reuse_venv = "yes"

ROOT = Path(__file__).parent
PROJECT = nox.project.load_toml(ROOT / "pyproject.toml")
EXTRAS = ".[plot,stats,dask]"
IN_PARALLEL = ("--numprocesses=auto", "--maxprocesses=4")


def group(name: str) -> tuple[str, ...]:
    return nox.project.dependency_groups(PROJECT, name)


def install_with_r(session: nox.Session, *more: str) -> dict[str, str]:
    """Install the package, rpy2 and R, and return the variables that point to that R."""
    session.install("-e", ".[r]", *group("parity"), *more, env={"RPY2_CFFI_MODE": "ABI"})
    prefix = session.cache_dir / "r"
    printed = session.run("python", "r_reference/environment.py", prefix, silent=True, stderr=None)
    return json.loads(str(printed))


@nox.session
def lint(session: nox.Session) -> None:
    """Run ruff on all code and mypy on the source."""
    session.install("-e", EXTRAS, *group("test"), *group("lint"))
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")
    session.run("mypy")


@nox.session
def tests(session: nox.Session) -> None:
    """Run the tests that need no R, the manual's examples among them."""
    session.install("-e", EXTRAS, *group("test"))
    session.run("pytest", *IN_PARALLEL, *session.posargs)


@nox.session
def parity(session: nox.Session) -> None:
    """Replay the recorded cases, and compare generated calls with a live R."""
    variables = install_with_r(session)
    session.run("pytest", "parity_tests", *IN_PARALLEL, *session.posargs, env=variables)


@nox.session
def bounds(session: nox.Session) -> None:
    """Run the generated-input tests with Numba checking every array index."""
    session.install("-e", EXTRAS, *group("test"))
    # Numba's cache does not tell checked code from unchecked, so this run gets its own.
    cache = Path(session.create_tmp()) / "kernels"
    shutil.rmtree(cache, ignore_errors=True)
    variables = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(cache.resolve())}
    session.run("pytest", "tests/generated", *IN_PARALLEL, *session.posargs, env=variables)


@nox.session(python="3.11", venv_backend="uv")
def lowest(session: nox.Session) -> None:
    """Run the tests and the recorded cases on the lowest declared versions."""
    session.install("--resolution=lowest-direct", "-e", EXTRAS, *group("test"))
    paths = ("tests", "parity_tests/test_recorded.py")
    variables = {"NUMBA_CACHE_DIR": str(Path(session.create_tmp()).resolve())}
    session.run("pytest", *paths, *IN_PARALLEL, *session.posargs, env=variables)


@nox.session(reuse_venv=False)
def package(session: nox.Session) -> None:
    """Install from the wheel, the sdist and the git URL, and run the tour outside the checkout."""
    session.install("build")
    folder = Path(session.create_tmp()).resolve()
    session.run("python", "-m", "build", "--outdir", folder, silent=True)
    session.chdir(folder)
    for source in (*folder.glob("*.whl"), *folder.glob("*.tar.gz"), f"git+{ROOT.as_uri()}"):
        session.install("--force-reinstall", str(source))
        session.run("python", ROOT / "docs" / "tour.py")


@nox.session
def docs(session: nox.Session) -> None:
    """Build the manual into site/."""
    session.install(*group("docs"))
    session.run("mkdocs", "build", "--strict")


@nox.session(default=False)
def bench(session: nox.Session) -> None:
    """Time the public calls beside R and the Python peers."""
    variables = install_with_r(session, EXTRAS, "py-earth2") | {"POLARS_MAX_THREADS": "1"}
    session.run("python", "-m", "parity_tests.benchmark", *session.posargs, env=variables)
