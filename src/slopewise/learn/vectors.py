"""Arithmetic on rows, written so that the processor does four numbers at once."""

import math

from slopewise.data.dataset import Floats
from slopewise.learn.compiled import inlined, inlined_fused, inlined_sum
from slopewise.learn.machine import add_quads, dot_quads, power_of_two

NARROW = 4  # so few weights fit in registers, if the compiler knows how many there are
_ROUNDER = 1.5 * 2.0**52  # adding it rounds to a whole number
_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10  # k times the first is exact
_TAYLOR = tuple(1 / math.factorial(n) for n in range(14))


@inlined
def dot(theta: Floats, k: int, x: Floats, i: int, width: int) -> float:
    """θ[k] · x[i]. The last terms are spelled out, since a short loop would not be unrolled."""
    a, b, done = k * width, i * width, width - width % 4 if width > NARROW else 1
    total = dot_quads(theta, a, x, b, done) if width > NARROW else theta.flat[a] * x.flat[b]
    if done < width:
        total += theta.flat[a + done] * x.flat[b + done]
    if done + 1 < width:
        total += theta.flat[a + done + 1] * x.flat[b + done + 1]
    if done + 2 < width:
        total += theta.flat[a + done + 2] * x.flat[b + done + 2]
    return total


@inlined_sum
def add_scaled(total: Floats, k: int, factor: float, x: Floats, i: int, width: int) -> None:
    """total[k] += factor · x[i]."""
    a, b, done = k * width, i * width, width - width % 4 if width > NARROW else 1
    if width > NARROW:
        add_quads(total, a, x, b, done, factor)
    else:
        total.flat[a] += factor * x.flat[b]
    if done < width:
        total.flat[a + done] += factor * x.flat[b + done]
    if done + 1 < width:
        total.flat[a + done + 1] += factor * x.flat[b + done + 1]
    if done + 2 < width:
        total.flat[a + done + 2] += factor * x.flat[b + done + 2]


@inlined_fused
def exp(value: float) -> float:
    """eˣ = 2ᵏ·eʳ with |r| ≤ ½ ln 2, right to 2 ulp. Unlike the library's, it vectorises."""
    rounded = value * (1 / math.log(2)) + _ROUNDER
    k = rounded - _ROUNDER
    r = (value - k * _LN2_HIGH) - k * _LN2_LOW
    c, r2 = _TAYLOR, r * r
    r4 = r2 * r2
    low = (c[2] + c[3] * r) + r2 * (c[4] + c[5] * r)
    middle = (c[6] + c[7] * r) + r2 * (c[8] + c[9] * r)
    high = (c[10] + c[11] * r) + r2 * (c[12] + c[13] * r)
    result = (1 + (r + r2 * (low + r4 * (middle + r4 * high)))) * power_of_two(rounded)
    return 0.0 if value < -708 else math.inf if value > 709 else result
