"""Several numbers in one value, which LLVM maps onto the machine's vector registers. For kernels.

Numba vectorises long plain loops by itself. The engines' hot loops are too short or too scattered
for that to pay, so they are written with lanes. A fixed width also fixes the order of every sum.

An engine makes its ``load`` and ``spread`` with `loader` and `spreader`; the rest works on lanes of
any width and dtype. Lanes take ``+ - * /`` with each other and with a number of their own dtype.
That is plain IEEE arithmetic, lane by lane, unless they are ``fused``: then ``a * b + c`` may be
rounded only once.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, TypeAlias, cast

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike, NDArray

Lanes: TypeAlias = Any
Instruction: TypeAlias = Callable[..., Any]

_INDEX = ir.IntType(32)
_CACHE_LINE = 64
_MANTISSA_BITS = 52


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """Zeros that start on a cache line, so that loading lanes touches no more lines than needed."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    spare = np.zeros(size + _CACHE_LINE, np.uint8)
    return np.ndarray(shape, dtype, spare, -spare.ctypes.data % _CACHE_LINE)


def instruction(definition: Callable[..., Any]) -> Instruction:
    """A function for kernels whose ``definition`` returns its signature and its LLVM emitter."""
    return cast(Instruction, intrinsic(definition))


class _Kind(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, width: int, fused: bool) -> None:
        self.dtype, self.width, self.fused = dtype, width, fused
        self.is_float = isinstance(dtype, types.Float)
        super().__init__(f"Lanes({dtype}, {width}, {fused})")

    def of(self, dtype: Any) -> "_Kind":
        return _Kind(dtype, self.width, self.fused)


@register_model(_Kind)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _Kind) -> None:
        element = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, kind.width))


def _common_kind(*operands: Any) -> Any:
    """The kind of some lanes and plain numbers of their dtype, or None for anything else."""
    kind = next((operand for operand in operands if isinstance(operand, _Kind)), None)
    fits = kind is not None and all(operand in (kind, kind.dtype) for operand in operands)
    return kind if fits else None


def _shuffle(builder: Any, vector: Any, places: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INDEX, len(places))(places))


def _broadcast(builder: Any, kind: _Kind, value: Any) -> Any:
    if isinstance(value.type, ir.VectorType):
        return value
    first = builder.insert_element(ir.VectorType(value.type, kind.width)(None), value, _INDEX(0))
    return _shuffle(builder, first, [0] * kind.width)


def _arithmetic(builder: Any, kind: _Kind, name: str, *operands: Any) -> Any:
    flags = ["contract"] if kind.fused and kind.is_float else []
    return getattr(builder, f"f{name}" if kind.is_float else name)(*operands, flags=flags)


def _define_operator(operation: Any, name: str) -> None:
    def emit(_context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        kind = signature.return_type
        return _arithmetic(builder, kind, name, *(_broadcast(builder, kind, x) for x in operands))

    type_callable(operation)(lambda _context: lambda left, right: _common_kind(left, right))
    for sides in (_Kind, _Kind), (_Kind, types.Number), (types.Number, _Kind):
        lower_builtin(operation, *sides)(emit)


_define_operator(operator.add, "add")
_define_operator(operator.sub, "sub")
_define_operator(operator.mul, "mul")
_define_operator(operator.truediv, "div")


def _address(context: Any, builder: Any, array_type: Any, kind: _Kind, array: Any, at: Any) -> Any:
    assert array_type.layout == "C"
    view = context.make_array(array_type)(context, builder, array)
    if context.enable_boundscheck:
        for end in (at, builder.add(at, at.type(kind.width - 1))):
            cgutils.do_boundscheck(context, builder, end, view.nitems)
    return builder.bitcast(builder.gep(view.data, [at]), context.get_value_type(kind).as_pointer())


def _emit_load(unit: int) -> Instruction:
    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        at, kind = builder.mul(operands[1], operands[1].type(unit)), signature.return_type
        address = _address(context, builder, signature.args[0], kind, operands[0], at)
        return builder.load(address, align=1)

    return emit


def _storing(array: Any, lanes: _Kind, unit: int) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, operands: Any) -> None:
        at = builder.mul(operands[1], operands[1].type(unit))
        address = _address(context, builder, array, lanes, operands[0], at)
        builder.store(operands[2], address, align=1)

    return types.void(array, types.intp, lanes.of(array.dtype)), emit


def loader(width: int, fused: bool = False) -> Instruction:
    """``load(array, offset)``: the entries of a contiguous array from a flat offset on."""

    def load(_typing: Any, array: Any, offset: Any) -> Any:
        return _Kind(array.dtype, width, fused)(array, types.intp), _emit_load(1)

    return instruction(load)


def spreader(width: int, fused: bool = False) -> Instruction:
    """``spread(value, dtype)``: one number in every lane."""

    def spread(_typing: Any, value: Any, dtype: Any) -> Any:
        kind = _Kind(dtype.dtype, width, fused)
        return kind(kind.dtype, dtype), lambda _context, b, _signature, x: _broadcast(b, kind, x[0])

    return instruction(spread)


