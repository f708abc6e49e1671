"""Newton's method: go to the bottom of the bowl that fits J at θ, or part of the way."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from slopewise.data.dataset import Floats
from slopewise.learn.algorithms import SQUARED
from slopewise.learn.problem import Problem
from slopewise.learn.summary import ROUNDING

_ENOUGH_DROP = 1e-4
_LONGEST_STEP = 1e4  # in scores; where J is flat, the bowl's bottom is absurdly far away


@dataclass(frozen=True, eq=False)
class NewtonStep:
    theta: Floats  # after the step
    cost: float
    full_step: Floats  # −H⁻¹g
    share: float  # of the full step that was taken
    hessian: Floats  # in the coordinates that the step was solved in


def newton_step(problem: Problem, theta: Floats, rough: bool = False) -> NewtonStep:
    """`rough` is for a run that goes on to the optimum, which the Hessian's digits do not move."""
    if not problem.design.needs_centring:

        def cost_at(moved: Floats) -> float:
            if score_change(problem, moved - theta) < 1e-6:  # no step is likely to follow
                return problem.cost(moved)
            return problem.cost_before_derivatives(moved, rough)

        cost = problem.cost_before_derivatives(theta, rough)
        return damped_step(problem, theta, cost, cost_at, *problem.derivatives(theta, rough))
    # The step is the same in any coordinates, and in these the Hessian keeps its digits.
    centred = problem.centred
    into_bias = np.outer(centred.design.basis.centre, 1 - problem.is_weight[0])
    step = newton_step(centred, theta + theta @ into_bias)
    after, full_step = (each - each @ into_bias for each in (step.theta, step.full_step))
    return replace(step, theta=after, cost=problem.cost(after), full_step=full_step)


def damped_step(
    problem: Problem,
    theta: Floats,
    cost: float,
    cost_at: Callable[[Floats], float],
    gradient: Floats,
    hessian: Floats,
) -> NewtonStep:
    """Halve the full step until J falls by a fair part of what its slope promised."""
    flat, l1 = theta.ravel(), problem.l1 * problem.is_weight.ravel()
    step = _bowl_bottom(flat, gradient, hessian, l1, problem.flat_directions)
    promised = gradient @ step + l1 @ (np.abs(flat + step) - np.abs(flat))
    step = step.reshape(theta.shape)
    share = 1.0
    length = score_change(problem, step)
    longest = _LONGEST_STEP * (1 + score_change(problem, theta))
    while problem.loss != SQUARED and share * length > longest:
        share /= 2
    for _ in range(80):
        moved = theta + share * step
        lower = cost_at(moved)
        if lower <= cost + _ENOUGH_DROP * share * promised + 64 * ROUNDING * cost:
            return NewtonStep(moved, lower, step, share, hessian)
        share /= 2
    return NewtonStep(theta, cost, step, 0.0, hessian)


def score_change(problem: Problem, step: Floats) -> float:
    """About the most that this change of θ moves an example's score."""
    return float((np.abs(step) @ problem.design.reach).max())


def stiffened(hessian: Floats, flat: Floats) -> Floats:
    """Curvature where J has none keeps a step out of those directions."""
    return hessian + (flat.T * (flat**2 @ hessian.diagonal())) @ flat if len(flat) else hessian


def _bowl_bottom(
    theta: Floats, gradient: Floats, hessian: Floats, l1: Floats, flat: Floats
) -> Floats:
    sparse = l1.any()
    hessian = hessian if sparse else stiffened(hessian, flat)
    sizes = np.fmax(np.sqrt(hessian.diagonal()), 1e-100)
    bowl = hessian / (sizes * sizes[:, None])
    bowl.flat[:: len(bowl) + 1] = 1 + (64 if sparse else 4) * len(theta) * ROUNDING
    if not sparse:
        return np.linalg.solve(bowl, -gradient / sizes) / sizes
    return _lasso_bottom(theta * sizes, gradient / sizes, bowl, l1 / sizes) / sizes - theta


def _lasso_bottom(start: Floats, gradient: Floats, bowl: Floats, l1: Floats) -> Floats:
    """Minimise the bowl plus l1·|θ| exactly, by finding out which weights are zero."""
    theta, signs = start.copy(), np.sign(start)
    for _ in range(20 * len(theta) + 20):
        free = (signs != 0) | (l1 == 0)
        slope = gradient + bowl @ (theta - start)
        move = np.zeros_like(theta)
        move[free] = np.linalg.solve(bowl[np.ix_(free, free)], -(slope + l1 * signs)[free])
        crossing = np.flatnonzero((l1 > 0) & (signs * (theta + move) < 0))
        if crossing.size:  # stop where the first weight reaches zero, and hold it there
            shares = -theta[crossing] / move[crossing]
            theta += shares.min() * move
            first = crossing[shares == shares.min()]
            theta[first] = signs[first] = 0
            continue
        theta += move
        slope = gradient + bowl @ (theta - start)
        pull = np.where(free, 0, np.abs(slope) - l1 * (1 + 1e-10))
        if pull.max() <= 0:
            break
        # Free the zeros that are pulled hardest, at most doubling the count of weights in play.
        freed = np.argsort(-pull)[: min(1 + free.sum(), np.count_nonzero(pull > 0))]
        signs[freed] = -np.sign(slope[freed])
    return theta
