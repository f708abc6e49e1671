"""XᵀX and Xᵀy of a tall X.

BLAS is tuned for square matrices. With few columns these are quicker, and can be worked out
while a block of rows is still in the cache for some other purpose.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from slopewise.data.cores import in_parts
from slopewise.data.dataset import Floats, frozen
from slopewise.learn.compiled import inlined, kernel
from slopewise.learn.lanes import Lanes, add_into, load, multiply_add, repeat, zeros_for
from slopewise.learn.machine import prefetch
from slopewise.learn.vectors import add_rows, fours_in

WIDEST = 256  # beyond it, BLAS is as quick
_SLACK = 32  # a tile may overhang its matrix by this much; what lands there is dropped
Pair = tuple[Lanes, Lanes]


def gram(x: Floats) -> Floats:
    width = x.shape[1]
    if width > WIDEST:
        return x.T @ x

    def of_part(rows: slice) -> Floats:
        block, sums = room_for_products(width)
        _add_gram(x[rows], block, sums)
        return sums

    return symmetric(in_parts(of_part, len(x), product_work(width)))


def moments(x: Floats, y: Floats) -> Floats:
    """Xᵀy, for a y with a column for each output."""
    if y.shape[1] > 1:
        return x.T @ y

    def of_part(rows: slice) -> Floats:
        total = np.zeros((1, x.shape[1]))
        _add_moments(total, frozen(y[rows]), x[rows])
        return total.T

    return np.asarray(sum(in_parts(of_part, len(x), 0.3 * x.shape[1])))


def product_work(width: int) -> float:
    return 2 + 0.4 * width + 0.02 * width**2


def block_rows(width: int) -> int:
    """So many rows stay in the cache."""
    return 512 if width <= 6 else 128 if width <= 24 else 64


def room_for_products(width: int, kind: type = np.float64) -> tuple[NDArray[Any], Floats]:
    """A block to copy rows into, and their sums: the arguments of `add_products`."""
    return np.zeros((block_rows(width) + _SLACK, width), kind), np.zeros((width + _SLACK,) * 2)


def symmetric(parts: Sequence[Floats]) -> Floats:
    """The matrix whose lower triangle `add_products` has summed, in these parts."""
    matrix = np.empty((len(parts[0]) - _SLACK,) * 2)
    _mirror(sum(parts[1:], parts[0]), matrix)
    return matrix


@kernel
def _mirror(sums: Floats, matrix: Floats) -> None:
    for j in range(len(matrix)):
        for k in range(j + 1):
            matrix[j, k] = matrix[k, j] = sums[j, k]


@inlined
def rows_in(block: NDArray[Any]) -> int:
    return len(block) - _SLACK


@inlined
def _plus(sums: Pair, factor: float, values: Pair) -> Pair:
    factors = repeat(factor)
    return multiply_add(factors, values[0], sums[0]), multiply_add(factors, values[1], sums[1])


@inlined
def _hand_in(sums: Floats, row: int, column: int, pair: Pair) -> None:
    add_into(sums, row * len(sums) + column, pair[0])
    add_into(sums, row * len(sums) + column + len(pair[0]), pair[1])


@inlined
def add_products(sums: Floats, block: NDArray[Any], rows: int, coming: Floats) -> None:
    """sums += blockᵀblock, on and below the diagonal, while the `coming` rows are fetched.

    It goes in tiles of six rows by two sets of lanes, which just fill the registers.
    """
    width, zeros, fetched = block.shape[1], zeros_for(block), 0
    for left in range(0, width, 2 * len(zeros)):
        for top in range(left, width, 6):
            a = b = c = d = e = f = (zeros, zeros)
            for i in range(rows):
                across, down = i * width + left, i * width + top
                values = load(block, across), load(block, across + len(zeros))
                a, b = _plus(a, block.flat[down], values), _plus(b, block.flat[down + 1], values)
                c = _plus(c, block.flat[down + 2], values)
                d = _plus(d, block.flat[down + 3], values)
                e = _plus(e, block.flat[down + 4], values)
                f = _plus(f, block.flat[down + 5], values)
                prefetch(coming, min(fetched + 2 * i, coming.size))
            fetched += 2 * rows
            for row, pair in enumerate((a, b, c, d, e, f)):
                _hand_in(sums, top + row, left, pair)


@kernel
def _add_gram(x: Floats, block: Floats, sums: Floats) -> None:
    size = rows_in(block)
    for first in range(0, len(x), size):
        rows = x[first : first + size]
        for j in range(rows.size):
            block.flat[j] = rows.flat[j]
        add_products(sums, block, len(rows), x[first + size : first + 2 * size])


@kernel
def _add_moments(total: Floats, y: Floats, x: Floats) -> None:
    add_rows(total, y, x, x.shape[1], fours_in(x.shape[1]))
