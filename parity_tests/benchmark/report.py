"""Markdown tables, printed a row at a time as a run takes long."""

import numpy as np


def heading(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def duration(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def ratio(theirs, ours):
    return f"{theirs / ours:.1f}x" if theirs < 20 * ours else f"{theirs / ours:.0f}x"


def beside(theirs, ours):
    """A rival's time, and how many times ours that is."""
    return f"{duration(theirs)} ({ratio(theirs, ours)})"


def shape(frame):
    return f"{frame.shape[0]:,} x {frame.shape[1]:,}"


class Agreement:
    """Counts the timed calls whose answer was not R's."""

    def __init__(self):
        self.misses = 0

    def __call__(self, ours, theirs, tolerance):
        ours, theirs = np.ravel(np.asarray(ours, float)), np.ravel(theirs)
        agrees = ours.shape == theirs.shape and tolerance.allows(ours, theirs)
        self.misses += not agrees
        return "yes" if agrees else "NO"
