"""The loss of one example, and its slope, as functions of the score s = θᵀx.

θ has a row for each output: one, or one for each of k > 2 classes. A target is a number or,
for classes, 0 or 1; the perceptron and the SVM read those as −1 and +1.
"""

import math

from slopewise.data.dataset import Floats
from slopewise.learn.algorithms import LOGISTIC, PERCEPTRON, SQUARED
from slopewise.learn.compiled import inlined, inlined_sum, kernel


@inlined
def loss_of(loss: int, score: float, target: float) -> float:
    if loss == SQUARED:
        return 0.5 * (score - target) ** 2
    margin = (2 * target - 1) * score
    if loss == LOGISTIC:
        return max(0.0, -margin) + math.log1p(math.exp(-abs(margin)))
    if loss == PERCEPTRON:
        return max(0.0, -margin)
    return max(0.0, 1 - margin)


@inlined
def slope_of(loss: int, score: float, target: float) -> float:
    if loss == SQUARED:
        return score - target
    sign = 2 * target - 1
    if loss == LOGISTIC:
        return -sign / (1 + math.exp(sign * score))  # h − y, without the cancellation
    if loss == PERCEPTRON:
        return -sign if sign * score <= 0 else 0.0
    return -sign if sign * score < 1 else 0.0


@inlined_sum
def score_of(theta: Floats, output: int, x: Floats, row: int, width: int) -> float:
    score = theta[output, 0] * x[row, 0]
    for j in range(1, width):
        score += theta[output, j] * x[row, j]
    return float(score)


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


@inlined
def count_wrong(loss: int, x: Floats, y: Floats, theta: Floats, scores: Floats, most: int) -> int:
    """The examples that θ gets wrong; the count stops at `most`."""
    wrong = 0
    for i in range(len(y)):
        for k in range(len(theta)):
            scores[k] = score_of(theta, k, x, i, x.shape[1])
        if len(theta) == 1:
            wrong += _is_wrong(loss, scores[0], y[i])
        else:
            wrong += _is_outscored(loss, scores, y[i])
        if wrong >= most:
            break
    return wrong


@kernel
def total_loss(loss: int, x: Floats, y: Floats, theta: Floats, scores: Floats) -> tuple[float, int]:
    """The sum of the losses, and how many examples are wrong. `scores` is scratch space."""
    total, wrong = 0.0, 0
    for first in range(0, len(y), 1024):
        part = 0.0  # summed in parts, so that rounding does not build up over millions
        for i in range(first, min(first + 1024, len(y))):
            if len(theta) == 1:
                score = score_of(theta, 0, x, i, x.shape[1])
                part += loss_of(loss, score, y[i])
                wrong += _is_wrong(loss, score, y[i])
                continue
            for k in range(len(theta)):
                scores[k] = score_of(theta, k, x, i, x.shape[1])
            part += _loss_of_scores(loss, scores, y[i])
            wrong += _is_outscored(loss, scores, y[i])
        total += part
    return total, wrong


@kernel
def fill_slopes(loss: int, x: Floats, y: Floats, theta: Floats, slopes: Floats) -> None:
    """Each example's slope for each output."""
    for i in range(len(y)):
        for k in range(len(theta)):
            slopes[i, k] = score_of(theta, k, x, i, x.shape[1])
        if len(theta) == 1:
            slopes[i, 0] = slope_of(loss, slopes[i, 0], y[i])
        else:
            scores_to_slopes(loss, slopes[i], y[i])


@kernel
def fill_wrong(loss: int, scores: Floats, y: Floats, wrong: Floats) -> None:
    for i in range(len(y)):
        if scores.shape[1] == 1:
            wrong[i] = _is_wrong(loss, scores[i, 0], y[i])
        else:
            wrong[i] = _is_outscored(loss, scores[i], y[i])
