"""The one training loop: θ ← θ − α · slope · x, over a batch of examples.

Batch, mini-batch and stochastic descent differ in the batch's size alone, and the four models
in the slope alone. The window, `fit`, replay and the step explanation all run this code.
"""

from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from slopewise.data.dataset import Floats
from slopewise.learn.algorithms import ADAM, PERCEPTRON, PLAIN
from slopewise.learn.compiled import inlined, kernel, prefetch
from slopewise.learn.losses import count_wrong, score_of, scores_to_slopes, slope_of
from slopewise.learn.optimizers import adam_freshness, direction, shrink
from slopewise.learn.shuffle import fill_order
from slopewise.learn.state import (
    AGE,
    EXAMPLES,
    LAP,
    LAP_UPDATES,
    PLACE,
    POCKET,
    POCKET_WRONG,
    SETTLED,
    STEP,
    UPDATES,
)

_LOOK_AHEAD: Final = 12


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
    pocket_every: int  # updates between looks at the pocket; 0 for none
    stop_when_settled: bool  # after a pass without an update


class Scratch(NamedTuple):
    gradient: Floats  # of the last batch, penalty aside, summed over its examples
    slopes: Floats
    order: NDArray[np.uint32]
    order_lap: NDArray[np.int64]  # the pass that `order` belongs to


@inlined
def _add_example(
    x: Floats,
    y: Floats,
    i: int,
    theta: Floats,
    scratch: Scratch,
    loss: int,
    outputs: int,
    width: int,
    first: bool,
) -> bool:
    """Add slope · x to the gradient. True if the example has anything to correct."""
    gradient, slopes = scratch.gradient, scratch.slopes
    if outputs > 1:
        for k in range(outputs):
            slopes[k] = score_of(theta, k, x, i, width)
        scores_to_slopes(loss, slopes, y[i])
    corrects = False
    for k in range(outputs):
        slope = slopes[k] if outputs > 1 else slope_of(loss, score_of(theta, 0, x, i, width), y[i])
        corrects |= slope != 0
        for j in range(width):
            gradient[k, j] = slope * x[i, j] if first else gradient[k, j] + slope * x[i, j]
    return corrects


@inlined
def _update(
    theta: Floats,
    memory: Floats,
    gradient: Floats,
    rule: Descent,
    age: int,
    share: float,
    size: int,
    outputs: int,
    width: int,
    simple: bool,
) -> None:
    """One step against the gradient of a batch of `size` examples, a `share` of them all."""
    rate = rule.rate / (1 + rule.decay * age) if rule.decay else rule.rate
    per_example, penalty = (1 / size, 1.0) if rule.mean else (1.0, share)
    fresh = adam_freshness(age + 1) if rule.optimizer == ADAM and not simple else (1.0, 1.0)
    for k in range(outputs):
        for j in range(width):
            g = gradient[k, j] * per_example
            if simple:
                theta[k, j] -= rate * g
                continue
            penalised = j >= rule.first_weight
            if penalised:
                g += penalty * rule.l2 * theta[k, j]
            d, gain = direction(rule.optimizer, g, memory, k, j, fresh)
            theta[k, j] -= rate * d
            if penalised and rule.l1 > 0:
                amount = rate * gain * penalty * rule.l1
                theta[k, j] = shrink(theta[k, j], amount, memory, k, j, share < 1)


@inlined
def _run_within_lap(
    x: Floats,
    y: Floats,
    theta: Floats,
    memory: Floats,
    counters: NDArray[np.int64],
    scratch: Scratch,
    rule: Descent,
    steps: int,
    updates: int,
    batch_size: int,
    outputs: int,
    width: int,
    simple: bool,
) -> tuple[int, int, int]:
    """Up to `steps` steps or `updates` updates of one pass. Gives both, and the place reached."""
    count, order, shuffled = len(y), scratch.order, rule.seed >= 0
    place, age = counters[PLACE], counters[AGE]
    stepped = updated = 0
    while stepped < steps and updated < updates and place < count:
        size = 1 if batch_size == 1 else min(batch_size, count - place)
        corrects = False
        for b in range(size):
            i = place + b
            if shuffled:
                ahead = int(order[min(i + _LOOK_AHEAD, count - 1)])
                prefetch(y, ahead)
                for j in range(0, width + 7, 8):
                    prefetch(x, ahead * width + min(j, width - 1))
                i = int(order[i])
            corrects |= _add_example(x, y, i, theta, scratch, rule.loss, outputs, width, b == 0)
        if corrects or not simple:
            gradient, share = scratch.gradient, size / count
            _update(
                theta, memory, gradient, rule, age + stepped, share, size, outputs, width, simple
            )
        place += size
        stepped += 1
        updated += corrects
    return stepped, updated, place


@inlined
def _look_at_pocket(
    x: Floats, y: Floats, theta: Floats, memory: Floats, counters: NDArray[np.int64], spare: Floats
) -> None:
    wrong = count_wrong(PERCEPTRON, x, y, theta, spare, counters[POCKET_WRONG])
    if wrong < counters[POCKET_WRONG]:
        counters[POCKET_WRONG] = wrong
        for k in range(theta.shape[0]):
            for j in range(theta.shape[1]):
                memory[POCKET, k, j] = theta[k, j]


@kernel
def descend(
    x: Floats,
    y: Floats,
    theta: Floats,
    memory: Floats,
    counters: NDArray[np.int64],
    scratch: Scratch,
    rule: Descent,
    steps: int,
    updates: int,
) -> None:
    """Take `steps` steps in place, or fewer if `updates` updates come first."""
    outputs, width = theta.shape
    simple = outputs == 1 and rule.optimizer == PLAIN and rule.l2 == 0 and rule.l1 == 0
    while steps > 0 and updates > 0 and not counters[SETTLED]:
        if rule.seed >= 0 and scratch.order_lap[0] != counters[LAP]:
            fill_order(scratch.order, len(y), rule.seed, counters[LAP])
            scratch.order_lap[0] = counters[LAP]
        wanted = updates
        if rule.pocket_every:
            wanted = min(updates, rule.pocket_every - counters[UPDATES] % rule.pocket_every)

        # The same loop each time: constants let the compiler strip it down for common cases.
        common = (x, y, theta, memory, counters, scratch, rule, steps, wanted)
        if simple and rule.batch_size == 1:
            stepped, updated, place = _run_within_lap(*common, 1, 1, width, True)
        elif simple:
            stepped, updated, place = _run_within_lap(*common, rule.batch_size, 1, width, True)
        else:
            stepped, updated, place = _run_within_lap(
                *common, rule.batch_size, outputs, width, False
            )

        steps -= stepped
        updates -= updated
        counters[STEP] += stepped
        counters[AGE] += stepped
        counters[EXAMPLES] += place - counters[PLACE]
        counters[UPDATES] += updated
        counters[LAP_UPDATES] += updated
        counters[PLACE] = place
        if updated and rule.pocket_every and counters[UPDATES] % rule.pocket_every == 0:
            _look_at_pocket(x, y, theta, memory, counters, scratch.slopes)
        if place == len(y):
            counters[SETTLED] = rule.stop_when_settled and counters[LAP_UPDATES] == 0
            counters[LAP] += 1
            counters[PLACE] = counters[LAP_UPDATES] = 0
