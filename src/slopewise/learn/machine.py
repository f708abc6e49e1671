"""The few machine operations that Numba has no spelling for."""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from slopewise.data.dataset import Floats

_WORD, _COUNT, _FLOAT = ir.IntType(32), ir.IntType(64), ir.DoubleType()


def address(context: Any, builder: Any, kind: Any, array: Any, offset: Any, to: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [offset]), to.as_pointer())


def _prefetch(_typing: Any, array: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> None:
        place = address(context, builder, array, values[0], values[1], ir.IntType(8))
        kind = ir.FunctionType(ir.VoidType(), [place.type, _WORD, _WORD, _WORD])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [place.type], kind)
        builder.call(hint, [place, _WORD(0), _WORD(3), _WORD(1)])

    return numba.void(array, offset), generate


def _power_of_two(_typing: Any, _rounded: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        bits = builder.bitcast(values[0], _COUNT)
        return builder.bitcast(
            builder.shl(builder.add(bits, bits.type(1023)), bits.type(52)), _FLOAT
        )

    return numba.float64(numba.float64), generate


def _stack_row(_typing: Any, count: Any) -> Any:
    kind = numba.float64[:, ::1]

    def generate(context: Any, builder: Any, _signature: Any, _values: Any) -> Any:
        array, length = context.make_array(kind)(context, builder), count.literal_value
        one, size, stride, item = (cgutils.intp_t(n) for n in (1, length, 8 * length, 8))
        room = cgutils.alloca_once(builder, ir.ArrayType(_FLOAT, length))
        data = builder.bitcast(room, _FLOAT.as_pointer())
        layout = {"shape": [one, size], "strides": [stride, item], "itemsize": item}
        context.populate_array(array, data=data, meminfo=None, **layout)
        return array._getvalue()

    return kind(count), generate


def _peek(_typing: Any, array: Any, _offset: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        place = address(context, builder, array, values[0], values[1], _COUNT)
        return builder.load_atomic(place, "acquire", 8)

    return numba.int64(array, numba.intp), generate


def _post(_typing: Any, array: Any, _offset: Any, _count: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> None:
        place = address(context, builder, array, values[0], values[1], _COUNT)
        builder.store_atomic(values[2], place, "release", 8)

    return numba.void(array, numba.intp, numba.int64), generate


def _claim(_typing: Any, array: Any, _offset: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        place = address(context, builder, array, values[0], values[1], _COUNT)
        return builder.atomic_rmw("add", place, _COUNT(1), "acq_rel")

    return numba.int64(array, numba.intp), generate


# prefetch(array, flat offset) asks for memory ahead of its use. It changes no result.
prefetch: Callable[[Any, int], None] = intrinsic(_prefetch)
# 2ᵏ, from k + 1.5·2⁵², whose last bits are k.
power_of_two: Callable[[float], float] = intrinsic(_power_of_two)
# An array of one row, of constant length, which lasts until the calling function returns.
stack_row: Callable[[int], Floats] = intrinsic(prefer_literal=True)(_stack_row)
# For counts that threads share. Whoever peeks at a count sees all that was written before it was
# posted. A claim adds 1, and gives the count as it was.
peek: Callable[[Any, int], int] = intrinsic(_peek)
post: Callable[[Any, int, int], None] = intrinsic(_post)
claim: Callable[[Any, int], int] = intrinsic(_claim)
