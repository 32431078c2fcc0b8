"""Arithmetic on eight doubles at a time, for kernels.

The lasso's loops are short, so the set-up that automatic vectorising adds would cost more than
the loops. A fixed width also fixes the order of every sum, whatever the processor. Lanes take
`+ - * /` with each other and with floats.

Each function's body says what it means; the emitter above it is what a kernel runs instead.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import ConcreteTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

from ...rbase.arrays import Floats

WIDTH = 8
Lanes: TypeAlias = Floats

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Emitter: TypeAlias = Callable[..., Any]
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_BITS = ir.VectorType(ir.IntType(64), WIDTH)
_MANTISSA_BITS = 52


class _LanesType(types.Type):  # type: ignore[misc]
    pass


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes_type: Any) -> None:
        super().__init__(manager, lanes_type, _VECTOR)


_LANES = _LanesType("fs_port.Lanes")
_ARRAY = types.float64[::1]


def _compiled_as(emit: _Emitter, *signatures: Any) -> Callable[[_Function], _Function]:
    """Have kernels run `emit(context, builder, *arguments)` in place of the function."""

    def register(function: _Function) -> _Function:
        template = type("Template", (ConcreteTemplate,), {"key": function, "cases": signatures})
        infer_global(function, types.Function(template))
        for signature in signatures:
            lower_builtin(function, *signature.args)(
                lambda context, builder, _, arguments: emit(context, builder, *arguments)
            )
        return function

    return register


def _shuffled(builder: Any, vector: Any, places: list[int]) -> Any:
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(places)), places)
    return builder.shuffle_vector(vector, vector, mask)


def _address(context: Any, builder: Any, array: Any, start: Any) -> Any:
    view = context.make_array(_ARRAY)(context, builder, array)
    if context.enable_boundscheck:
        for place in (start, builder.add(start, start.type(WIDTH - 1))):
            cgutils.do_boundscheck(context, builder, place, view.nitems)
    return builder.bitcast(builder.gep(view.data, [start]), _VECTOR.as_pointer())


def _emit_load(context: Any, builder: Any, array: Any, start: Any) -> Any:
    return builder.load(_address(context, builder, array, start), align=8, typ=_VECTOR)


def _emit_store(context: Any, builder: Any, array: Any, start: Any, lanes: Any) -> Any:
    builder.store(lanes, _address(context, builder, array, start), align=8)
    return context.get_dummy_value()


def _emit_spread(_: Any, builder: Any, value: Any) -> Any:
    first = builder.insert_element(_VECTOR(ir.Undefined), value, ir.IntType(32)(0))
    return _shuffled(builder, first, [0] * WIDTH)


def _emit_if_below(_: Any, builder: Any, value: Any, limit: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", value, limit), then, otherwise)


def _emit_as_exponent(_: Any, builder: Any, lanes: Any) -> Any:
    shifted = builder.shl(builder.bitcast(lanes, _BITS), _BITS([_MANTISSA_BITS] * WIDTH))
    return builder.bitcast(shifted, _VECTOR)


def _elementwise(instruction: str) -> _Emitter:
    def emit(context: Any, builder: Any, *operands: Any) -> Any:
        lanes = [x if x.type == _VECTOR else _emit_spread(context, builder, x) for x in operands]
        return getattr(builder, instruction)(*lanes, flags=["contract"])  # a * b + c may be fused

    return emit


def _by_halves(instruction: str) -> _Emitter:
    def emit(_: Any, builder: Any, lanes: Any) -> Any:
        while half := lanes.type.count // 2:
            low = _shuffled(builder, lanes, list(range(half)))
            high = _shuffled(builder, lanes, list(range(half, 2 * half)))
            lanes = getattr(builder, instruction)(low, high)
        return builder.extract_element(lanes, ir.IntType(32)(0))

    return emit


_OPERANDS = (
    _LANES(_LANES, _LANES),
    _LANES(_LANES, types.float64),
    _LANES(types.float64, _LANES),
)
_compiled_as(_elementwise("fadd"), *_OPERANDS)(operator.add)
_compiled_as(_elementwise("fsub"), *_OPERANDS)(operator.sub)
_compiled_as(_elementwise("fmul"), *_OPERANDS)(operator.mul)
_compiled_as(_elementwise("fdiv"), *_OPERANDS)(operator.truediv)


@_compiled_as(_emit_load, _LANES(_ARRAY, types.intp))
def load(array: Floats, start: int) -> Lanes:
    return array[start : start + WIDTH].copy()


@_compiled_as(_emit_store, types.none(_ARRAY, types.intp, _LANES))
def store(array: Floats, start: int, lanes: Lanes) -> None:
    array[start : start + WIDTH] = lanes


@_compiled_as(_emit_spread, _LANES(types.float64))
def spread(value: float) -> Lanes:
    return np.full(WIDTH, value)


@_compiled_as(_emit_if_below, _LANES(_LANES, _LANES, _LANES, _LANES))
def if_below(value: Lanes, limit: Lanes, then: Lanes, otherwise: Lanes) -> Lanes:
    return np.where(value < limit, then, otherwise)


@_compiled_as(_emit_as_exponent, _LANES(_LANES))
def as_exponent(lanes: Lanes) -> Lanes:
    """The doubles whose exponent fields are the lowest bits of `lanes`."""
    return (lanes.view(np.int64) << _MANTISSA_BITS).view(np.float64)


@_compiled_as(_by_halves("fadd"), types.float64(_LANES))
def total(lanes: Lanes) -> float:
    return float(lanes.sum())


@_compiled_as(_by_halves("fmul"), types.float64(_LANES))
def product(lanes: Lanes) -> float:
    return float(lanes.prod())
