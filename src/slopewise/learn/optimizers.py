"""How a gradient becomes a step, one weight at a time."""

import math

from slopewise.data.dataset import Floats
from slopewise.learn.algorithms import (
    ADAGRAD,
    ADAM_DECAY,
    EPSILON,
    LONGEST_ADAPTIVE_STEP,
    MOMENTUM,
    MOMENTUM_DECAY,
    NESTEROV,
    PLAIN,
    RMSPROP,
    RMSPROP_DECAY,
)
from slopewise.learn.compiled import inlined
from slopewise.learn.state import L1_ALLOWED, L1_TAKEN, SQUARES, VELOCITY


@inlined
def direction(
    optimizer: int, g: float, memory: Floats, k: int, j: int, fresh: tuple[float, float]
) -> tuple[float, float]:
    """The d of θ ← θ − α·d, and how much of a steady gradient it passes on, which L1 must match.

    `fresh` is Adam's correction for starting from zero.
    """
    if optimizer == PLAIN:
        return g, 1.0
    if optimizer in (MOMENTUM, NESTEROV):
        v = memory[VELOCITY, k, j] = MOMENTUM_DECAY * memory[VELOCITY, k, j] + g
        return v if optimizer == MOMENTUM else g + MOMENTUM_DECAY * v, 1 / (1 - MOMENTUM_DECAY)
    r = memory[SQUARES, k, j]
    if optimizer in (ADAGRAD, RMSPROP):
        r = r + g * g if optimizer == ADAGRAD else RMSPROP_DECAY * r + (1 - RMSPROP_DECAY) * g * g
        memory[SQUARES, k, j] = r
        gain = 1 / (math.sqrt(r) + EPSILON)
        return g * gain, gain
    v = memory[VELOCITY, k, j] = MOMENTUM_DECAY * memory[VELOCITY, k, j] + (1 - MOMENTUM_DECAY) * g
    r = memory[SQUARES, k, j] = ADAM_DECAY * r + (1 - ADAM_DECAY) * g * g
    gain = 1 / (math.sqrt(r / fresh[1]) + EPSILON)
    return v / fresh[0] * gain, gain


@inlined
def adam_freshness(t: int) -> tuple[float, float]:
    if t > 40_000:  # both powers have long been lost in rounding
        return 1.0, 1.0
    return 1 - MOMENTUM_DECAY ** float(t), 1 - ADAM_DECAY ** float(t)


@inlined
def l1_pull(optimizer: int, pull: float) -> float:
    """An adaptive gain is vast until a weight has met a gradient, and would pin it at zero."""
    return pull if optimizer in (PLAIN, MOMENTUM, NESTEROV) else min(pull, LONGEST_ADAPTIVE_STEP)


@inlined
def shrink(weight: float, amount: float, memory: Floats, k: int, j: int, noisy: bool) -> float:
    """The L1 step: move a weight towards zero, and stop there.

    Noisy gradients would knock a zero off again at once, so for them the shrinking that a
    weight at zero could not use is saved up (the cumulative penalty of Tsuruoka et al., 2009).
    """
    if noisy:
        weight += memory[L1_TAKEN, k, j]
        amount += memory[L1_ALLOWED, k, j]
    taken = min(max(weight, -amount), amount)
    if noisy:
        memory[L1_TAKEN, k, j] = taken
        memory[L1_ALLOWED, k, j] = amount
    return weight - taken
