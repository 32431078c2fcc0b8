"""Coding a table as a matrix, and reading new rows for it."""

import numpy as np
import pandas as pd
import pytest

import fs_port as fs
from fs_port.rbase.contrasts import polynomial_contrasts
from fs_port.rbase.design import Design
from fs_port.rbase.frames import read_table
from fs_port.rbase.newdata import align, refuse_unseen_levels


@pytest.fixture
def frame():
    return pd.DataFrame(
        {
            "g": fs.factor([0, 1, 1], levels=[0, 1, 100000]),
            "g1": [1.0, 2.0, 3.0],
            "on": [True, False, True],
            "size": fs.factor(["s", "m", "l"], levels=["s", "m", "l"], ordered=True),
            "day": pd.to_datetime(["1970-01-02", "1970-01-03", "1970-01-04"]),
        }
    )


def test_each_kind_is_coded_as_in_r(frame):
    table = read_table(frame)
    design = Design.of(table)
    assert design.names == ["g1.1", "g100000", "g1", "onTRUE", "size.L", "size.Q", "day"]
    assert design.owners.tolist() == [0, 0, 1, 2, 3, 3, 4]
    expected = np.c_[[0, 1, 1], [0, 0, 0], [1, 2, 3], [1, 0, 1], polynomial_contrasts(3), [1, 2, 3]]
    np.testing.assert_array_equal(design.matrix(table), expected)


def test_text_has_only_the_levels_seen_in_training():
    table = read_table(pd.DataFrame({"t": ["b", "c", "a", None]}))
    design = Design.of(table.take(np.array([0, 1])))
    np.testing.assert_array_equal(design.matrix(table)[:, 0], [0, 1, 0, np.nan])


@pytest.mark.parametrize(
    ("column", "message"),
    [(fs.factor(["a"]), "single level"), (fs.factor(range(96), ordered=True), "limit is 95")],
)
def test_factors_that_cannot_be_coded(column, message):
    with pytest.raises(ValueError, match=f"'g' has .*{message}"):
        Design.of(read_table(pd.DataFrame({"g": column})))


def test_new_rows_may_come_in_any_order_and_spelling(frame):
    design = Design.of(read_table(frame))
    new = pd.DataFrame(
        {
            "unread": [1j],
            "day": [pd.Timestamp("1970-01-02 12:00")],
            "size": ["l"],
            "on": [0],
            "g1": [7],
            "g": [1e5],
        }
    )
    row = design.matrix(align(new, design.schema))[0]
    assert row.tolist() == [0, 1, 7, 0, *polynomial_contrasts(3)[2], 1.5]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda f: f.rename(columns={"size": "Size"}), "lacks 'size'.*Did you mean 'Size'"),
        (lambda f: pd.concat([f, f["on"]], axis=1), "more than one column 'on'"),
        (lambda f: f.assign(g1="1,5"), "'g1' of 'newdata' holds text"),
        (lambda f: f.assign(on=2), "'on' of 'newdata' held booleans"),
        (lambda f: f.assign(size="L"), "'size' of 'newdata' has 'L'.*Did you mean 'l'"),
        (lambda f: np.ones((2, 3)), "has 3 columns, but the fit had 5"),
    ],
)
def test_new_rows_that_do_not_fit_are_named(frame, change, message):
    schema = read_table(frame).schema()
    with pytest.raises((TypeError, ValueError), match=message):
        refuse_unseen_levels(align(change(frame), schema), schema)
