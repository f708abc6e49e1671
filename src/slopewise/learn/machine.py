"""The few machine operations that Numba has no spelling for."""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from slopewise.data.dataset import Floats

_WORD, _FLOAT = ir.IntType(32), ir.DoubleType()
_QUAD = ir.VectorType(_FLOAT, 4)


def _address(context: Any, builder: Any, kind: Any, array: Any, offset: Any, to: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [offset]), to.as_pointer())


def _prefetch(_typing: Any, array: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> None:
        address = _address(context, builder, array, values[0], values[1], ir.IntType(8))
        kind = ir.FunctionType(ir.VoidType(), [address.type, _WORD, _WORD, _WORD])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(hint, [address, _WORD(0), _WORD(3), _WORD(1)])

    return numba.void(array, offset), generate


def _quad_at(context: Any, builder: Any, kind: Any, array: Any, start: Any, index: Any) -> Any:
    return _address(context, builder, kind, array, builder.add(start, index), _QUAD)


def _dot_quads(_typing: Any, a: Any, a_start: Any, b: Any, b_start: Any, count: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        total, count = cgutils.alloca_once_value(builder, _QUAD([0.0] * 4)), values[4]
        with cgutils.for_range_slice(builder, count.type(0), count, count.type(4)) as (j, _):
            left = builder.load(_quad_at(context, builder, a, values[0], values[1], j), align=8)
            right = builder.load(_quad_at(context, builder, b, values[2], values[3], j), align=8)
            builder.store(builder.fadd(builder.load(total), builder.fmul(left, right)), total)
        lanes = [builder.extract_element(builder.load(total), _WORD(lane)) for lane in range(4)]
        return builder.fadd(builder.fadd(lanes[0], lanes[2]), builder.fadd(lanes[1], lanes[3]))

    return numba.float64(a, a_start, b, b_start, count), generate


def _add_quads(
    _typing: Any, a: Any, a_start: Any, b: Any, b_start: Any, count: Any, factor: Any
) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> None:
        factors, count = _QUAD([0.0] * 4), values[4]
        for lane in range(4):
            factors = builder.insert_element(factors, values[5], _WORD(lane))
        with cgutils.for_range_slice(builder, count.type(0), count, count.type(4)) as (j, _):
            target = _quad_at(context, builder, a, values[0], values[1], j)
            source = builder.load(_quad_at(context, builder, b, values[2], values[3], j), align=8)
            total = builder.fadd(builder.load(target, align=8), builder.fmul(factors, source))
            builder.store(total, target, align=8)

    return numba.void(a, a_start, b, b_start, count, numba.float64), generate


def _power_of_two(_typing: Any, _rounded: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        bits = builder.bitcast(values[0], ir.IntType(64))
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


# prefetch(array, flat offset) asks for memory ahead of its use. It changes no result.
prefetch: Callable[[Any, int], None] = intrinsic(_prefetch)
# Over flat stretches of a and b whose length is a multiple of 4: a·b, and a += factor·b. The
# compiler's own vector loops only start to pay at about 16 numbers.
dot_quads: Callable[[Floats, int, Floats, int, int], float] = intrinsic(_dot_quads)
add_quads: Callable[[Floats, int, Floats, int, int, float], None] = intrinsic(_add_quads)
# 2ᵏ, from k + 1.5·2⁵², whose last bits are k.
power_of_two: Callable[[float], float] = intrinsic(_power_of_two)
# An array of one row, of constant length, which lasts until the calling function returns.
stack_row: Callable[[int], Floats] = intrinsic(prefer_literal=True)(_stack_row)
