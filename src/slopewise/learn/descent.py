"""One step of gradient descent: θ ← θ − α · slope · x, over a batch of examples.

Batch, mini-batch and stochastic descent differ in the batch's size alone, and the four models
in the slope alone (`losses.py`). θ has a row for each output: one, or one for each of k classes.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from slopewise.data.dataset import Floats
from slopewise.learn.algorithms import ADAM, HINGE, PERCEPTRON
from slopewise.learn.compiled import inlined
from slopewise.learn.losses import scores_to_slopes, slope_of
from slopewise.learn.optimizers import adam_freshness, direction, l1_pull, shrink
from slopewise.learn.shuffle import example_at
from slopewise.learn.vectors import add_scaled, dot

# Whether the batch's gradient is in the scratch space already, and if so had any slope.
UNSUMMED, SUMMED, SUMMED_FLAT = range(3)


class Descent(NamedTuple):
    loss: int
    optimizer: int
    batch_size: int
    rate: float
    decay: float  # the rate after t steps is rate / (1 + decay·t)
    mean: bool  # the cost is the mean of the losses, not their sum
    l2: float
    l1: float
    first_weight: int  # 1 with a bias, which is never penalised
    seed: int  # of the shuffle; −1 for file order
    pocket_every: int  # changes of θ between looks at the pocket; 0 for none
    stop_when_settled: bool  # after a pass without an update


class Scratch(NamedTuple):
    gradient: Floats  # of the last batch of several, penalty aside, summed
    slopes: Floats
    order: NDArray[np.uint32]
    order_lap: NDArray[np.int64]  # the pass that `order` belongs to


class Case(NamedTuple):
    """Where these are constants, the compiler strips `step` down to what they need."""

    loss: int
    shuffled: bool
    single: bool  # one example to a step
    simple: bool  # the lecture's case: one output, no penalty, no optimiser
    width: int
    summed: int  # UNSUMMED, SUMMED or SUMMED_FLAT


@inlined
def step(
    x: Floats,
    y: Floats,
    theta: Floats,
    memory: Floats,
    scratch: Scratch,
    rule: Descent,
    case: Case,
    t: int,
    place: int,
    size: int,
) -> bool:
    """Step t, from the `size` examples at this place in the pass. True if any had a slope."""
    gradient, at_once = scratch.gradient, case.simple and case.single
    alpha = rule.rate / (1 + rule.decay * t) if rule.decay else rule.rate
    if at_once:  # from one example alone, the gradient goes straight into θ
        return add_gradient(theta, -alpha, x, y, theta, scratch, case, place, size)

    corrects = case.summed == SUMMED
    if not case.summed:
        for j in range(case.width if case.simple else theta.size):
            gradient.flat[j] = 0
        corrects = add_gradient(gradient, 1.0, x, y, theta, scratch, case, place, size)
    per_example = 1 / size if rule.mean else 1.0
    if case.simple:
        add_scaled(theta, 0, -alpha * per_example, gradient, 0, case.width)
    else:
        _update_in_full(theta, memory, gradient, rule, t, alpha, per_example, size / len(y))
    return corrects


@inlined
def add_gradient(
    total: Floats,
    factor: float,
    x: Floats,
    y: Floats,
    theta: Floats,
    scratch: Scratch,
    case: Case,
    place: int,
    size: int,
) -> bool:
    """total += factor · Σ slope · x. True if any example had a slope."""
    slopes, width, corrects = scratch.slopes, case.width, False
    outputs = 1 if case.simple else len(theta)
    for b in range(size):
        i = example_at(scratch.order, place + b, x, y, width) if case.shuffled else place + b
        if outputs > 1:
            for k in range(outputs):
                slopes[k] = dot(theta, k, x, i, width)
            scores_to_slopes(case.loss, slopes, y.flat[i])
        for k in range(outputs):
            if outputs == 1:
                slope = slope_of(case.loss, dot(theta, 0, x, i, width), y.flat[i])
            else:
                slope = slopes[k]
            corrects |= slope != 0
            if case.single and case.loss in (PERCEPTRON, HINGE) and slope == 0:
                continue
            add_scaled(total, k, factor * slope, x, i, width)
    return corrects


@inlined
def _update_in_full(
    theta: Floats,
    memory: Floats,
    gradient: Floats,
    rule: Descent,
    t: int,
    alpha: float,
    per_example: float,
    share: float,
) -> None:
    """The same step with penalties and an optimiser, for a batch that is a `share` of the data."""
    penalty = 1.0 if rule.mean else share
    fresh = adam_freshness(t + 1) if rule.optimizer == ADAM else (1.0, 1.0)
    for k in range(theta.shape[0]):
        for j in range(theta.shape[1]):
            penalised = j >= rule.first_weight
            g = gradient[k, j] * per_example
            if penalised:
                g += penalty * rule.l2 * theta[k, j]
            d, gain = direction(rule.optimizer, g, memory, k, j, fresh)
            theta[k, j] -= alpha * d
            if penalised and rule.l1 > 0:
                amount = alpha * l1_pull(rule.optimizer, gain * penalty * rule.l1)
                theta[k, j] = shrink(theta[k, j], amount, memory, k, j, share < 1)
