"""Sixteen numbers in one value, which LLVM maps onto the machine's vector registers.

A row of a tree's node is too short for automatic vectorisation to pay. Arithmetic on lanes is
plain IEEE arithmetic, lane by lane, so a sum over rows keeps R's order and rounding.
"""

import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, models, register_model, type_callable

from .compiling import instruction

LANES = 16

_INDEX = ir.IntType(32)
_ARITHMETIC = {
    operator.add: "add",
    operator.sub: "sub",
    operator.mul: "mul",
    operator.truediv: "div",
}


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        self.is_float = isinstance(dtype, types.Float)
        super().__init__(f"Lanes({dtype})")


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, LANES))


def _define_operator(operation: Any, name: str) -> None:
    def result_type(left: Any, right: Any) -> Any:
        return left if isinstance(left, _Lanes) and left == right else None

    def emit(_context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        return getattr(builder, f"f{name}" if signature.return_type.is_float else name)(*operands)

    type_callable(operation)(lambda _context: result_type)
    lower_builtin(operation, _Lanes, _Lanes)(emit)


register_model(_Lanes)(_LanesModel)
for _operation, _name in _ARITHMETIC.items():
    _define_operator(_operation, _name)


def _address(context: Any, builder: Any, kind: Any, array: Any, offset: Any) -> Any:
    assert kind.layout == "C"
    view = context.make_array(kind)(context, builder, array)
    if context.enable_boundscheck:
        for end in (offset, builder.add(offset, offset.type(LANES - 1))):
            cgutils.do_boundscheck(context, builder, end, view.nitems)
    vector = context.get_value_type(_Lanes(kind.dtype))
    return builder.bitcast(builder.gep(view.data, [offset]), vector.as_pointer())


def _call(builder: Any, name: str, vector: Any) -> Any:
    kind = ir.FunctionType(vector.type, [vector.type])
    name = f"llvm.{name}.v{LANES}{vector.type.element.intrinsic_name}"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [vector])


def _shuffle(builder: Any, vector: Any, places: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INDEX, len(places))(places))


def _exceeds(builder: Any, lanes: _Lanes, left: Any, right: Any) -> Any:
    """Integers compare as signed, which is faster: keep unsigned ones below their top bit."""
    return (builder.fcmp_ordered if lanes.is_float else builder.icmp_signed)(">", left, right)


@instruction
def load(_typing: Any, array: Any, offset: Any) -> Any:
    """The entries of a contiguous array from a flat offset on."""

    def emit(context: Any, builder: Any, _signature: Any, operands: Any) -> Any:
        return builder.load(_address(context, builder, array, *operands), align=1)

    return _Lanes(array.dtype)(array, types.intp), emit


@instruction
def store(_typing: Any, array: Any, offset: Any, lanes: Any) -> Any:
    """Write lanes to a contiguous array from a flat offset on."""

    def emit(context: Any, builder: Any, _signature: Any, operands: Any) -> None:
        builder.store(operands[2], _address(context, builder, array, *operands[:2]), align=1)

    return types.void(array, types.intp, _Lanes(array.dtype)), emit


@instruction
def spread(_typing: Any, value: Any, dtype: Any) -> Any:
    """One number, as ``dtype``, in every lane."""

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        blank = context.get_value_type(signature.return_type)(None)
        first = builder.insert_element(blank, operands[0], _INDEX(0))
        return _shuffle(builder, first, [0] * LANES)

    return _Lanes(dtype.dtype)(dtype.dtype, dtype), emit


@instruction
def to_int32(_typing: Any, lanes: Any) -> Any:
    """Floats rounded to the nearest integer."""

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        rounded = _call(builder, "rint", operands[0])
        return builder.fptosi(rounded, context.get_value_type(signature.return_type))

    return _Lanes(types.int32)(lanes), emit


@instruction
def to_float32(_typing: Any, lanes: Any) -> Any:
    """Integers as single floats."""

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        return builder.sitofp(operands[0], context.get_value_type(signature.return_type))

    return _Lanes(types.float32)(lanes), emit


@instruction
def sqrt(_typing: Any, lanes: Any) -> Any:
    """Square roots."""
    return lanes(lanes), lambda _context, builder, _signature, x: _call(builder, "sqrt", x[0])


@instruction
def where_above(_typing: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """``then`` in the lanes where ``left > right``, and ``otherwise`` in the rest."""

    def emit(_context: Any, builder: Any, _signature: Any, operands: Any) -> Any:
        return builder.select(_exceeds(builder, left, *operands[:2]), *operands[2:])

    return then(left, left, then, then), emit


@instruction
def bits_above(_typing: Any, left: Any, right: Any) -> Any:
    """An integer with a bit set for each lane where ``left > right``."""

    def emit(_context: Any, builder: Any, _signature: Any, operands: Any) -> Any:
        bits = builder.bitcast(_exceeds(builder, left, *operands), ir.IntType(LANES))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(left, left), emit


@instruction
def total(_typing: Any, lanes: Any) -> Any:
    """The sum of the lanes, added pairwise."""

    def emit(_context: Any, builder: Any, _signature: Any, operands: Any) -> Any:
        add, vector = builder.fadd if lanes.is_float else builder.add, operands[0]
        while (count := vector.type.count) > 1:
            low, high = range(count // 2), range(count // 2, count)
            vector = add(_shuffle(builder, vector, [*low]), _shuffle(builder, vector, [*high]))
        return builder.extract_element(vector, _INDEX(0))

    return lanes.dtype(lanes), emit
