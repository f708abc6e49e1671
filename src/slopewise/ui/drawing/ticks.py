"""Round numbers for axes."""

import math
from collections.abc import Callable

import numpy as np

from slopewise.data.dataset import Floats
from slopewise.learn.wording import figure

# From an axis's ends, and how many ticks fit, to their places and texts.
Ticker = Callable[[float, float, float], list[tuple[float, str]]]


def ticks(low: float, high: float, most: float) -> tuple[Floats, float]:
    """Multiples of 1, 2 or 5 times a power of ten, and their spacing. A scale needs two."""
    rough = max((high - low) / max(most, 2), 1e-300)
    power = 10.0 ** math.floor(math.log10(rough))
    spacing = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= 0.999 * rough)
    first = math.ceil(low / spacing)
    count = min(math.floor(high / spacing) - first + 1, 50)
    if count < 2 and most < 5:
        return ticks(low, high, max(most, 2) + 1)
    return (float(first) + np.arange(count)) * spacing, spacing


def tick_text(value: float, spacing: float, largest: float) -> str:
    """The axis's largest value picks the unit, so that all its ticks share one."""
    if abs(value) < spacing / 2:
        return "0"
    for unit, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if spacing >= unit / 100 and max(unit, 1e4) <= largest < 1000 * unit:
            return figure(value / unit, 5) + letter
    digits = math.floor(math.log10(abs(value))) - math.floor(math.log10(spacing)) + 1
    return figure(value, min(max(digits, 4), 15)).replace(",", "")  # years have no comma


def count_text(count: int) -> str:
    """For a narrow column: from ten million on, in the unit that an axis would use."""
    return figure(count) if count < 10**7 else tick_text(count, count, count)


def round_ticks(low: float, high: float, most: float) -> list[tuple[float, str]]:
    values, spacing = ticks(low, high, most)
    largest = np.abs(values).max(initial=0)
    return [(value, tick_text(value, spacing, largest)) for value in values.tolist()]


def whole_ticks(low: float, high: float, most: float) -> list[tuple[float, str]]:
    return round_ticks(low, high, min(most, high - low))


def log_ticks(
    low: float, high: float, most: float, negated: bool = False
) -> list[tuple[float, str]]:
    """For an axis of log₁₀ v or, `negated`, of −log₁₀(−v)."""
    sign = -1 if negated else 1
    powers = [power for power, _ in whole_ticks(low, high, most) if power == round(power)]
    values = [(power, sign * 10.0 ** min(sign * power, 308)) for power in powers]
    return [(power, tick_text(value, abs(value), abs(value))) for power, value in values]


def round_up(value: float) -> float:
    if value <= 0:
        return 0.0
    power = 10.0 ** math.floor(math.log10(value))
    return next(
        f * power for f in (1, 1.5, 2, 3, 4, 6, 8, 10, 15) if f * power >= value * (1 - 1e-12)
    )
