"""Imports point one way, and a call loads only what it needs."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import fs_port as fs

PACKAGE = Path(fs.__file__).parent
LAYERS = [
    {"rbase"},
    {"engines", "display", "datasets", "rng"},
    {"models"},
    {"featr", "varpro"},
    {"estimators", "stability", "parity"},
]
HEIGHT = {part: height for height, parts in enumerate(LAYERS) for part in parts}


def imports():
    """Each part of the package with each dotted name that it imports."""
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        inside = path.relative_to(PACKAGE).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((inside[0], alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                relative = "." * node.level + (node.module or "")
                module = resolve_name(relative, ".".join(["fs_port", *inside[:-1]]))
                yield from ((inside[0], [*module.split("."), alias.name]) for alias in node.names)


def test_a_part_imports_only_from_lower_layers():
    edges = {(part, name[1]) for part, name in imports() if name[0] == "fs_port" and name[1:]}
    between_parts = {(part, other) for part, other in edges if other in HEIGHT and other != part}
    assert {(a, b) for a, b in between_parts if HEIGHT[b] >= HEIGHT[a]} == set()


def test_engines_know_no_frames_and_only_parity_knows_r():
    assert "engines" not in {part for part, name in imports() if name[0] == "pandas"}
    assert {part for part, name in imports() if name[0] == "rpy2"} == {"parity"}


def loaded_by(code):
    script = f"import sys, fs_port as fs; {code}; print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    return set(done.stdout.split())


def test_heavy_libraries_load_only_when_used():
    assert not loaded_by("pass") & {"numba", "pandas"}
    fits = "d = fs.datasets.glass(); fs.fs_mars(d, 'RI', degree=1); fs.uvarpro(d, ntree=2)"
    assert not loaded_by(fits) & {"sklearn", "matplotlib", "joblib", "rpy2", "polars", "tqdm"}
