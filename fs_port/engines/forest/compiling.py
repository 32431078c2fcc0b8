"""The decorators of this package's compiled code.

None of it allocates, so it goes without Numba's reference counts, which would otherwise be
raised and lowered for every array at every call.
"""

from collections.abc import Callable
from typing import Any, cast

from numba.extending import intrinsic

from ...rbase import compiled

kernel = compiled.kernel(_nrt=False)
step = compiled.step(_nrt=False)


def instruction(definition: Callable[..., Any]) -> Callable[..., Any]:
    """A function for kernels whose ``definition`` returns its signature and its LLVM emitter."""
    return cast(Callable[..., Any], intrinsic(definition))
