"""Generated data frames.

Hypothesis draws a frame's plan (shape, kinds of column, gaps, names) and a seed; NumPy fills in the
cells. So columns share a signal that a fit can find, and a failure still shrinks to a small plan.
"""

import numpy as np
import pandas as pd
from hypothesis import strategies as st

# Some need quoting or repair in R, some begin others, and some mean something to caret or varPro.
ODD_NAMES = (
    *("my var", "2nd", "rate (%)", "if", "TRUE", "é", "a`b", "a\\b", "a:b", "a.b", "a b", "_u"),
    *("x", "x1", "x10", "g", "ga", "gb", "g1", "B", "b", "<b>x</b>", "'); stop('"),
    *("y", "Intercept_age", "a-unused", ".outcome", "Class", "y.x"),
)
LABEL_SETS = (
    ("a", "b", "c", "d", "e", "f"),
    ("lo", "Mid", "hi", "Top", "_none", "élite"),
    ("0", "1", "10", "9", "2.5", "-1"),
    ("a b", "a.b", "TRUE", "1st", "<5", "A b"),
)
SEEDS = st.integers(-(2**31) + 1, 2**31 - 1)


def weighted(*pairs):
    """Draw from (weight, value or strategy) pairs; a failure shrinks toward the first."""
    choices = [choice for weight, choice in pairs for _ in range(weight)]
    return st.sampled_from(range(len(choices))).flatmap(lambda i: _as_strategy(choices[i]))


def _as_strategy(choice):
    return choice if isinstance(choice, st.SearchStrategy) else st.just(choice)


def classes(signal, rng, most=6):
    """Cut a signal into labelled classes of uneven size, in no particular order of labels."""
    count = rng.integers(2, most + 1)
    labels = rng.permutation(LABEL_SETS[rng.integers(len(LABEL_SETS))])[:count].tolist()
    shares = np.cumsum(rng.dirichlet(np.full(count, 6.0)))[:-1]
    ranks = np.argsort(np.argsort(signal))
    return pd.Categorical.from_codes(np.searchsorted(shares * len(signal), ranks), labels)


def rare_class(signal, rng):
    labels = np.where(signal > 0, "up", "down").astype(object)
    labels[rng.permutation(len(signal))[: rng.integers(1, 6)]] = "rare"
    return pd.Categorical(labels)


# Each kind of column, as (weight, function of a standard normal signal and a generator).
NUMBERS = {
    "normal": (8, lambda s, rng: s),
    "skewed": (2, lambda s, rng: np.exp(s)),
    "rounded": (3, lambda s, rng: np.round(s, 1)),
    "counts": (3, lambda s, rng: np.round(3 * s + 10).astype(np.int64)),
    "binary": (2, lambda s, rng: (s > 0).astype(np.int64)),
    "mostly zero": (1, lambda s, rng: np.where(s > 1.7, s, 0.0)),
    "constant": (1, lambda s, rng: np.full(len(s), rng.choice([0.0, 0.1, -0.13725701, 7.0]))),
    "rescaled": (2, lambda s, rng: s * 10.0 ** rng.integers(-9, 10)),
    "far from zero": (1, lambda s, rng: s + 10.0 ** rng.integers(3, 10)),
}
CATEGORIES = {
    "logical": (2, lambda s, rng: s > rng.normal(scale=0.5)),
    "factor": (3, classes),
    "unused level": (1, lambda s, rng: classes(s, rng, 3).add_categories("unused")),
    "rare level": (1, rare_class),
    "ordered": (2, lambda s, rng: classes(s, rng).as_ordered()),
    "text": (2, lambda s, rng: np.asarray(classes(s, rng, 4), dtype=object)),
}
MIXED = NUMBERS | CATEGORIES | {"one level": (1, lambda s, rng: pd.Categorical(["only"] * len(s)))}
EXTREMES = NUMBERS | {
    "huge or tiny": (2, lambda s, rng: s * 10.0 ** rng.integers(-320, 308)),
    "infinite": (2, lambda s, rng: np.where(abs(s) > rng.uniform(0, 2), np.copysign(np.inf, s), s)),
    "wide integers": (1, lambda s, rng: (np.tanh(s) * (2**31 - 1)).astype(np.int64)),
    "signed zeros": (1, lambda s, rng: np.round(s / 3)),
    "sorted": (1, lambda s, rng: np.sort(np.round(s, 2))),
    "empty": (1, lambda s, rng: s * np.nan),
}

