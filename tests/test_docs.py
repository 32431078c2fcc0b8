"""The manual: its examples run, and what it cites exists."""

import re
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

import fs_port as fs

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLE = re.compile(r"^```python\n(.*?)^```\n(?:\n```text\n(.*?)^```$)?", re.M | re.S)


def text_of(page):
    return page.read_text("utf-8")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(text_of(page))], ids=lambda page: page.name
)
def test_examples_run_and_print_what_the_page_shows(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    namespace = {"__name__": "__main__"}
    for code, shown in EXAMPLE.findall(text_of(page)):
        exec(compile(code, str(page), "exec"), namespace)
        printed = capsys.readouterr().out
        assert not shown or printed.split() == shown.split()
        plt.close("all")


def test_every_cited_test_exists():
    citations = {c for page in PAGES for c in re.findall(r"`(\S+\.py)::(\w+)`", text_of(page))}
    assert citations
    assert [c for c in citations if f"def {c[1]}(" not in text_of(ROOT / c[0])] == []


def test_every_public_function_has_its_reference():
    documented = {
        name for page in PAGES for name in re.findall(r"^::: .*\.(\w+)$", text_of(page), re.M)
    }
    assert set(fs.__all__) - documented <= {"datasets", "estimators", "parity", "rng"}


def test_ci_runs_the_readmes_test_command():
    assert text_of(ROOT / ".ci" / "run").splitlines()[-1] in text_of(ROOT / "README.md")
