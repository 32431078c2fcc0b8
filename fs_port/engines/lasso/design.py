"""Turn the training rows of one fold into the standardised design that the descent works on."""

import math

import numpy as np

from ..lanes import store, total
from .workspace import WIDTH, Design, Samples, inner, load, padded, spread


@inner
def choose_rows(samples: Samples, sample: int, held_out: int, design: Design) -> tuple[int, int]:
    """List the training rows; return their number and that of the events among them."""
    n_rows = n_events = 0
    for row in range(samples.start[sample], samples.stop[sample]):
        if samples.fold[row] != held_out:
            design.rows[n_rows] = row
            n_rows += 1
            n_events += samples.is_event[row]
    return n_rows, n_events


@inner
def _copy_rows(samples: Samples, design: Design, n_rows: int) -> None:
    """Copy the rows less the first of them, which leaves a constant column exactly zero."""
    n_columns, stride = samples.x.shape[1], padded(n_rows)
    for column in range(n_columns + 1):
        store(design.z, (column + 1) * stride - WIDTH, spread(0, np.float64))
    for column in range(n_columns):
        design.center[column] = samples.x[design.rows[0], column]
    for place in range(n_rows):
        row = design.rows[place]
        for column in range(n_columns):
            design.z[column * stride + place] = samples.x[row, column] - design.center[column]
        design.z[n_columns * stride + place] = 1.0 if samples.is_event[row] else -1.0


@inner
def _standardise_column(design: Design, column: int, n_rows: int) -> None:
    z, stride = design.z, padded(n_rows)
    start, signs = column * stride, (len(design.center) - 1) * stride
    sums = squares = spread(0, np.float64)
    for place in range(0, stride, WIDTH):
        sums = sums + load(z, start + place)
    mean = total(sums) / n_rows
    for place in range(0, stride, WIDTH):
        centred = (load(z, start + place) - mean) * load(z, signs + place)
        store(z, start + place, centred)
        squares = squares + centred * centred
    scale = math.sqrt(total(squares) / n_rows)
    inverse_scale = 1 / scale if scale > 0 else 0.0
    for place in range(0, stride, WIDTH):
        store(z, start + place, load(z, start + place) * inverse_scale)
    design.center[column] += mean
    design.inverse_scale[column] = inverse_scale


@inner
def standardise(samples: Samples, design: Design, n_rows: int) -> int:
    """Fill the design from the chosen rows; return how many columns vary."""
    _copy_rows(samples, design, n_rows)
    n_varying = 0
    for column in range(samples.x.shape[1]):
        _standardise_column(design, column, n_rows)
        n_varying += design.inverse_scale[column] > 0
    return n_varying
