"""The loss of one example, and its slope, as functions of the score s = θᵀx.

θ has a row for each output: one, or one for each of k > 2 classes. A target is a number or,
for classes, 0 or 1; the perceptron and the SVM read those as −1 and +1.
"""

import math

import numpy as np

from slopewise.data.cores import in_parts
from slopewise.data.dataset import Floats
from slopewise.learn.algorithms import HINGE, LOGISTIC, PERCEPTRON, SQUARED
from slopewise.learn.compiled import called, inlined, inlined_sum, kernel
from slopewise.learn.exponential import exp, shortfall
from slopewise.learn.lanes import store
from slopewise.learn.machine import stack_row
from slopewise.learn.vectors import NARROW, dot, four_dots, fours_in, last_weights

BLOCK = 512  # rows; 2 to this power must be finite


@inlined
def loss_of(loss: int, score: float, target: float) -> float:
    """The logistic loss is the perceptron's plus log(1 + exp(−|s|)), which `_softness` adds."""
    if loss == SQUARED:
        return 0.5 * (score - target) ** 2
    margin = (2 * target - 1) * score
    short = (1 if loss == HINGE else 0) - margin
    return short if short > 0 else 0.0


@inlined
def slope_of(loss: int, score: float, target: float) -> float:
    if loss == SQUARED:
        return score - target
    sign = 2 * target - 1
    if loss == LOGISTIC:
        return -shortfall(score, sign)  # h − y, without the cancellation
    if loss == PERCEPTRON:
        return -sign if sign * score <= 0 else 0.0
    return -sign if sign * score < 1 else 0.0


@inlined
def _highest(scores: Floats) -> int:
    top = 0
    for k in range(1, len(scores)):
        if scores[k] > scores[top]:
            top = k
    return top


@inlined
def scores_to_slopes(loss: int, values: Floats, label: float) -> None:
    """For k classes: softmax for the logistic loss, else each class against the rest."""
    if loss != LOGISTIC:
        for k in range(len(values)):
            values[k] = slope_of(loss, values[k], 1.0 if k == label else 0.0)
        return
    peak = values[_highest(values)]
    others = 0.0
    for k in range(len(values)):
        values[k] = math.exp(values[k] - peak)
        others += 0.0 if k == label else values[k]
    total = others + values[int(label)]
    for k in range(len(values)):
        values[k] = (-others if k == label else values[k]) / total


@inlined
def _loss_of_scores(loss: int, scores: Floats, label: float) -> float:
    top = _highest(scores)
    total = 0.0
    for k in range(len(scores)):
        if loss != LOGISTIC:
            total += loss_of(loss, scores[k], 1.0 if k == label else 0.0)
        elif k != top:
            total += math.exp(scores[k] - scores[top])
    return float(
        scores[top] - scores[int(label)] + math.log1p(total) if loss == LOGISTIC else total
    )


@inlined
def _is_wrong(loss: int, score: float, target: float) -> bool:
    if loss == SQUARED:
        return (score >= 0.5) != (target == 1)
    if loss == LOGISTIC:
        return (score >= 0) != (target == 1)
    return (2 * target - 1) * score <= 0


@inlined
def _is_outscored(loss: int, scores: Floats, label: float) -> bool:
    if loss in (SQUARED, LOGISTIC):
        return _highest(scores) != label
    rivals = 0
    for k in range(len(scores)):
        rivals += scores[k] >= scores[int(label)]
    return rivals > 1


@called
def count_wrong(loss: int, x: Floats, y: Floats, theta: Floats, scores: Floats, most: int) -> int:
    """The examples that θ gets wrong; the count stops at `most`."""
    wrong = 0
    for i in range(len(y)):
        for k in range(len(theta)):
            scores[k] = dot(theta, k, x, i, x.shape[1])
        if len(theta) == 1:
            wrong += _is_wrong(loss, scores[0], y[i])
        else:
            wrong += _is_outscored(loss, scores, y[i])
        if wrong >= most:
            break
    return wrong


@called
def fill_scores(loss: int, theta: Floats, x: Floats, scores: Floats) -> None:
    """Of one output. A constant width lets the compiler do four rows at once."""
    if x.shape[1] == 2:
        fill_scores_of_width(loss, theta, x, scores, 2, 0)
    elif x.shape[1] == 3:
        fill_scores_of_width(loss, theta, x, scores, 3, 0)
    elif x.shape[1] == 4:
        fill_scores_of_width(loss, theta, x, scores, 4, 0)
    else:
        fill_scores_of_width(loss, theta, x, scores, x.shape[1], fours_in(x.shape[1]))


