"""eˣ and the logistic function, right to the last digit or two, in a form that vectorises."""

import math

from slopewise.learn.compiled import inlined, inlined_fused
from slopewise.learn.machine import power_of_two

_ROUNDER = 1.5 * 2.0**52  # adding it rounds to a whole number
_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10  # k times the first is exact


@inlined_fused
def _exp_as_ratio(value: float, sign: float) -> tuple[float, float, float]:
    """2ᵏ, p and q for which exp(sign·value) = 2ᵏ·p/q, by Padé's approximant of degree 6."""
    rounded = value * (sign / math.log(2)) + _ROUNDER
    k = rounded - _ROUNDER
    r = (sign * value - k * _LN2_HIGH) - k * _LN2_LOW
    r2 = r * r
    r4 = r2 * r2
    even = (1 + r2 * (5 / 44)) + r4 * (1 / 792 + r2 * (1 / 665280))
    odd = (1 / 2 + r2 * (1 / 66)) + r4 * (1 / 15840)
    return power_of_two(rounded), even + r * odd, even - r * odd


@inlined
def exp(value: float) -> float:
    power, p, q = _exp_as_ratio(value, 1.0)
    return 0.0 if value < -708 else math.inf if value > 709 else power * (p / q)


@inlined_fused
def shortfall(score: float, sign: float) -> float:
    """sign / (1 + exp(sign·score)), with one division: each step of SGD waits for this."""
    power, p, q = _exp_as_ratio(score, sign)
    margin = sign * score
    return sign if margin < -708 else 0.0 if margin > 709 else sign * q / (power * p + q)
