"""Arithmetic on WIDTH numbers at once: vector instructions when compiled, else small arrays."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

WIDTH = 32
SQUARE = 8
_AHEAD = 32  # how many rows early memory is asked for
Lanes = NDArray[Any]


def load(array: NDArray[Any], row: int) -> Lanes:
    """A row of a C-contiguous array of shape (rows, WIDTH)."""
    return np.array(array[row])


def store(array: NDArray[Any], row: int, value: Lanes) -> None:
    array[row] = value


def spread(number: Any) -> Lanes:
    """The same number in every lane."""
    return np.full(WIDTH, number)


def multiply_add(a: Lanes, b: Lanes, c: Lanes) -> Lanes:
    """a * b + c, rounded once or twice as the processor prefers: for estimates only."""
    return np.asarray(a * b + c)


def if_less(a: Lanes, b: Lanes, then: Lanes, otherwise: Lanes) -> Lanes:
    return np.where(a < b, then, otherwise)


def root(a: Lanes) -> Lanes:
    return np.asarray(np.sqrt(a))


def total(a: Lanes) -> float:
    """The sum of the lanes, taken by halves so that every processor rounds alike."""
    while len(a) > 1:
        a = a[: len(a) // 2] + a[len(a) // 2 :]
    return float(a[0])


def turn_square(
    points: Lanes, rows: Lanes, centre: Lanes, scale: float, tile: Lanes, lane: int, axis: int
) -> None:
    """Shift, scale, narrow and transpose SQUARE columns of SQUARE rows into a tile."""
    lanes, axes = slice(lane, lane + SQUARE), slice(axis, axis + SQUARE)
    tile[axes, lanes] = ((points[rows[lanes], axes] - centre[axes]) * scale).T


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: _LanesType) -> None:
        number = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(number, WIDTH))


def _compile(function: Any, takes: tuple[Any, ...], gives: Any, emit: Callable[..., Any]) -> None:
    """Teach Numba a function: `gives` maps its first argument's type to the result's type."""

    def result(*given: Any) -> Any:
        fits = len(given) == len(takes) and all(map(isinstance, given, takes))
        return gives(given[0]) if fits else None

    typers = {
        1: lambda a: result(a),
        2: lambda a, b: result(a, b),
        3: lambda a, b, c: result(a, b, c),
        4: lambda a, b, c, d: result(a, b, c, d),
        7: lambda a, b, c, d, e, f, g: result(a, b, c, d, e, f, g),
    }
    type_callable(function)(lambda _: typers[len(takes)])
    lower_builtin(function, *takes)(emit)


def _arithmetic(function: Any, count: int, emit: Callable[..., Any]) -> None:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return emit(builder, *args)

    _compile(function, (_LanesType,) * count, lambda lanes: lanes, lower)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array, row = signature.args[:2]
    data = context.make_array(array)(context, builder, args[0]).data
    rows = builder.bitcast(data, context.get_value_type(_LanesType(array.dtype)).as_pointer())
    return builder.gep(rows, [context.cast(builder, args[1], row, types.intp)])


def _load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.load(_address(context, builder, signature, args), align=4)


def _store(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    builder.store(args[2], _address(context, builder, signature, args), align=4)
    return context.get_dummy_value()


def _shuffle(builder: Any, value: Any, order: Any, other: Any = None) -> Any:
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(order)), list(order))
    return builder.shuffle_vector(value, value if other is None else other, mask)


def _repeat(builder: Any, number: Any, count: int) -> Any:
    blank = ir.Constant(ir.VectorType(number.type, count), ir.Undefined)
    return _shuffle(builder, builder.insert_element(blank, number, ir.IntType(32)(0)), [0] * count)


def _spread(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _repeat(builder, args[0], WIDTH)


def _prefetch(builder: Any, pointer: Any) -> None:
    to_read, to_keep, data = (ir.IntType(32)(flag) for flag in (0, 3, 1))
    args = [builder.bitcast(pointer, cgutils.voidptr_t), to_read, to_keep, data]
    kind = ir.FunctionType(ir.VoidType(), [arg.type for arg in args])
    builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), args)


def _turn_square(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    points, rows, centre, scale, tile, lane, axis = range(7)

    def at(which: int, *index: Any, kind: Any = None) -> Any:
        array_type = signature.args[which]
        array = context.make_array(array_type)(context, builder, args[which])
        pointer = cgutils.get_item_pointer(context, builder, array_type, array, index)
        return pointer if kind is None else builder.bitcast(pointer, kind.as_pointer())

    def plus(which: int, offset: int) -> Any:
        return builder.add(args[which], args[which].type(offset))

    wide, narrow = ir.VectorType(ir.DoubleType(), SQUARE), ir.VectorType(ir.FloatType(), SQUARE)
    middle = builder.load(at(centre, args[axis], kind=wide), align=8)
    length = context.make_array(signature.args[rows])(context, builder, args[rows]).nitems
    more = builder.icmp_signed("<=", plus(lane, _AHEAD + SQUARE), length)
    ahead = builder.select(more, plus(lane, _AHEAD), args[lane])

    def numbers(first: Any, offset: int) -> Any:
        row = builder.load(at(rows, builder.add(first, first.type(offset))))
        return at(points, builder.zext(row, first.type), args[axis], kind=wide)

    lines = []
    for offset in range(SQUARE):
        _prefetch(builder, numbers(ahead, offset))
        line = builder.fsub(builder.load(numbers(args[lane], offset), align=8), middle)
        line = builder.fmul(line, _repeat(builder, args[scale], SQUARE))
        lines.append(builder.fptrunc(line, narrow))
    half = SQUARE // 2
    for _ in range(SQUARE.bit_length() - 1):  # this many perfect shuffles are a transposition
        lines = [
            _shuffle(builder, a, [start + i // 2 + i % 2 * SQUARE for i in range(SQUARE)], b)
            for a, b in zip(lines[:half], lines[half:], strict=True)
            for start in (0, half)
        ]
    for offset, line in enumerate(lines):
        builder.store(line, at(tile, plus(axis, offset), args[lane], kind=narrow), align=4)
    return context.get_dummy_value()


def _total(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    value = args[0]
    while half := value.type.count // 2:
        low, high = range(half), range(half, 2 * half)
        value = builder.fadd(_shuffle(builder, value, low), _shuffle(builder, value, high))
    return builder.extract_element(value, ir.IntType(32)(0))


def _llvm(name: str) -> Callable[..., Any]:
    def call(builder: Any, *args: Any) -> Any:
        vector = args[0].type
        kind = ir.FunctionType(vector, [vector] * len(args))
        full_name = f"llvm.{name}.v{WIDTH}{vector.element.intrinsic_name}"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, full_name), args)

    return call


def _if_less(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)


_compile(load, (types.Array, types.Integer), lambda array: _LanesType(array.dtype), _load)
_compile(store, (types.Array, types.Integer, _LanesType), lambda _: types.none, _store)
_compile(turn_square, (types.Type,) * 7, lambda _: types.none, _turn_square)
_compile(spread, (types.Float,), _LanesType, _spread)
_compile(total, (_LanesType,), lambda lanes: lanes.dtype, _total)
_arithmetic(operator.add, 2, ir.IRBuilder.fadd)
_arithmetic(operator.sub, 2, ir.IRBuilder.fsub)
_arithmetic(operator.mul, 2, ir.IRBuilder.fmul)
_arithmetic(multiply_add, 3, _llvm("fmuladd"))
_arithmetic(root, 1, _llvm("sqrt"))
_arithmetic(if_less, 4, _if_less)
