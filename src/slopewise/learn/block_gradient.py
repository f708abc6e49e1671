"""Σ slope · x over a long run of rows: a block of scores, then slopes, then terms at a time.

It is the sum that `descent.step` would make, in an order that vectorises.
"""

from slopewise.data.dataset import Floats
from slopewise.learn.compiled import called, inlined
from slopewise.learn.descent import SUMMED, SUMMED_FLAT
from slopewise.learn.losses import fill_scores_of_width, to_slopes
from slopewise.learn.machine import stack_row
from slopewise.learn.vectors import add_rows, fours_in

LEAST_BLOCK, _MOST_BLOCK = 8, 64  # rows


@called
def sum_gradient(loss: int, x: Floats, y: Floats, theta: Floats, gradient: Floats) -> int:
    """Of one output. Gives what `Case.summed` is then."""
    batch, fours = (loss, x, y, theta, gradient), fours_in(x.shape[1])
    if fours == 1:  # as a constant, it takes a loop away
        return _sum(*batch, 1)
    return _sum(*batch, 2) if fours == 2 else _sum(*batch, fours)


@inlined
def _sum(loss: int, x: Floats, y: Floats, theta: Floats, gradient: Floats, fours: int) -> int:
    width, slopes, corrects = x.shape[1], stack_row(_MOST_BLOCK), False
    # Long rows come from memory, which must not wait long for the block's second reading.
    size = _MOST_BLOCK if width <= 32 else LEAST_BLOCK
    for j in range(width):
        gradient.flat[j] = 0
    for first in range(0, len(y), size):
        rows = x[first : first + size]
        fill_scores_of_width(loss, theta, rows, slopes, width, fours)
        to_slopes(loss, slopes, y[first : first + size])
        for i in range(0 if corrects else len(rows)):
            corrects |= slopes.flat[i] != 0
        add_rows(gradient, slopes, rows, width, fours)
    return SUMMED if corrects else SUMMED_FLAT
