"""Inputs on which R escapes one of its accidents, and on which the port must not change.

Each repair takes a call and returns one that means the same.
"""

from dataclasses import replace

import numpy as np

import fs_port as fs
from fs_port.parity.port_side import run_port
from parity_tests.oracles import caret_filters


def plain_names(labels):
    """Names that need no quoting, mean nothing to R, and are no part of one another."""
    return {label: f"v{j:03d}" for j, label in enumerate(labels)}


def renamed(call):
    names = plain_names(call.data.columns)
    target = {"target": names[call.args["target"]]} if "target" in call.args else {}
    newdata = None if call.newdata is None else call.newdata.rename(columns=names)
    data = call.data.rename(columns=names)
    return replace(call, data=data, newdata=newdata, args=call.args | target)


def as_doubles(call):
    return replace(call, data=call.data.astype(float))


def with_every_row(call):
    return replace(call, data=call.data.reindex(call.data.columns, fill_value=0.0))


def with_new_rows_repeated(call):
    """R names a one-level factor after its values, so new rows must be as many as the fit's."""
    if call.newdata is None:
        return call
    rows = np.arange(len(call.data.dropna())) % len(call.newdata)
    return replace(call, newdata=call.newdata.iloc[rows])


def text_as_factors(call):
    """A factor keeps the levels that the training rows lack."""
    data, used = call.data.copy(), run_port(call).result.rows_used
    for label in data.select_dtypes(["object", "string"]).columns.drop(
        call.args["target"], "ignore"
    ):
        present = data[label].iloc[used]
        # Rows outside the sample must stay complete, or another sample would be drawn.
        values = data[label].where(data[label].isin(present) | data[label].isna(), present.iloc[0])
        data[label] = fs.factor(values)
    return replace(call, data=data)


def with_the_fits_levels(call):
    texts = call.data.select_dtypes(["object", "string"])
    dtypes = {label: fs.factor(column).dtype for label, column in texts.items()}
    return replace(call, data=call.data.astype(dtypes), newdata=call.newdata.astype(dtypes))


def filtered_beforehand(call):
    """The filters are left with nothing to do. What they remove is checked here instead."""
    ours, args = run_port(call).result, call.args
    training = call.data.iloc[ours.rows_used[ours.details.train_index]].drop(columns=args["target"])
    removed = caret_filters(training, args.get("corr_cut", 0.95), args.get("remove_nzv", True))
    assert dict(ours.details.removed_predictors) == removed
    data = call.data.dropna().drop(columns=removed["nzv"] + removed["corr"])
    return replace(call, data=data, args=args | {"corr_cut": 0, "remove_nzv": False})


# By the accident's name in a report. Renaming is tried on every difference.
REPAIRS = {
    "integer overflow": as_doubles,
    "one-level factor": with_new_rows_repeated,
    "mislabelled rows": with_every_row,
    "text value only in the test rows": text_as_factors,
    "text value lacking in new rows": with_the_fits_levels,
    "seven digits": filtered_beforehand,
    "constant beside correlated columns": filtered_beforehand,
}
