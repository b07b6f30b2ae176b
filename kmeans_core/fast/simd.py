"""Vector instructions on WIDTH numbers at once. Only compiled code can call these.

Each intrinsic gets Numba's types, and returns a signature and a function that emits LLVM code.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from kmeans_core.fast.compiling import call_function, inline, intrinsic
from kmeans_core.plain import TILE

WIDTH = TILE
BLOCK = 8  # the side of a block that is transposed in registers
_AHEAD = 32  # how many rows early memory is prefetched
Vector = Any


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Vector({dtype})")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _VectorType) -> None:
        number = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(number, WIDTH))


def _emit(build: Callable[..., Any]) -> Callable[..., Any]:
    return lambda context, builder, signature, args: build(builder, *args)


def _define_operator(function: Any, build: Callable[..., Any]) -> None:
    type_callable(function)(lambda _: lambda a, b: a if isinstance(a, _VectorType) else None)
    lower_builtin(function, _VectorType, _VectorType)(_emit(build))


_define_operator(operator.add, ir.IRBuilder.fadd)
_define_operator(operator.sub, ir.IRBuilder.fsub)
_define_operator(operator.mul, ir.IRBuilder.fmul)


def _llvm(name: str) -> Callable[..., Any]:
    def build(builder: Any, *args: Any) -> Any:
        full_name = f"llvm.{name}.v{WIDTH}{args[0].type.element.intrinsic_name}"
        return call_function(builder, full_name, args[0].type, *args)

    return _emit(build)


def _shuffle(builder: Any, value: Any, order: Any, other: Any = None) -> Any:
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(order)), list(order))
    return builder.shuffle_vector(value, value if other is None else other, mask)


def _repeat(builder: Any, number: Any, count: int = WIDTH) -> Any:
    blank = ir.Constant(ir.VectorType(number.type, count), ir.Undefined)
    return _shuffle(builder, builder.insert_element(blank, number, ir.IntType(32)(0)), [0] * count)


def _row_address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array = signature.args[0]
    data = context.make_array(array)(context, builder, args[0]).data
    rows = builder.bitcast(data, context.get_value_type(_VectorType(array.dtype)).as_pointer())
    return builder.gep(rows, [args[1]])


@intrinsic
def load(_: Any, array: Any, row: Any) -> Any:
    """A row of a C-contiguous array of shape (rows, WIDTH)."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_row_address(context, builder, signature, args), align=4)

    return _VectorType(array.dtype)(array, types.intp), emit


@intrinsic
def store(_: Any, array: Any, row: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _row_address(context, builder, signature, args), align=4)

    return types.none(array, types.intp, value), emit


@intrinsic
def broadcast(_: Any, number: Any) -> Any:
    return _VectorType(number)(number), _emit(_repeat)


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, rounded once or twice as the processor prefers: for estimates only."""
    return a(a, b, c), _llvm("fmuladd")


@intrinsic
def sqrt(_: Any, a: Any) -> Any:
    return a(a), _llvm("sqrt")


@intrinsic
def if_less(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    def build(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)

    return then(a, b, then, otherwise), _emit(build)


@inline
def minimum(a: Vector, b: Vector) -> Vector:
    return if_less(a, b, a, b)


@inline
def maximum(a: Vector, b: Vector) -> Vector:
    return if_less(b, a, a, b)


@inline
def two_lowest(new: Vector, lowest: Vector, second: Vector) -> tuple[Vector, Vector]:
    """The lowest and the second lowest so far, with one more number in each place."""
    return minimum(new, lowest), minimum(maximum(new, lowest), second)


@intrinsic
def horizontal_sum(_: Any, a: Any) -> Any:
    """The sum of a vector's numbers, taken by halves so that every processor rounds alike."""

    def build(builder: Any, value: Any) -> Any:
        while half := value.type.count // 2:
            low, high = range(half), range(half, 2 * half)
            value = builder.fadd(_shuffle(builder, value, low), _shuffle(builder, value, high))
        return builder.extract_element(value, ir.IntType(32)(0))

    return a.dtype(a), _emit(build)


@intrinsic
def add_in_any_order(_: Any, total: Any, term: Any) -> Any:
    """total + term, of two floats, in a loop that the compiler may reorder: for estimates only."""
    return total(total, total), _emit(lambda builder, a, b: builder.fadd(a, b, flags=["reassoc"]))


