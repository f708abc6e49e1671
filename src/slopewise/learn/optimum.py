"""Where J is least, found directly. Runs are judged against it, and it is drawn as their target."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from slopewise.data.dataset import Floats
from slopewise.learn import cholesky
from slopewise.learn.algorithms import HINGE, LOGISTIC, PERCEPTRON, SQUARED
from slopewise.learn.curvature import logistic_sums
from slopewise.learn.least_squares import (
    factors_of,
    least_squares,
    targets_of,
)
from slopewise.learn.newton import NewtonStep, damped_step, newton_step, score_change, stiffened
from slopewise.learn.problem import Problem
from slopewise.learn.separation import margins, separates_all, separating_direction
from slopewise.learn.summary import ROUNDING

_MOST_STEPS = 200
_LARGEST_PILOT = 100_000
_PATIENCE = 30  # Newton steps before linear programming is asked whether an optimum exists


@dataclass(frozen=True, eq=False)
class Optimum:
    theta: Floats
    cost: float
    hessian: Floats | None = None  # of a logistic cost


@dataclass(frozen=True, eq=False)
class Separated:
    """Logistic regression has no optimum: some margins can grow for ever."""

    growing: NDArray[np.bool_]  # which of `separation.margins`
    complete: bool
    least_cost: float  # approached, never reached


_answers: WeakKeyDictionary[Problem, Optimum | Separated | None] = WeakKeyDictionary()


def optimum_of(problem: Problem) -> Optimum | Separated | None:
    """None for the perceptron, whose loss is least at θ = 0."""
    if problem not in _answers:
        with np.errstate(over="ignore", under="ignore"):
            _answers[problem] = _solve(problem)
    return _answers[problem]


def separation_of(problem: Problem) -> Separated | None:
    if problem.loss != LOGISTIC or problem.penalised:
        return None
    # Classes that overlap in every direction within a sample overlap in the whole.
    rows = 200 + 20 * problem.is_weight.size
    while 2 * rows < problem.rows and rows < _LARGEST_PILOT:
        pilot = problem.design.pilot(rows)
        live = problem.design.basis.live_columns
        full_rank = pilot.is_plainly_independent or factors_of(pilot).rank == live.sum()
        if full_rank and _overlaps(replace(problem, design=pilot, per_example=1 / rows)):
            return None
        rows *= 8
    if problem not in _answers and problem.design.is_plainly_independent and _overlaps(problem):
        return None
    answer = optimum_of(problem)
    return answer if isinstance(answer, Separated) else None


def _overlaps(problem: Problem) -> bool:
    """True only with proof. A Newton step that moves no score by 1 gives every example a
    positive weight under which the classes balance exactly, so no hyperplane can part them."""
    theta = np.zeros(problem.shape)
    for _ in range(12):
        _, gradient, hessian = logistic_sums(problem.design, theta, rough=False)
        hessian = stiffened(hessian, problem.flat_directions)
        if (step := cholesky.solve(hessian, gradient.ravel())) is None:
            return False
        step = step.reshape(theta.shape)
        # Between two of k classes, the changes of both scores count.
        if np.abs(problem.design.x @ step.T).max() < (0.9 if len(theta) == 1 else 0.45):
            return cholesky.exceeds(hessian, 1e-10 * hessian.diagonal())
        theta = theta - step
    return False


def has_arrived(problem: Problem, step: NewtonStep) -> bool:
    """Newton's error squares at each step, so after one this small only rounding is left."""
    moved = float(np.abs(problem.design.sample.x @ step.full_step.T).max())
    small = score_change(problem, step.full_step) < 1e-4 * (1 + score_change(problem, step.theta))
    rounding = 4 * ROUNDING * score_change(problem, step.theta)
    return step.share == 0 or (moved < 1e-7 + rounding and small)


def _solve(problem: Problem) -> Optimum | Separated | None:
    if problem.loss == PERCEPTRON:
        return None
    if not problem.design.scaled and not problem.penalised:
        return _by_way_of(problem.twin(scaled=True), problem)
    if problem.design.needs_centring:
        return _by_way_of(problem.centred, problem)
    if problem.loss == SQUARED:
        return _least_squares(problem)
    if problem.loss == HINGE:
        return _least_hinge(problem)
    return _most_likely(problem)


