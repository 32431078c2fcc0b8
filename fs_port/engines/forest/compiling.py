"""What this package's compiled code is written with.

None of it allocates, so it goes without Numba's reference counts, which would otherwise be
raised and lowered for every array at every call.
"""

from typing import Any

from numba.core import types

from ...rbase import compiled
from ..lanes import instruction, loader, spreader

kernel = compiled.kernel(_nrt=False)
step = compiled.step(_nrt=False)

#: Not fused, so that a sum over rows keeps R's order and rounding in each lane.
LANES = 16
load, spread = loader(LANES), spreader(LANES)


@instruction
def either(_typing: Any, condition: Any, then: Any, otherwise: Any) -> Any:
    """``then if condition else otherwise``, never compiled to a branch: for coin tosses."""

    def emit(_context: Any, builder: Any, _signature: Any, operands: Any) -> Any:
        chosen = builder.select(*operands)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return types.int64(types.boolean, types.int64, types.int64), emit
