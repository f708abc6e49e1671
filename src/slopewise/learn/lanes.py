"""Four doubles, or 8 or 16 singles, worked on by one instruction. For compiled code only.

The compiler's own vector loops only start to pay at about 16 numbers, and rows are often shorter.
Offsets count into the flat array, and nothing checks them.
"""

import operator
from collections.abc import Callable
from typing import Any, Protocol

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from slopewise.learn.machine import address

_WORD = ir.IntType(32)
_SINGLES = 16 if "+avx512f" in get_host_cpu_features() else 8


class Lanes(Protocol):
    def __add__(self, other: "Lanes", /) -> "Lanes": ...
    def __sub__(self, other: "Lanes", /) -> "Lanes": ...
    def __mul__(self, other: "Lanes", /) -> "Lanes": ...
    def __lt__(self, other: "Lanes", /) -> bool: ...  # only so that min and max are allowed
    def __truediv__(self, other: "Lanes", /) -> "Lanes": ...
    def __len__(self) -> int: ...


class _LanesType(numba.types.Type):  # type: ignore[misc]
    def __init__(self, number: Any) -> None:
        self.number, self.count = number, 4 if number == numba.float64 else _SINGLES
        self.machine = ir.VectorType(
            ir.DoubleType() if number == numba.float64 else ir.FloatType(), self.count
        )
        super().__init__(f"Lanes({number})")


register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.machine))


def _define(function: Callable[..., Any], generate: Callable[..., Any]) -> None:
    type_callable(function)(lambda _: lambda a, b: a if isinstance(a, _LanesType) else None)
    lower_builtin(function, _LanesType, _LanesType)(
        lambda _context, builder, _signature, values: generate(builder, *values)
    )


_define(operator.add, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.fmul)
_define(operator.truediv, ir.IRBuilder.fdiv)
_define(min, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
_define(max, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
type_callable(len)(lambda _: lambda a: numba.intp if isinstance(a, _LanesType) else None)
lower_builtin(len, _LanesType)(lambda _, __, call, ___: cgutils.intp_t(call.args[0].count))


def _load(_typing: Any, array: Any, offset: Any) -> Any:
    kind = _LanesType(array.dtype)

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        source = address(context, builder, array, values[0], values[1], kind.machine)
        return builder.load(source, align=4)

    return kind(array, offset), generate


def _repeat(_typing: Any, number: Any) -> Any:
    kind = _LanesType(number)

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        first = builder.insert_element(kind.machine(None), values[0], _WORD(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_WORD, kind.count)(None))

    return kind(number), generate


def _zeros_for(_typing: Any, array: Any) -> Any:
    kind = _LanesType(array.dtype)
    return kind(array), lambda *_: kind.machine(None)


def _lane(_typing: Any, lanes: Any, index: Any) -> Any:
    return lanes.number(lanes, index), lambda _, builder, __, both: builder.extract_element(*both)


def _multiply_add(_typing: Any, a: Any, b: Any, c: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.fadd(builder.fmul(*values[:2], flags=fused), values[2], flags=fused)

    fused = ["contract"]
    return a(a, b, c), generate


def _totals(_typing: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        def fold(left: Any, right: Any, *picks: list[int]) -> Any:
            masks = (ir.VectorType(_WORD, 4)(pick) for pick in picks)
            return builder.fadd(*(builder.shuffle_vector(left, right, mask) for mask in masks))

        pairs = (fold(*values[k : k + 2], [0, 4, 2, 6], [1, 5, 3, 7]) for k in (0, 2))
        return fold(next(pairs), next(pairs), [0, 1, 4, 5], [2, 3, 6, 7])

    return a(a, b, c, d), generate


def _store(_typing: Any, array: Any, offset: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> None:
        target = address(context, builder, array, values[0], values[1], lanes.machine)
        builder.store(values[2], target, align=4)

    return numba.void(array, offset, lanes), generate


def _add_into(_typing: Any, array: Any, offset: Any, lanes: Any) -> Any:
    doubles = ir.VectorType(ir.DoubleType(), lanes.count)

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> None:
        target = address(context, builder, array, values[0], values[1], doubles)
        more = builder.fpext(values[2], doubles)
        builder.store(builder.fadd(builder.load(target, align=8), more), target, align=8)

    return numba.void(array, offset, lanes), generate


load: Callable[[Any, int], Lanes] = intrinsic(_load)
repeat: Callable[[float], Lanes] = intrinsic(_repeat)
zeros_for: Callable[[Any], Lanes] = intrinsic(_zeros_for)
lane: Callable[[Lanes, int], float] = intrinsic(_lane)
# a·b + c, with one rounding where the processor can.
multiply_add: Callable[[Lanes, Lanes, Lanes], Lanes] = intrinsic(_multiply_add)
# The sums of four sets of four doubles, side by side.
totals: Callable[[Lanes, Lanes, Lanes, Lanes], Lanes] = intrinsic(_totals)
store: Callable[[Any, int, Lanes], None] = intrinsic(_store)
# Adds to an array of doubles.
add_into: Callable[[Any, int, Lanes], None] = intrinsic(_add_into)
