"""One step of gradient descent: θ ← θ − α · slope · x, over a batch of examples.

Batch, mini-batch and stochastic descent differ in the batch's size alone, and the four models
in the slope alone (`losses.py`). θ has a row for each output: one, or one for each of k classes.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from slopewise.data.dataset import Floats
from slopewise.learn.algorithms import ADAM
from slopewise.learn.compiled import inlined
from slopewise.learn.losses import score_of, scores_to_slopes, slope_of
from slopewise.learn.optimizers import adam_freshness, direction, l1_pull, shrink
from slopewise.learn.shuffle import example_at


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
    gradient: Floats  # of the last batch, penalty aside, summed over its examples
    slopes: Floats
    order: NDArray[np.uint32]
    order_lap: NDArray[np.int64]  # the pass that `order` belongs to


@inlined
def step(
    x: Floats,
    y: Floats,
    theta: Floats,
    memory: Floats,
    scratch: Scratch,
    rule: Descent,
    t: int,
    place: int,
    size: int,
    outputs: int,
    simple: bool,
) -> bool:
    """Step t, from the `size` examples at this place in the pass. True if any had a slope.

    `simple` is the lecture's case: one output, no penalty, no optimiser.
    """
    gradient, slopes, width = scratch.gradient, scratch.slopes, theta.shape[1]

    # The gradient: Σ slope · x.
    corrects = False
    for b in range(size):
        i = place + b if rule.seed < 0 else example_at(scratch.order, place + b, x, y)
        if outputs > 1:
            for k in range(outputs):
                slopes[k] = score_of(theta, k, x, i, width)
            scores_to_slopes(rule.loss, slopes, y[i])
        for k in range(outputs):
            if outputs == 1:
                slope = slope_of(rule.loss, score_of(theta, 0, x, i, width), y[i])
            else:
                slope = slopes[k]
            corrects |= slope != 0
            for j in range(width):
                gradient[k, j] = gradient[k, j] + slope * x[i, j] if b else slope * x[i, j]

    # The step against it.
    alpha = rule.rate / (1 + rule.decay * t) if rule.decay else rule.rate
    per_example = 1 / size if rule.mean else 1.0
    if not simple:
        _update_in_full(theta, memory, gradient, rule, t, alpha, per_example, size / len(y))
    elif corrects:
        for j in range(width):
            theta[0, j] -= alpha * (gradient[0, j] * per_example)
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