def _by_way_of(twin: Problem, problem: Problem) -> Optimum | Separated | None:
    """From a better conditioned problem with the same best model."""
    answer = optimum_of(twin)
    if not isinstance(answer, Optimum):
        return answer
    theta = answer.theta @ twin.design.basis.carry(problem.design.basis)
    hessian = None if answer.hessian is None else problem.sample.derivatives(theta)[1]
    return Optimum(theta, answer.cost, hessian)


def _least_squares(problem: Problem) -> Optimum:
    design = problem.design
    if problem.l1:
        theta = np.zeros(problem.shape)
        cost = problem.cost(theta)
        for count in range(_MOST_STEPS):  # the first solves it; the others take out the rounding
            step = newton_step(problem, theta)
            theta, fell, cost = step.theta, step.cost < cost, step.cost
            if count >= 2 and not fell:
                break
    elif problem.l2:
        penalties = problem.l2 / problem.per_example * problem.is_weight[0]
        theta = factors_of(design).solve_ridge(penalties)
    else:
        theta = least_squares(design)
    theta = np.ascontiguousarray(theta * design.basis.live_columns)
    return Optimum(theta, problem.cost(theta))


def _most_likely(problem: Problem) -> Optimum | Separated:
    design, theta = problem.design, np.zeros(problem.shape)
    if problem.sample is not problem and isinstance(rough := optimum_of(problem.sample), Optimum):
        theta = rough.theta
    direction = None
    for count in range(_MOST_STEPS):
        step = newton_step(problem, theta, rough=True)
        theta, cost = step.theta, step.cost
        arrived = has_arrived(problem, step)
        if not problem.penalised:
            if cost < 0.05 * problem.weight and separates_all(design, theta):
                return Separated(margins(design, theta) > 0, complete=True, least_cost=0.0)
            if count == _PATIENCE or (arrived and count < _PATIENCE and _is_doubtful(step)):
                direction = separating_direction(design)
        if direction is not None:
            growing = margins(design, direction) > 1e-6
            complete = int(growing.sum()) == problem.rows * max(1, len(theta) - 1)
            return Separated(growing, complete, 0.0 if complete else cost)
        if arrived:
            break
    return Optimum(theta, cost, step.hessian)


def _is_doubtful(step: NewtonStep) -> bool:
    """Steps also die away where the curvature has been lost in rounding."""
    curvatures = np.linalg.eigvalsh(step.hessian)
    return step.share == 0 or bool(curvatures[0] < 1e-12 * curvatures[-1])


def _least_hinge(problem: Problem) -> Optimum:
    """Round the hinge's corner, solve by Newton's method, and sharpen it step by step."""
    outputs, width = problem.shape
    if outputs > 1:
        design = problem.design
        split = replace(design.split, classes=design.split.classes[:2])
        parts = (
            replace(problem, design=replace(design, split=split, y=np.ascontiguousarray(y)))
            for y in targets_of(design.y, outputs).T
        )
        theta = np.vstack([_sharpen(part, np.zeros((1, width))) for part in parts])
    else:
        theta = _sharpen(problem, np.zeros((1, width)))
    return Optimum(theta, problem.cost(theta))


def _sharpen(problem: Problem, theta: Floats) -> Floats:
    x, signs = problem.design.x, 2 * problem.design.y - 1
    corner = 1.0

    def rounded(theta: Floats) -> tuple[Floats, Floats]:
        """(z + √(z² + corner²))/2 for z = 1 − y·s, and the root in it."""
        z = 1 - signs * (x @ theta[0])
        root = np.sqrt(z * z + corner**2)
        return np.maximum(z, 0) + corner**2 / (2 * (root + np.abs(z))), root

    def cost_at(theta: Floats) -> float:
        return float(rounded(theta)[0].sum()) * problem.per_example + problem.penalty(theta)

    while corner > 1e-9:
        cost = cost_at(theta)
        for _ in range(_MOST_STEPS):
            losses, root = rounded(theta)
            gradient = (-signs * losses / root) @ x * problem.per_example
            gradient += problem.l2 * (problem.is_weight * theta)[0]
            hessian = problem.with_ridge((x.T * (corner**2 / (2 * root * root * root))) @ x)
            step = damped_step(problem, theta, cost, cost_at, gradient, hessian)
            theta, drop, cost = step.theta, cost - step.cost, step.cost
            if drop <= 1e-3 * corner * cost or cost < 1e-12 * problem.weight:
                break
        corner /= 8
    return theta
