"""R's random numbers, bit for bit, from the stream that unseeded calls draw on."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .rbase.arguments import LARGEST_INTEGER, count, flag, number, refuse_vast_range, within_limit
from .rbase.arrays import Floats
from .rbase.conditions import quoted
from .rbase.random import drawing

__all__ = ["rnorm", "runif", "sample", "set_seed"]

MAX_DRAWS = 200_000_000
_LARGEST_PARAMETER = 1e306  # beyond it a draw could overflow


def set_seed(seed: int) -> None:
    """Seed the shared stream, as R's ``set.seed`` does with its default generators (R 3.6 on).

    Parameters
    ----------
    seed : int
        A whole number of at most 2,147,483,647 in size.

    Examples
    --------
    >>> import fs_port as fs
    >>> fs.set_seed(1)
    >>> fs.rng.runif(2)
    array([0.26550866, 0.3721239 ])
    """
    seed = count("seed", seed, -LARGEST_INTEGER)
    with drawing(None) as stream:
        stream.set_seed(seed)


def runif(n: int, min: float = 0.0, max: float = 1.0) -> Floats:
    """Draw uniforms, as R's ``runif`` does.

    Parameters
    ----------
    n : int
        How many.
    min, max : float
        The ends of the interval. If they are equal, nothing is drawn.
    """
    n, low = _draw_count("n", n), _moderate("min", min)
    high = _moderate("max", max, low)
    if low == high:
        return np.full(n, low)
    with drawing(None) as stream:
        return low + (high - low) * stream.runif(n)


def rnorm(n: int, mean: float = 0.0, sd: float = 1.0) -> Floats:
    """Draw normals, as R's ``rnorm`` does.

    Parameters
    ----------
    n : int
        How many.
    mean, sd : float
        The mean and the standard deviation. If ``sd`` is 0, nothing is drawn.
    """
    n, mean, sd = _draw_count("n", n), _moderate("mean", mean), _moderate("sd", sd, 0)
    if sd == 0:
        return np.full(n, mean)
    with drawing(None) as stream:
        return mean + sd * stream.rnorm(n)


def sample(x: Any, size: int | None = None, replace: bool = False) -> NDArray[Any]:
    """Draw a sample with equal weights, as R's ``sample`` does.

    Parameters
    ----------
    x : int or sequence
        The values to draw from. A number stands for the values 1 to ``x``, as in R: subtract 1 to
        use them as positions. A sequence of one value is that value, unlike in R.
    size : int, optional
        How many to draw. By default as many as there are, which shuffles them.
    replace : bool
        Whether a value can be drawn again.

    Examples
    --------
    >>> import fs_port as fs
    >>> fs.set_seed(1)
    >>> fs.rng.sample(10, 4)
    array([9, 4, 7, 1])
    """
    values = None if isinstance(x, Real) else _values(x)
    n = count("x", x, 0) if values is None else len(values)
    size = _draw_count("x", n) if size is None else _draw_count("size", size)
    replace = flag("replace", replace)
    if size > 0 and n == 0:
        raise ValueError("'x' is empty, so there is nothing to draw.")
    if size > n and not replace:
        raise ValueError(f"'size' is {size} but 'x' has {n} values. Lower it or set replace=True.")
    with drawing(None) as stream:
        positions = stream.sample_int(n, size, replace)
    return positions + 1 if values is None else values[positions]


def _moderate(name: str, value: object, minimum: float = -_LARGEST_PARAMETER) -> float:
    return number(name, value, minimum, _LARGEST_PARAMETER)


def _draw_count(name: str, value: object) -> int:
    n = count(name, value, 0)
    within_limit(f"draws ('{name}')", n, MAX_DRAWS, "Draw them in several calls.")
    return n


def _values(x: Any) -> NDArray[Any]:
    refuse_vast_range("x", x)
    if isinstance(x, list | tuple) and len({type(value) for value in x}) > 1:
        return np.fromiter(x, object)  # NumPy would turn [1, "a"] into text
    try:
        values = np.asarray(x)
    except ValueError:  # sequences of unequal lengths
        values = np.empty(())
    if values.ndim != 1:
        raise TypeError(f"'x' must be a whole number or a flat sequence, not {quoted(x)}.")
    return values