@inlined
def fill_scores_of_width(
    loss: int, theta: Floats, x: Floats, scores: Floats, width: int, fours: int
) -> None:
    done = 0
    # At a kink, a score's last digit decides, so it must be the one that a single step finds.
    if width > NARROW and loss in (SQUARED, LOGISTIC):
        done, ends = len(x) - len(x) % 4, last_weights(theta, width)
        for i in range(0, done, 4):
            store(scores, i, four_dots(theta, x, i, width, fours, ends))
    for i in range(done, len(x)):
        scores.flat[i] = dot(theta, 0, x, i, width)


@inlined_sum
def _sum_losses(loss: int, scores: Floats, y: Floats) -> tuple[float, int]:
    total, wrong = 0.0, 0
    for i in range(len(y)):
        total += loss_of(loss, scores[i], y[i])
        wrong += _is_wrong(loss, scores[i], y[i])
    return total, wrong


@inlined
def _softness(scores: Floats, count: int) -> float:
    """Σ log(1 + exp(−|s|)), with one logarithm, as (1 + a)(1 + b) = 1 + (a + b + ab)."""
    for i in range(count):
        scores[i] = exp(-abs(scores[i]))
    while count > 1:
        half = count // 2
        others = scores[count - half : count]
        for i in range(half):
            scores[i] += others[i] + scores[i] * others[i]
        count -= half
    return math.log1p(scores[0])


@inlined
def block_loss(loss: int, scores: Floats, y: Floats) -> tuple[float, int]:
    """Of one output, from its scores, which are used up."""
    total, wrong = _sum_losses(loss, scores, y)
    return total + (_softness(scores, len(y)) if loss == LOGISTIC else 0.0), wrong


def pass_work(loss: int, theta: Floats) -> float:
    """Rough nanoseconds for each example, to sum the losses or the gradient."""
    return 0.3 * theta.size + (loss == LOGISTIC) * (2 if len(theta) == 1 else 8 * len(theta))


def summed_loss(loss: int, x: Floats, y: Floats, theta: Floats) -> tuple[float, int]:
    """The sum of the losses, and how many examples are wrong."""

    def of_part(rows: slice) -> tuple[float, int]:
        return _sum_part(loss, x[rows], y[rows], theta, np.empty(len(theta)))

    totals, wrongs = zip(*in_parts(of_part, len(y), pass_work(loss, theta)), strict=True)
    return sum(totals), sum(wrongs)


@kernel
def _sum_part(loss: int, x: Floats, y: Floats, theta: Floats, scores: Floats) -> tuple[float, int]:
    total, wrong = 0.0, 0
    block = stack_row(BLOCK)[0]
    for first in range(0, len(y), BLOCK):  # in parts, so that rounding does not build up
        part, last = 0.0, min(first + BLOCK, len(y))
        if len(theta) == 1:
            fill_scores(loss, theta, x[first:last], block)
            part, mistakes = block_loss(loss, block, y[first:last])
            wrong += mistakes
        else:
            for i in range(first, last):
                for k in range(len(theta)):
                    scores[k] = dot(theta, k, x, i, x.shape[1])
                part += _loss_of_scores(loss, scores, y[i])
                wrong += _is_outscored(loss, scores, y[i])
        total += part
    return total, wrong


@inlined
def to_slopes(loss: int, scores: Floats, y: Floats) -> None:
    if loss == LOGISTIC:  # as a constant, so that the exponentials are vectorised
        for i in range(len(y)):
            scores.flat[i] = slope_of(LOGISTIC, scores.flat[i], y[i])
    else:
        for i in range(len(y)):
            scores.flat[i] = slope_of(loss, scores.flat[i], y[i])


@kernel
def fill_slopes(loss: int, x: Floats, y: Floats, theta: Floats, slopes: Floats) -> None:
    """Each example's slope for each output."""
    if len(theta) == 1:
        fill_scores(loss, theta, x, slopes)
        to_slopes(loss, slopes, y)
        return
    for i in range(len(y)):
        for k in range(len(theta)):
            slopes[i, k] = dot(theta, k, x, i, x.shape[1])
        scores_to_slopes(loss, slopes[i], y[i])


@kernel
def fill_wrong(loss: int, scores: Floats, y: Floats, wrong: Floats) -> None:
    for i in range(len(y)):
        if scores.shape[1] == 1:
            wrong[i] = _is_wrong(loss, scores[i, 0], y[i])
        else:
            wrong[i] = _is_outscored(loss, scores[i], y[i])
