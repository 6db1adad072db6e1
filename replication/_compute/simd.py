"""SIMD vectors for kernels: `LANES` numbers in one value, which LLVM maps onto any processor.

Inside a kernel, arithmetic, `abs`, `min` and `max` work lane by lane, and a scalar operand stands
for itself in every lane. A comparison gives an integer *mask* whose bit k is the answer in lane k.
Nothing is reordered or fused, so a lane holds exactly what scalar code would compute.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike, NDArray

from replication._compute.compiling import lowest_bit, primitive, step

LANES = 16
_CACHE_LINE = 64

Lanes: TypeAlias = Any
"""A vector, or a scalar in its place. Vectors exist only in compiled code."""


def buffer(size: int, dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """Zeros that start on a cache line, with room for a whole vector at any index up to `size`."""
    raw = np.zeros((size + LANES) * np.dtype(dtype).itemsize + _CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start : start - _CACHE_LINE].view(dtype)


class _Vector(types.Type):
    def __init__(self, dtype: Any, count: int = LANES) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Lanes({dtype}, {count})")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _Vector) -> None:
        item = manager.lookup(vector.dtype).get_value_type()
        lowered = ir.VectorType(item, vector.count)
        super().__init__(manager, vector, lowered)  # type: ignore[no-untyped-call]


def _common(*kinds: Any) -> _Vector:
    """The type of the first vector among the operands, or else a vector of the first scalar."""
    vectors = [kind for kind in kinds if isinstance(kind, _Vector)]
    return vectors[0] if vectors else _Vector(types.unliteral(kinds[0]))


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    indices = ir.Constant(ir.VectorType(ir.IntType(32), len(order)), order)
    return builder.shuffle_vector(vector, vector, indices)


def _widen(context: Any, builder: Any, value: Any, kind: Any, vector: _Vector) -> Any:
    if isinstance(kind, _Vector):
        return value
    item = context.cast(builder, value, kind, vector.dtype)
    blank = ir.Constant(context.get_value_type(vector), None)
    return _shuffle(
        builder, builder.insert_element(blank, item, ir.IntType(32)(0)), [0] * vector.count
    )


def _test(builder: Any, symbol: str, x: Any, y: Any) -> Any:
    integers = isinstance(x.type.element, ir.IntType)
    return (builder.icmp_signed if integers else builder.fcmp_ordered)(symbol, x, y)


def _mask(symbol: str) -> Callable[..., Any]:
    return lambda builder, x, y: builder.zext(
        builder.bitcast(_test(builder, symbol, x, y), ir.IntType(LANES)), ir.IntType(64)
    )


def _choice(symbol: str) -> Callable[..., Any]:
    return lambda builder, x, y: builder.select(_test(builder, symbol, x, y), x, y)


def _llvm(name: str) -> Callable[..., Any]:
    def emit(builder: Any, x: Any) -> Any:
        signature, full_name = ir.FunctionType(x.type, [x.type]), f"llvm.{name}.v{LANES}f64"
        return builder.call(
            cgutils.get_or_insert_function(builder.module, signature, full_name), [x]
        )

    return emit


def _define(function: Any, emit: Callable[..., Any], arity: int = 2, result: Any = None) -> None:
    """Teach numba `function` of operands of which at least one is a vector."""

    def binary(x: Any, y: Any) -> Any:
        if isinstance(x, _Vector) or isinstance(y, _Vector):
            return result or _common(x, y)
        return None

    def unary(x: Any) -> Any:
        return binary(x, x)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector, operands = _common(*signature.args), zip(values, signature.args, strict=True)
        return emit(builder, *(_widen(context, builder, *each, vector) for each in operands))

    type_callable(function)(lambda _context: unary if arity == 1 else binary)
    mixed = [(_Vector, types.Number), (types.Number, _Vector)] if arity == 2 else []
    for operands in [(_Vector,) * arity, *mixed]:
        lower_builtin(function, *operands)(lower)


# Arithmetic is for float lanes (abs and sqrt for float64), and bit operations for integer lanes.
_define(operator.add, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.fmul)
_define(abs, _llvm("fabs"), arity=1)
_define(np.sqrt, _llvm("sqrt"), arity=1)
_define(operator.and_, ir.IRBuilder.and_)
_define(operator.or_, ir.IRBuilder.or_)
_define(operator.xor, ir.IRBuilder.xor)
_define(operator.rshift, ir.IRBuilder.lshr)
_define(min, _choice("<"))
_define(max, _choice(">"))
_define(operator.lt, _mask("<"), result=types.int64)
_define(operator.eq, _mask("=="), result=types.int64)
_define(operator.ne, _mask("!="), result=types.int64)


def _address(builder: Any, pointer: Any, at: Any, vector: Any) -> Any:
    return builder.bitcast(builder.gep(pointer, [at]), vector.as_pointer())


def _load(vector: _Vector, pointer: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        address = _address(builder, values[0], values[1], context.get_value_type(vector))
        return builder.load(address, align=1)

    return vector(pointer, types.int64), emit


@primitive
def load(_typing: Any, pointer: Any, at: Any) -> Any:
    """`pointer[at : at + LANES]`."""
    return _load(_Vector(pointer.dtype), pointer)


@primitive
def load_half(_typing: Any, pointer: Any, at: Any) -> Any:
    """`pointer[at : at + LANES // 2]`. A half vector takes arithmetic and `lane`, but no mask."""
    return _load(_Vector(pointer.dtype, LANES // 2), pointer)


@primitive
def multiply_add(_typing: Any, x: Any, y: Any, z: Any) -> Any:
    """`x * y + z` in float32, where x is a vector. This alone is fused, if the processor can."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        wide = [_widen(context, builder, *at, x) for at in zip(values, signature.args, strict=True)]
        kind = ir.FunctionType(wide[0].type, [wide[0].type] * 3)
        name = f"llvm.fmuladd.v{x.count}f32"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), wide)

    return x(x, y, z), emit