@instruction
def store(_typing: Any, array: Any, offset: Any, lanes: Any) -> Any:
    """Write lanes to a contiguous array from a flat offset on."""
    return _storing(array, lanes, 1)


@instruction
def load_block(_typing: Any, array: Any, block: Any, like: Any) -> Any:
    """One block of a contiguous array, as wide as ``like``: block 2 of width 4 is 8 to 11."""
    return like.of(array.dtype)(array, types.intp, like), _emit_load(like.width)


@instruction
def store_block(_typing: Any, array: Any, block: Any, lanes: Any) -> Any:
    """Write one block of a contiguous array."""
    return _storing(array, lanes, lanes.width)


@instruction
def store_column(_typing: Any, matrix: Any, column: Any, lanes: Any) -> Any:
    """Write lane i to ``matrix[i, column]``."""

    def emit(context: Any, builder: Any, _signature: Any, operands: Any) -> None:
        array = context.make_array(matrix)(context, builder, operands[0])
        for lane in range(lanes.width):
            place = [operands[1].type(lane), operands[1]]
            address = cgutils.get_item_pointer(
                context, builder, matrix, array, place, boundscheck=context.enable_boundscheck
            )
            builder.store(builder.extract_element(operands[2], _INDEX(lane)), address)

    return types.void(matrix, types.intp, lanes), emit


def _exceeds(builder: Any, kind: _Kind, *sides: Any) -> Any:
    """Integers compare as signed, which is faster: keep unsigned ones below their top bit."""
    compare = builder.fcmp_ordered if kind.is_float else builder.icmp_signed
    return compare(">", *(_broadcast(builder, kind, side) for side in sides))


@instruction
def where_above(_typing: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """``then`` in the lanes where ``left > right``, else ``otherwise``. Any may be a number."""
    compared = _common_kind(left, right)
    result = _common_kind(then, otherwise) or compared.of(then)

    def emit(_context: Any, builder: Any, _signature: Any, operands: Any) -> Any:
        choices = (_broadcast(builder, result, operand) for operand in operands[2:])
        return builder.select(_exceeds(builder, compared, *operands[:2]), *choices)

    return result(left, right, then, otherwise), emit


@instruction
def bits_above(_typing: Any, left: Any, right: Any) -> Any:
    """An integer with a bit set for each lane where ``left > right``."""

    def emit(_context: Any, builder: Any, _signature: Any, operands: Any) -> Any:
        bits = builder.bitcast(_exceeds(builder, left, *operands), ir.IntType(left.width))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(left, left), emit


def _by_halves(lanes: _Kind, combine: Callable[[Any, Any, Any], Any]) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, operands: Any) -> Any:
        vector = operands[0]
        while half := vector.type.count // 2:
            low, high = (_shuffle(builder, vector, [*range(at, at + half)]) for at in (0, half))
            vector = combine(builder, low, high)
        return builder.extract_element(vector, _INDEX(0))

    return lanes.dtype(lanes), emit


@instruction
def total(_typing: Any, lanes: Any) -> Any:
    """The sum of the lanes, added pairwise."""
    return _by_halves(lanes, lambda builder, a, b: _arithmetic(builder, lanes, "add", a, b))


@instruction
def product(_typing: Any, lanes: Any) -> Any:
    """The product of the lanes."""
    return _by_halves(lanes, lambda builder, a, b: _arithmetic(builder, lanes, "mul", a, b))


@instruction
def largest(_typing: Any, lanes: Any) -> Any:
    """The largest lane."""
    return _by_halves(
        lanes, lambda builder, a, b: builder.select(_exceeds(builder, lanes, b, a), b, a)
    )


def _call(builder: Any, name: str, vector: Any) -> Any:
    kind = ir.FunctionType(vector.type, [vector.type])
    name = f"llvm.{name}.v{vector.type.count}{vector.type.element.intrinsic_name}"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [vector])


@instruction
def sqrt(_typing: Any, lanes: Any) -> Any:
    """Square roots."""
    return lanes(lanes), lambda _context, builder, _signature, x: _call(builder, "sqrt", x[0])


@instruction
def to_int32(_typing: Any, lanes: Any) -> Any:
    """Floats rounded to the nearest integer."""

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        rounded = _call(builder, "rint", operands[0])
        return builder.fptosi(rounded, context.get_value_type(signature.return_type))

    return lanes.of(types.int32)(lanes), emit


@instruction
def to_float32(_typing: Any, lanes: Any) -> Any:
    """Integers as single floats."""

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        return builder.sitofp(operands[0], context.get_value_type(signature.return_type))

    return lanes.of(types.float32)(lanes), emit


@instruction
def as_exponent(_typing: Any, lanes: Any) -> Any:
    """The doubles whose exponent fields are the lowest bits of these doubles."""

    def emit(_context: Any, builder: Any, _signature: Any, operands: Any) -> Any:
        bits = ir.VectorType(ir.IntType(64), lanes.width)
        shift = bits([_MANTISSA_BITS] * lanes.width)
        shifted = builder.shl(builder.bitcast(operands[0], bits), shift)
        return builder.bitcast(shifted, operands[0].type)

    return lanes(lanes), emit
