"""The forest's width of lanes, and two things that kernels cannot say in plain Python."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from ..lanes import instruction, loader, spreader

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


@instruction
def check_interrupt(_typing: Any) -> Any:
    """Run Python's signal handlers, and leave the kernel with what they raise. Takes the GIL."""

    def emit(context: Any, builder: Any, _signature: Any, _operands: Any) -> None:
        python, kind = context.get_python_api(builder), ir.FunctionType(ir.IntType(32), [])
        check_signals = cgutils.get_or_insert_function(builder.module, kind, "PyErr_CheckSignals")
        gil = python.gil_ensure()
        status = builder.call(check_signals, [])
        python.gil_release(gil)
        with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, status)):
            context.call_conv.return_exc(builder)

    return types.void(), emit
