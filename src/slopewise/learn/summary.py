"""The mean, deviation and range of each column, in one pass over memory."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from slopewise.data.cores import in_parts
from slopewise.data.dataset import Floats, frozen
from slopewise.data.lazy import lazy
from slopewise.data.limits import LEAST_RANGE
from slopewise.learn.compiled import inlined, kernel
from slopewise.learn.lanes import lane, load, repeat, zeros_for
from slopewise.learn.machine import prefetch

ROUNDING = float(np.finfo(np.float64).eps)
# While they are pooled: the rows seen, their mean less the first value, their squares about it.
_MEAN, _SQUARES, _LOW, _HIGH, _COUNT = range(5)
Figures = tuple[float, float, float, float, float]


@dataclass(frozen=True, eq=False)
class Summary:
    mean: Floats
    deviation: Floats
    low: Floats
    high: Floats

    @lazy
    def reach(self) -> Floats:
        return np.maximum(-self.low, self.high)

    @lazy
    def constant(self) -> NDArray[np.bool_]:
        return self.high - self.low <= 4 * ROUNDING * self.reach

    def divisor(self) -> Floats:
        return np.where(
            self.constant, np.where(self.reach > LEAST_RANGE, self.reach, 1), self.deviation
        )


def summarise(x: Floats) -> Summary:
    x, width = frozen(x), x.shape[1]

    def of_part(rows: slice) -> Floats:
        figures = np.zeros((5, width))
        _add_rows(figures, x[rows], x[0], np.zeros((8 + max(64, 512 // width * 4), width)))
        return figures

    parts = np.array(in_parts(of_part, len(x), 0.5 * width))
    _conclude(parts, x[0])
    return Summary(parts[0, _MEAN], parts[0, _SQUARES], parts[0, _LOW], parts[0, _HIGH])


@inlined
def _pool(figures: Floats, j: int, more: Figures) -> None:
    """Chan et al., 1979."""
    mean, squares, low, high, count = more
    seen, gap = figures[_COUNT, j], mean - figures[_MEAN, j]
    share = count / (seen + count)
    figures[_SQUARES, j] += squares + gap**2 * seen * share
    figures[_MEAN, j] += gap * share
    figures[_LOW, j] = min(figures[_LOW, j], low) if seen else low
    figures[_HIGH, j] = max(figures[_HIGH, j], high) if seen else high
    figures[_COUNT, j] += count


@inlined
def _add_block(
    figures: Floats, origin: Floats, values: Floats, rows: int, fold: int, coming: Floats
) -> None:
    """`fold` short rows are taken as one, to fill the lanes."""
    width = figures.shape[1]
    span, count = fold * width, rows // fold
    for left in range(0, span, 4):
        start = low = high = load(origin, left)
        total = squares = zeros_for(values)
        for i in range(count):
            four = load(values, i * span + left)
            total, low, high = total + (four - start), min(low, four), max(high, four)
        mean = total / repeat(float(count))
        for i in range(count):
            gap = (load(values, i * span + left) - start) - mean
            squares = squares + gap * gap
            prefetch(coming, left * count + 4 * i)
        for k in range(min(4, span - left)):
            more = (lane(mean, k), lane(squares, k), lane(low, k), lane(high, k), float(count))
            _pool(figures, (left + k) % width if fold > 1 else left + k, more)


@kernel
def _add_rows(figures: Floats, x: Floats, first_row: Floats, room: Floats) -> None:
    """Each block is copied into the room, where lanes may overhang its end."""
    width, origin, size = x.shape[1], room[:4], len(room) - 8
    values = room[4:]
    for j in range(origin.size):
        origin.flat[j] = first_row[j % width]
    for first in range(0, len(x), size):
        block = x[first : first + size]
        for j in range(block.size):
            values.flat[j] = block.flat[j]
        fold = 4 if width < 4 and len(block) == size else 1
        _add_block(figures, origin, values, len(block), fold, x[first + size :])


@kernel
def _conclude(parts: Floats, origin: Floats) -> None:
    """Pool all into the first, and turn it into means and deviations."""
    figures = parts[0]
    for j in range(len(origin)):
        for part in parts[1:]:
            _pool(figures, j, (part[0, j], part[1, j], part[2, j], part[3, j], part[4, j]))
        span = figures[_HIGH, j] - figures[_LOW, j]
        figures[_MEAN, j] += origin[j]
        # Squares of very small values underflow; the range then stands in for the deviation.
        deviation = math.sqrt(figures[_SQUARES, j] / figures[_COUNT, j])
        figures[_SQUARES, j] = span if span < 1e-150 else deviation
