"""A few doubles in one vector register, for use inside kernels.

Numba vectorises long plain loops by itself. The knot search has short loops over scattered rows,
which it leaves scalar, so those are written with this type. Lanes add, subtract, multiply and
divide, with each other or with a double on the right. An array is read in blocks as wide as the
lanes: block 2 of width 4 is elements 8 to 11.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Lanes: TypeAlias = Any


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(name=f"Lanes{width}")

    @property
    def vector(self) -> Any:
        return ir.VectorType(ir.DoubleType(), self.width)


register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))


def _lane(index: int) -> Any:
    return ir.IntType(32)(index)


def _broadcast(builder: Any, kind: _LanesType, value: Any) -> Any:
    if value.type == kind.vector:
        return value
    first = builder.insert_element(kind.vector(None), value, _lane(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), kind.width)(None))


def _define_operator(symbol: Callable[..., Any], instruction: str) -> None:
    def result_type(left: Any, right: Any) -> Any:
        return left if isinstance(left, _LanesType) and right in (left, types.float64) else None

    def emit(_context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        right = _broadcast(builder, signature.return_type, operands[1])
        return getattr(builder, instruction)(operands[0], right, flags=["contract"])

    type_callable(symbol)(lambda _context: result_type)
    lower_builtin(symbol, _LanesType, _LanesType)(emit)
    lower_builtin(symbol, _LanesType, types.Float)(emit)


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")


def _block_address(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    array_type, _, kind = signature.args
    array = context.make_array(array_type)(context, builder, operands[0])
    start = builder.mul(operands[1], operands[1].type(kind.width))
    if context.enable_boundscheck:
        last = builder.add(start, start.type(kind.width - 1))
        cgutils.do_boundscheck(context, builder, last, array.nitems)
    return builder.bitcast(builder.gep(array.data, [start]), kind.vector.as_pointer())


def _zeros(_typing: Any, width: Any) -> Any:
    """Lanes of a constant width, all 0."""
    if not isinstance(width, types.IntegerLiteral):
        return None
    kind = _LanesType(width.literal_value)
    return kind(width), lambda *_: kind.vector(None)


def _load(_typing: Any, array: Any, block: Any, like: Any) -> Any:
    """One block of a contiguous array, as wide as ``like``."""

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        return builder.load(_block_address(context, builder, signature, operands), align=8)

    return like(array, types.int64, like), emit


def _store(_typing: Any, array: Any, block: Any, value: Any) -> Any:
    """Write one block of a contiguous array."""

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> None:
        builder.store(operands[2], _block_address(context, builder, signature, operands), align=8)

    return types.none(array, types.int64, value), emit


def _store_column(_typing: Any, matrix: Any, column: Any, value: Any) -> Any:
    """Write lane i to ``matrix[i, column]``."""

    def emit(context: Any, builder: Any, _signature: Any, operands: Any) -> None:
        array = context.make_array(matrix)(context, builder, operands[0])
        for lane in range(value.width):
            place = [operands[1].type(lane), operands[1]]
            address = cgutils.get_item_pointer(
                context, builder, matrix, array, place, boundscheck=context.enable_boundscheck
            )
            builder.store(builder.extract_element(operands[2], _lane(lane)), address)

    return types.none(matrix, types.int64, value), emit


def _if_less(_typing: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """Lane by lane, ``then if a < b else otherwise``."""

    def emit(_context: Any, builder: Any, _signature: Any, operands: Any) -> Any:
        left, right, yes, no = (_broadcast(builder, a, operand) for operand in operands)
        return builder.select(builder.fcmp_ordered("<", left, right), yes, no)

    return a(a, b, then, otherwise), emit


def _largest(_typing: Any, value: Any) -> Any:
    """The largest lane."""

    def emit(_context: Any, builder: Any, _signature: Any, operands: Any) -> Any:
        best, *others = (builder.extract_element(operands[0], _lane(i)) for i in range(value.width))
        for other in others:
            best = builder.select(builder.fcmp_ordered("<", best, other), other, best)
        return best

    return types.float64(value), emit


zeros = intrinsic(prefer_literal=True)(_zeros)
load = intrinsic(_load)
store = intrinsic(_store)
store_column = intrinsic(_store_column)
if_less = intrinsic(_if_less)
largest = intrinsic(_largest)
