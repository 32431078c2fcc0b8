"""Naming an R of one's own."""

import os
from pathlib import Path

import pytest

from r_reference.environment import variables_for


@pytest.mark.live_r
def test_a_named_r_wins_over_r_home(r, monkeypatch, tmp_path):
    home = r.call("R.home")[0]
    monkeypatch.setenv("R_HOME", str(tmp_path))
    variables = variables_for(Path(home, "bin", "R"))
    assert Path(variables["R_HOME"]).samefile(home)
    assert variables["PATH"].split(os.pathsep)[0] == str(Path(home, "bin"))


def test_a_missing_r_is_an_error(tmp_path):
    with pytest.raises(FileNotFoundError, match="FS_PORT_R"):
        variables_for(tmp_path / "R")