# How a column's signal follows from the one before it and from fresh noise.
RELATIONS = {
    "related": (8, lambda before, noise: 0.6 * before + 0.8 * noise),
    "unrelated": (5, lambda before, noise: noise),
    "near duplicate": (2, lambda before, noise: before + 0.1 * noise),
    "duplicate": (1, lambda before, noise: before),
    "mirrored": (1, lambda before, noise: -before),
}


def key_of(table):
    return weighted(*((weight, key) for key, (weight, _) in table.items()))


def with_gaps(values, share, rng):
    column = pd.Series(values)
    gaps = rng.random(len(column)) < share
    if not gaps.any():
        return column
    return column.astype({"i": "Int64", "b": "boolean"}.get(column.dtype.kind, column.dtype)).mask(
        gaps
    )


def names(count, unique=True):
    plain = [f"v{j:03d}" for j in range(count)]
    odd = st.lists(st.sampled_from(ODD_NAMES), max_size=min(count, 6), unique=unique)
    return weighted((2, plain), (1, odd.map(lambda first: first + plain[len(first) :])))


@st.composite
def frames_with_signals(draw, kinds, rows, columns, gaps=0.04, unique_names=True):
    """A frame, the signal behind each of its columns, and the generator that filled it."""
    n, p = draw(rows), draw(columns)
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    gap_shares = (
        weighted((1, 0.0), (1, gaps)) if gaps and draw(weighted((3, 0), (1, 1))) else st.just(0.0)
    )
    signals, cells = [rng.normal(size=n)], {}
    for j in range(p):
        signals.append(RELATIONS[draw(key_of(RELATIONS))][1](signals[-1], rng.normal(size=n)))
        cells[j] = with_gaps(kinds[draw(key_of(kinds))][1](signals[-1], rng), draw(gap_shares), rng)
    frame = pd.DataFrame(cells, index=range(n)).set_axis(draw(names(p, unique_names)), axis=1)
    return frame, signals[1:], rng


def frames(*args, **options):
    return frames_with_signals(*args, **options).map(lambda drawn: drawn[0])


@st.composite
def frames_of_any_floats(draw):
    """A few cells, each chosen by Hypothesis, which knows the awkward doubles."""
    n = draw(st.integers(1, 9))
    columns = draw(st.lists(st.lists(st.floats(), min_size=n, max_size=n), min_size=1, max_size=3))
    return pd.DataFrame({f"v{j}": column for j, column in enumerate(columns)})


EFFECTS = (
    lambda s, other: s,
    lambda s, other: 2 * np.maximum(s, 0),
    lambda s, other: 1.5 * abs(s),
    lambda s, other: s + s * other,
)
NUMERIC_TARGETS = {kind: NUMBERS[kind] for kind in ("normal", "rounded", "counts", "rescaled")}
CLASS_TARGETS = {
    "two classes": (6, lambda s, rng: classes(s, rng, 2)),
    "classes": (3, lambda s, rng: classes(s, rng, 4)),
}
TARGETS = (
    NUMERIC_TARGETS
    | CLASS_TARGETS
    | {
        **{kind: (1, MIXED[kind][1]) for kind in ("text", "ordered", "unused level", "rare level")},
        "binary": (1, NUMBERS["binary"][1]),
        "noise": (1, lambda s, rng: rng.normal(size=len(s))),
    }
)


@st.composite
def problems(draw, kinds, rows, columns, targets=TARGETS, **options):
    """Predictors, and a target that depends on up to three of them."""
    x, signals, rng = draw(frames_with_signals(kinds, rows, columns, **options))
    outcome = draw(st.sampled_from([0.3, 0.05, 1.0])) * rng.normal(size=len(x))
    for j in rng.permutation(len(signals))[:3]:
        outcome += EFFECTS[rng.integers(len(EFFECTS))](signals[j], signals[j - 1])
    return x, pd.Series(targets[draw(key_of(targets))][1](outcome - np.median(outcome), rng))