@intrinsic
def add_pair_products(_: Any, totals: Any, a: Any, b: Any) -> Any:
    """Read each word of a and b as two int16, and add their two products to an int32 total."""

    def build(builder: Any, totals: Any, a: Any, b: Any) -> Any:
        halves, wholes = (ir.VectorType(ir.IntType(bits), 2 * WIDTH) for bits in (16, 32))
        products = builder.mul(*(builder.sext(builder.bitcast(x, halves), wholes) for x in (a, b)))
        even, odd = (_shuffle(builder, products, range(first, 2 * WIDTH, 2)) for first in (0, 1))
        return builder.add(totals, _opaque(builder, builder.add(even, odd)))

    return totals(totals, a, b), _emit(build)


def _opaque(builder: Any, value: Any) -> Any:
    """The same integers, fenced so that the compiler does not regroup the sum that made them."""
    floats = builder.bitcast(value, ir.VectorType(ir.FloatType(), WIDTH))
    fenced = call_function(builder, f"llvm.arithmetic.fence.v{WIDTH}f32", floats.type, floats)
    return builder.bitcast(fenced, value.type)


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The place of the lowest 1 of an integer."""
    return bits(bits), _emit(lambda builder, a: builder.cttz(a, ir.IntType(1)(1)))


@intrinsic
def to_singles(_: Any, integers: Any) -> Any:
    singles = ir.VectorType(ir.FloatType(), WIDTH)
    return _VectorType(types.float32)(integers), _emit(
        lambda builder, a: builder.sitofp(a, singles)
    )


def _prefetch(builder: Any, pointer: Any) -> None:
    to_read, to_keep, data = (ir.IntType(32)(flag) for flag in (0, 3, 1))
    address = builder.bitcast(pointer, cgutils.voidptr_t)
    call_function(builder, "llvm.prefetch.p0", ir.VoidType(), address, to_read, to_keep, data)


@intrinsic
def prefetch(_: Any, array: Any) -> Any:
    """Ask for the start of an array to be brought into the cache."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        _prefetch(builder, context.make_array(array)(context, builder, args[0]).data)

    return types.none(array), emit


@intrinsic
def transpose_rows(_: Any, table: Any, rows: Any, tile: Any, slot: Any) -> Any:
    """tile[:, slots] = table[rows[slots]].T, for BLOCK slots. The last row fills them up."""
    return types.none(table, rows, tile, types.intp), _transpose_rows


def _transpose_rows(context: Any, builder: Any, signature: Any, args: Any) -> None:
    table, rows, tile = (
        context.make_array(kind)(context, builder, value)
        for kind, value in zip(signature.args[:3], args, strict=False)
    )
    slot, width, number = args[3], builder.extract_value(table.shape, 1), args[3].type
    line_pointer = ir.VectorType(ir.FloatType(), BLOCK).as_pointer()

    def lower(a: Any, b: Any) -> Any:
        return builder.select(builder.icmp_signed("<", a, b), a, b)

    def start_of(offset: int) -> Any:
        place = lower(builder.add(slot, number(offset)), builder.sub(rows.nitems, number(1)))
        row = builder.zext(builder.load(builder.gep(rows.data, [place])), number)
        return builder.gep(table.data, [builder.mul(row, width)])

    def line_at(start: Any, word: Any) -> Any:
        return builder.bitcast(builder.gep(start, [word]), line_pointer)

    starts = [(start_of(offset), start_of(offset + _AHEAD)) for offset in range(BLOCK)]
    with cgutils.for_range_slice(builder, number(0), width, number(BLOCK)) as (word, _):
        word = lower(word, builder.sub(width, number(BLOCK)))  # the last block overlaps
        lines = []
        for start, later in starts:
            _prefetch(builder, line_at(later, word))
            lines.append(builder.load(line_at(start, word), align=4))
        corner = builder.gep(tile.data, [builder.add(builder.mul(word, number(WIDTH)), slot)])
        for offset, line in enumerate(_transposed(builder, lines)):
            builder.store(line, line_at(corner, number(offset * WIDTH)), align=4)


def _transposed(builder: Any, lines: list[Any]) -> list[Any]:
    """Transpose each quarter, then swap two of them: few numbers cross a register's middle."""
    interleave = (0, 8, 1, 9, 4, 12, 5, 13), (2, 10, 3, 11, 6, 14, 7, 15)
    swap_halves = (0, 1, 2, 3, 8, 9, 10, 11), (4, 5, 6, 7, 12, 13, 14, 15)
    for apart, (first, second) in ((2, interleave), (1, interleave), (4, swap_halves)):
        lines = [
            _shuffle(builder, lines[i & ~apart], second if i & apart else first, lines[i | apart])
            for i in range(BLOCK)
        ]
    return lines
