import warnings

import numpy as np
import pytest

import fs_port as fs
from fs_port.rbase.arguments import choice, count, counts, flag, number
from fs_port.rbase.conditions import require_extra, warn


def test_values_come_back_plain():
    assert choice("method", "ma", ["mad", "missing"]) == "mad"
    assert (count("n", 5.0), count("n", np.int8(5)), flag("f", np.True_)) == (5, 5, True)
    assert (counts("n", 2), counts("n", range(1, 3)), counts("n", np.array(4))) == (
        [2],
        [1, 2],
        [4],
    )


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda: choice("method", "m", ["mad", "missing"]), ValueError, "'method' must be one of"),
        (lambda: choice("method", "MAD", ["mad"]), ValueError, "Did you mean 'mad'"),
        (lambda: count("n", True), TypeError, "'n' must be a whole number"),
        (lambda: count("n", 2.5), ValueError, "'n' must be a whole number"),
        (lambda: count("n", 10**400), ValueError, "'n' must be a whole number"),
        (lambda: counts("n", []), ValueError, "'n' is empty"),
        (lambda: counts("n", "12"), TypeError, "not '12'"),
        (lambda: flag("f", 1), TypeError, "'f' must be True or False"),
        (lambda: number("r", 1, 0, 1, exclusive=True), ValueError, "above 0 and below 1"),
        (lambda: number("r", np.nan), ValueError, "'r' must be a finite number"),
    ],
)
def test_refusals_name_the_argument(call, kind, message):
    with pytest.raises(kind, match=message):
        call()


def test_a_warning_points_at_the_caller():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        warn("look")
    assert (caught[0].filename, caught[0].category) == (__file__, fs.FsPortWarning)


def test_a_missing_extra_gives_its_install_command():
    with pytest.raises(ImportError, match=r'needs absent.*pip install "fs_port\[plot\]"'):
        require_extra("absent.module", "plot")
