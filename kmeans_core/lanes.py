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


def _shuffle(builder: Any, value: Any, order: Any) -> Any:
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(order)), list(order))
    return builder.shuffle_vector(value, value, mask)


def _spread(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    blank = ir.Constant(context.get_value_type(signature.return_type), ir.Undefined)
    return _shuffle(builder, builder.insert_element(blank, args[0], ir.IntType(32)(0)), [0] * WIDTH)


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
_compile(spread, (types.Float,), _LanesType, _spread)
_compile(total, (_LanesType,), lambda lanes: lanes.dtype, _total)
_arithmetic(operator.add, 2, ir.IRBuilder.fadd)
_arithmetic(operator.sub, 2, ir.IRBuilder.fsub)
_arithmetic(operator.mul, 2, ir.IRBuilder.fmul)
_arithmetic(multiply_add, 3, _llvm("fmuladd"))
_arithmetic(root, 1, _llvm("sqrt"))
_arithmetic(if_less, 4, _if_less)
