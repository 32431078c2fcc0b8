"""Work cut into jobs that are short enough to share out and to interrupt."""

from itertools import pairwise

import numpy as np

from ...rbase.arrays import Ints

#: About a tenth of a second. Costs are rough counts of processor cycles.
JOB_CYCLES = 300_000_000


def batches(costs: Ints) -> list[slice]:
    """Consecutive runs of items, each costing about one job or holding a single item."""
    job_of_item = (np.cumsum(costs) - costs) // JOB_CYCLES
    starts = np.flatnonzero(job_of_item[1:] != job_of_item[:-1]) + 1
    return [slice(*ends) for ends in pairwise([0, *starts.tolist(), len(costs)])]