@primitive
def store(_typing: Any, pointer: Any, at: Any, value: Any) -> Any:
    """`pointer[at : at + LANES] = value`."""

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        vector = _widen(context, builder, values[2], value, _Vector(pointer.dtype))
        builder.store(vector, _address(builder, values[0], values[1], vector.type), align=1)

    return types.void(pointer, types.int64, value), emit


@primitive
def spread(_typing: Any, value: Any) -> Any:
    """A vector with `value` in every lane."""

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return _widen(context, builder, values[0], value, _common(value))

    return _common(value)(value), emit


@primitive
def where(_typing: Any, mask: Any, chosen: Any, other: Any) -> Any:
    """`chosen` in the lanes of `mask`, and `other` in the rest."""
    vector = _common(chosen, other)

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        bits = builder.trunc(values[0], ir.IntType(LANES))
        return builder.select(
            builder.bitcast(bits, ir.VectorType(ir.IntType(1), LANES)),
            _widen(context, builder, values[1], chosen, vector),
            _widen(context, builder, values[2], other, vector),
        )

    return vector(types.int64, chosen, other), emit


@primitive
def lane(_typing: Any, vector: Any, at: Any) -> Any:
    """`vector[at]`."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.extract_element(*values)

    return vector.dtype(vector, types.int64), emit


@primitive
def look_up(_typing: Any, table: Any, indices: Any) -> Any:
    """`table[indices % LANES]`: one instruction with AVX-512, and a few on half vectors without."""

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        if "+avx512f" in context.codegen().magic_tuple()[-1]:
            return _permute(builder, *values)
        tables, found = _halves(builder, values[0]), []
        for part in _halves(builder, values[1]):
            upper = builder.and_(part, _constant(part, LANES // 2))
            low, high = (_permute(builder, each, part) for each in tables)
            found.append(builder.select(_test(builder, "==", upper, _constant(part, 0)), low, high))
        return builder.shuffle_vector(*found, ir.Constant(values[1].type, [*range(LANES)]))

    return table(table, indices), emit


def _permute(builder: Any, table: Any, indices: Any) -> Any:
    """LLVM knows this pattern when the vectors are of the processor's own width."""
    chosen = builder.and_(indices, _constant(indices, table.type.count - 1))
    found = ir.Constant(table.type, None)
    for k in map(ir.IntType(32), range(table.type.count)):
        item = builder.extract_element(table, builder.extract_element(chosen, k))
        found = builder.insert_element(found, item, k)
    return found


def _constant(like: Any, value: int) -> Any:
    return ir.Constant(like.type, [value] * like.type.count)


def _halves(builder: Any, vector: Any) -> list[Any]:
    half = vector.type.count // 2
    return [_shuffle(builder, vector, [*range(at, at + half)]) for at in (0, half)]


def _reduction(combine: Callable[..., Any]) -> Any:
    """Fold a vector in half until one lane is left."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        vector = values[0]
        while vector.type.count > 1:
            vector = combine(builder, *_halves(builder, vector))
        return builder.extract_element(vector, ir.IntType(32)(0))

    return primitive(lambda _typing, vector: (vector.dtype(vector), emit))


least = _reduction(_choice("<"))
total = _reduction(ir.IRBuilder.fadd)


@step
def fill(pointer: NDArray[Any], size: int, value: float) -> None:
    """Set the first `size` items, rounded up to whole vectors."""
    for at in range(0, size, LANES):
        store(pointer, at, value)


@step
def argmin(values: Lanes, starts: Lanes) -> tuple[float, int]:
    """The least value and its index, where lane k came from the index `starts[k] + k`."""
    value = least(values)
    k = lowest_bit(values == value)
    return value, lane(starts, k) + k
