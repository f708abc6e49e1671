"""Σ slope · x over a long run of rows, in an order that vectorises."""

from slopewise.data.dataset import Floats
from slopewise.learn.algorithms import HINGE, LOGISTIC, PERCEPTRON, SQUARED
from slopewise.learn.compiled import called, inlined
from slopewise.learn.descent import SUMMED, SUMMED_FLAT, UNSUMMED, Case, Scratch, add_gradient
from slopewise.learn.losses import fill_scores_of_width, to_slopes
from slopewise.learn.machine import stack_row
from slopewise.learn.vectors import NARROW, add_rows, fours_in

LEAST_BLOCK, _MOST_BLOCK = 8, 64  # rows


@called
def sum_gradient(
    loss: int, x: Floats, y: Floats, theta: Floats, gradient: Floats, scratch: Scratch
) -> int:
    """Gives what `Case.summed` is then. Each constant below takes a loop or a branch away."""
    batch, width = (x, y, theta, gradient), x.shape[1]
    for j in range(gradient.size):
        gradient.flat[j] = 0
    if len(theta) > 1 or width == 1:
        case = Case(loss, False, False, False, width, UNSUMMED)
        corrects = add_gradient(gradient, 1.0, x, y, theta, scratch, case, 0, len(y))
    elif width <= NARROW and loss == SQUARED:
        corrects = _sum_narrow(SQUARED, *batch, scratch)
    elif width <= NARROW and loss == LOGISTIC:
        corrects = _sum_narrow(LOGISTIC, *batch, scratch)
    elif width <= NARROW:
        corrects = _sum_narrow(HINGE if loss == HINGE else PERCEPTRON, *batch, scratch)
    elif fours_in(width) == 1:
        corrects = _sum_wide(loss, *batch, 1)
    elif fours_in(width) == 2:
        corrects = _sum_wide(loss, *batch, 2)
    else:
        corrects = _sum_wide(loss, *batch, fours_in(width))
    return SUMMED if corrects else SUMMED_FLAT


@inlined
def _sum_narrow(
    loss: int, x: Floats, y: Floats, theta: Floats, gradient: Floats, scratch: Scratch
) -> bool:
    """In a local sum, which the compiler keeps in registers."""
    total, width = stack_row(NARROW), x.shape[1]
    for j in range(NARROW):
        total[0, j] = 0
    common = (total, 1.0, x, y, theta, scratch)
    if width == 2:
        corrects = add_gradient(*common, Case(loss, False, False, True, 2, UNSUMMED), 0, len(y))
    elif width == 3:
        corrects = add_gradient(*common, Case(loss, False, False, True, 3, UNSUMMED), 0, len(y))
    else:
        corrects = add_gradient(*common, Case(loss, False, False, True, 4, UNSUMMED), 0, len(y))
    for j in range(NARROW):
        if j < width:
            gradient[0, j] = total[0, j]
    return corrects


@inlined
def _sum_wide(loss: int, x: Floats, y: Floats, theta: Floats, gradient: Floats, fours: int) -> bool:
    """A block of scores, then slopes, then terms at a time."""
    width, slopes, corrects = x.shape[1], stack_row(_MOST_BLOCK), False
    # Long rows come from memory, which must not wait long for the block's second reading.
    size = _MOST_BLOCK if width <= 32 else LEAST_BLOCK
    for first in range(0, len(y), size):
        rows = x[first : first + size]
        fill_scores_of_width(loss, theta, rows, slopes, width, fours)
        to_slopes(loss, slopes, y[first : first + size])
        for i in range(0 if corrects else len(rows)):
            corrects |= slopes.flat[i] != 0
        add_rows(gradient, slopes, rows, width, fours)
    return corrects
