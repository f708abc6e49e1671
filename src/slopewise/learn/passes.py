"""Goes through the examples pass after pass, taking the steps of `descent.py` and keeping count.

The window, `fit`, replay and the step explanation all run this code.
"""

import numpy as np
from numpy.typing import NDArray

from slopewise.data.dataset import Floats
from slopewise.learn.algorithms import PERCEPTRON, PLAIN
from slopewise.learn.block_gradient import LEAST_BLOCK, sum_gradient
from slopewise.learn.compiled import inlined, kernel
from slopewise.learn.descent import UNSUMMED, Case, Descent, Scratch, step
from slopewise.learn.losses import count_wrong
from slopewise.learn.machine import stack_row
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
from slopewise.learn.team import Team, help_leader, lead_turn
from slopewise.learn.vectors import NARROW


@kernel
def descend(
    x: Floats,
    y: Floats,
    theta: Floats,
    memory: Floats,
    counters: NDArray[np.int64],
    scratch: Scratch,
    team: Team,
    rule: Descent,
    steps: int,
    updates: int,
) -> None:
    """Take `steps` steps in place, or fewer if `updates` updates come first."""
    if team.seat:  # helpers come in here too, or all that they call would be compiled twice
        help_leader(rule.loss, x, y, scratch, team)
        return
    outputs = len(theta)
    # Momentum or a penalty moves θ even at a step that has nothing to correct.
    drifts = rule.optimizer != PLAIN or rule.l2 > 0 or rule.l1 > 0
    simple, moves = outputs == 1 and not drifts, STEP if drifts else UPDATES
    while steps > 0 and updates > 0 and not counters[SETTLED]:
        if rule.seed >= 0 and scratch.order_lap[0] != counters[LAP]:
            fill_order(scratch.order, len(y), rule.seed, counters[LAP])
            scratch.order_lap[0] = counters[LAP]
        most_steps, most_updates, look_at = steps, updates, -1
        if rule.pocket_every:
            wait = rule.pocket_every - counters[moves] % rule.pocket_every
            look_at, most_updates = counters[moves] + wait, min(updates, wait)
            most_steps = min(steps, wait) if drifts else steps

        loss, shuffled, width, ready = rule.loss, rule.seed >= 0, theta.shape[1], UNSUMMED
        if team.parts:
            ready, most_steps = lead_turn(loss, x, y, theta, scratch, team), 1
        elif rule.batch_size >= LEAST_BLOCK and not shuffled:
            batch = slice(counters[PLACE], counters[PLACE] + rule.batch_size)
            ready = sum_gradient(loss, x[batch], y[batch], theta, scratch.gradient, scratch)
            most_steps = 1

        # The same loop each time: constants let the compiler strip it down for common cases.
        common = (x, y, theta, memory, counters, scratch, rule, most_steps, most_updates)
        if simple and rule.batch_size == 1:
            found = _by_width(*common, Case(loss, shuffled, True, True, width, UNSUMMED))
        else:
            found = _within_pass(*common, Case(loss, shuffled, False, simple, width, ready))
        stepped, updated, place = found

        steps -= stepped
        updates -= updated
        counters[STEP] += stepped
        counters[AGE] += stepped
        counters[EXAMPLES] += place - counters[PLACE]
        counters[UPDATES] += updated
        counters[LAP_UPDATES] += updated
        counters[PLACE] = place
        if counters[moves] == look_at:
            _keep_if_best(x, y, theta, memory, counters, scratch.slopes)
        if place == len(y):
            if rule.stop_when_settled and counters[LAP_UPDATES] == 0:
                wrong = count_wrong(PERCEPTRON, x, y, theta, scratch.slopes, 1) if drifts else 0
                counters[SETTLED] = wrong == 0
            counters[LAP] += 1
            counters[PLACE] = counters[LAP_UPDATES] = 0


@inlined
def _by_width(
    x: Floats,
    y: Floats,
    theta: Floats,
    memory: Floats,
    counters: NDArray[np.int64],
    scratch: Scratch,
    rule: Descent,
    steps: int,
    updates: int,
    case: Case,
) -> tuple[int, int, int]:
    """For plain SGD, a few weights are copied to where the compiler keeps them in registers."""
    if not 2 <= case.width <= NARROW:
        return _within_pass(x, y, theta, memory, counters, scratch, rule, steps, updates, case)
    near, loss, shuffled = stack_row(NARROW), case.loss, case.shuffled
    for j in range(NARROW):
        near[0, j] = theta[0, min(j, case.width - 1)]
    common = (x, y, near, memory, counters, scratch, rule, steps, updates)
    if case.width == 2:
        found = _within_pass(*common, Case(loss, shuffled, True, True, 2, UNSUMMED))
    elif case.width == 3:
        found = _within_pass(*common, Case(loss, shuffled, True, True, 3, UNSUMMED))
    else:
        found = _within_pass(*common, Case(loss, shuffled, True, True, 4, UNSUMMED))
    for j in range(NARROW):
        if j < case.width:
            theta[0, j] = near[0, j]
    return found


@inlined
def _within_pass(
    x: Floats,
    y: Floats,
    theta: Floats,
    memory: Floats,
    counters: NDArray[np.int64],
    scratch: Scratch,
    rule: Descent,
    steps: int,
    updates: int,
    case: Case,
) -> tuple[int, int, int]:
    """Up to `steps` steps or `updates` updates. Gives both, and the place reached."""
    place, age = counters[PLACE], counters[AGE]
    stepped = updated = 0
    while stepped < steps and updated < updates and place < len(y):
        size = 1 if case.single else min(rule.batch_size, len(y) - place)
        t = age + stepped
        updated += step(x, y, theta, memory, scratch, rule, case, t, place, size)
        place += size
        stepped += 1
    return stepped, updated, place


@inlined
def _keep_if_best(
    x: Floats, y: Floats, theta: Floats, memory: Floats, counters: NDArray[np.int64], spare: Floats
) -> None:
    """The pocket holds the perceptron that has made the fewest mistakes."""
    wrong = count_wrong(PERCEPTRON, x, y, theta, spare, counters[POCKET_WRONG])
    if wrong < counters[POCKET_WRONG]:
        counters[POCKET_WRONG] = wrong
        for k in range(theta.shape[0]):
            for j in range(theta.shape[1]):
                memory[POCKET, k, j] = theta[k, j]
