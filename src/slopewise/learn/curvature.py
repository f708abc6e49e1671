"""The logistic losses with their first and second derivatives, summed over the examples."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from slopewise.data.cores import in_parts
from slopewise.data.dataset import Floats
from slopewise.learn.algorithms import LOGISTIC
from slopewise.learn.cholesky import exceeds
from slopewise.learn.compiled import inlined, kernel
from slopewise.learn.design import Design
from slopewise.learn.least_squares import targets_of
from slopewise.learn.losses import (
    BLOCK,
    block_loss,
    fill_scores,
    fill_slopes,
    summed_loss,
    to_slopes,
)
from slopewise.learn.machine import stack_row
from slopewise.learn.products import (
    WIDEST,
    add_products,
    product_work,
    room_for_products,
    rows_in,
    symmetric,
)
from slopewise.learn.vectors import add_rows, fours_in

_GENERAL_BLOCK = 2048  # rows
_ROUGH_WIDTH, _ROUGH_ROWS = 32, 100_000


class Sums(NamedTuple):
    loss: float
    gradient: Floats  # shaped like θ
    hessian: Floats  # for θ laid out flat


def logistic_sums(design: Design, theta: Floats, rough: bool) -> Sums:
    """If `rough`, the Hessian of much data may have only eight digits. The rest has all."""
    x, y = design.x, design.y
    if len(theta) > 1 or theta.size > WIDEST:
        return _general_sums(x, y, theta)
    is_costly = theta.size >= _ROUGH_WIDTH and len(y) >= _ROUGH_ROWS
    if rough and is_costly and design.scaled and _bears_rounding(design.sample.gram):
        sums = _sums_in_one_pass(x, y, theta, np.float32)
        if _bears_rounding(sums.hessian):
            return sums
    return _sums_in_one_pass(x, y, theta, np.float64)


def _bears_rounding(matrix: Floats) -> bool:
    """Whether errors in its eighth digit leave a solution at least four."""
    diagonal = matrix.diagonal()
    return bool(diagonal.min() > 1e-12) and exceeds(matrix, 1e-3 * diagonal)


def _sums_in_one_pass(x: Floats, y: Floats, theta: Floats, kind: type) -> Sums:
    def of_part(rows: slice) -> tuple[float, Floats, Floats]:
        gradient, (block, products) = np.zeros(theta.shape), room_for_products(theta.size, kind)
        return _add_all(x[rows], y[rows], theta, gradient, block, products), gradient, products

    parts = in_parts(of_part, len(y), 8 + product_work(theta.size))
    losses, gradients, products = zip(*parts, strict=True)
    return Sums(sum(losses), sum(gradients[1:], gradients[0]), symmetric(products))


def _general_sums(x: Floats, y: Floats, theta: Floats) -> Sums:
    gradient, hessian = np.zeros(theta.shape), np.zeros((theta.size, theta.size))
    for first in range(0, len(y), _GENERAL_BLOCK):
        rows, labels = x[first : first + _GENERAL_BLOCK], y[first : first + _GENERAL_BLOCK]
        slopes = np.empty((len(rows), len(theta)))
        fill_slopes(LOGISTIC, rows, labels, theta, slopes)
        gradient += slopes.T @ rows
        hessian += _curvature(rows, labels, slopes)
    return Sums(summed_loss(LOGISTIC, x, y, theta)[0], gradient, hessian)


def _curvature(x: Floats, y: Floats, slopes: Floats) -> Floats:
    """Σ h(1 − h)·xxᵀ, and −Σ hₖhₗ·xxᵀ between two classes of a softmax."""
    outputs, width = slopes.shape[1], x.shape[1]
    hessian = np.empty((outputs * width,) * 2)
    if outputs > 1:
        chances = slopes + targets_of(y, outputs)
        weighted = (chances[:, :, None] * x[:, None, :]).reshape(len(x), -1)
        hessian = -(weighted.T @ weighted)
    for k in range(outputs):
        rooted = np.empty(x.shape)
        _weigh_for_blas(x, slopes[:, k].copy(), rooted)
        own = slice(k * width, (k + 1) * width)
        hessian[own, own] = rooted.T @ rooted
    return hessian


@inlined
def _weigh(x: Floats, slopes: Floats, weighted: NDArray[Any]) -> None:
    """Each row times √(h(1 − h)). A slope is ±h or ±(1 − h), and is used up."""
    for i in range(len(x)):
        slopes[i] = np.sqrt(abs(slopes[i]) * (1 - abs(slopes[i])))
    for i in range(len(x)):
        root = slopes[i]
        for j in range(x.shape[1]):
            weighted[i, j] = root * x[i, j]


@kernel
def _weigh_for_blas(x: Floats, slopes: Floats, weighted: Floats) -> None:
    _weigh(x, slopes, weighted)


@kernel
def _add_all(
    x: Floats, y: Floats, theta: Floats, gradient: Floats, block: NDArray[Any], products: Floats
) -> float:
    scores, slopes, size, total = stack_row(BLOCK)[0], stack_row(BLOCK)[0], rows_in(block), 0.0
    for first in range(0, len(y), size):
        rows, labels = x[first : first + size], y[first : first + size]
        fill_scores(LOGISTIC, theta, rows, scores)
        for i in range(len(rows)):
            slopes[i] = scores[i]
        total += block_loss(LOGISTIC, scores, labels)[0]
        to_slopes(LOGISTIC, slopes, labels)
        add_rows(gradient, slopes, rows, x.shape[1], fours_in(x.shape[1]))
        _weigh(rows, slopes, block)
        add_products(products, block, len(rows), x[first + size : first + 2 * size])
    return total
