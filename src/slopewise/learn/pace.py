"""Which rates work on this data: how large one may be, and how long a small one takes."""

import math

import numpy as np

from slopewise.data.dataset import Floats
from slopewise.learn.algorithms import HINGE, LOGISTIC, MOMENTUM_DECAY, OPTIMIZERS, SQUARED
from slopewise.learn.optimum import Optimum, optimum_of
from slopewise.learn.problem import Problem
from slopewise.learn.rule import FLAT, batch_share, curvature_bound, extremes
from slopewise.learn.stage import Stage

_FOR_EVER = 1e300


def stable_limit(stage: Stage) -> float | None:
    """The rate above which batch descent cannot settle, where there is an exact one."""
    problem, factor = stage.problem, OPTIMIZERS[stage.settings.optimizer].stable_below
    whole_batch = stage.rule.descent.batch_size == problem.rows
    # L1 holds some weights still, and the others may then bear a larger rate.
    if not stage.settings.descends or not whole_batch or factor is None or problem.l1:
        return None
    if problem.loss == SQUARED:
        return factor / extremes(curvature_bound(problem, stage.settings))[1]
    if problem.loss == LOGISTIC and problem.sample is problem:
        optimum = optimum_of(problem)
        if isinstance(optimum, Optimum) and optimum.hessian is not None:
            return factor / extremes(optimum.hessian)[1]
    return None


def narrowness(stage: Stage) -> float:
    """The greatest curvature of a smooth J over the least, at its optimum."""
    optimum = optimum_of(stage.problem.sample)
    if not isinstance(optimum, Optimum) or stage.problem.loss == HINGE:
        return 1.0
    least, greatest = extremes(_bowl(stage.problem.sample, optimum)[0])
    return greatest / least


def steps_needed(stage: Stage, rate: float) -> float:
    """About the fewest steps in which this rate can bring the stage's start to the optimum."""
    problem, settings = stage.problem.sample, stage.settings
    optimum, optimizer = optimum_of(problem), OPTIMIZERS[settings.optimizer]
    if not isinstance(optimum, Optimum):
        return 0.0
    error = (stage.leg.first.theta - optimum.theta).ravel()
    if not problem.l1:
        error = error - (problem.flat_directions @ error) @ problem.flat_directions
    if optimizer.adaptive:  # a weight moves about α at a step
        return min(float(np.abs(error).max()) / rate, _FOR_EVER)
    rate *= batch_share(stage.problem, settings) / (1 - MOMENTUM_DECAY * bool(optimizer.memory))
    if problem.loss == HINGE:  # no slope is steeper than 1
        pull = np.sqrt(np.diag(problem.design.gram) / problem.rows) * problem.weight + problem.l1
        pull = pull + problem.l2 * (np.abs(stage.leg.first.theta) + np.abs(optimum.theta))
        return min(float((np.abs(error) / (pull.ravel() + 1e-300)).max()) / rate, _FOR_EVER)

    # Along an axis of the bowl with curvature λ, each step takes αλ of the error away.
    hessian, free = _bowl(problem, optimum)
    curvatures, axes = np.linalg.eigh(hessian)
    curved = curvatures > FLAT * curvatures.max(initial=0)
    curvatures, along = curvatures[curved], np.abs(error[free] @ axes)[curved]
    tolerance = stage.rule.tolerance
    near = tolerance * max(np.abs(optimum.theta).max(), np.abs(error).max())
    if settings.stochastic:
        near = np.maximum(near, math.sqrt(2 * tolerance * optimum.cost) / np.sqrt(curvatures))
    with np.errstate(all="ignore"):
        steps = np.log(along / near) / curvatures / rate
    return min(float(np.nan_to_num(steps).max(initial=0)), _FOR_EVER)


def _bowl(problem: Problem, optimum: Optimum) -> tuple[Floats, np.ndarray]:
    """The Hessian at the optimum, in the weights that L1 does not hold at zero, and those."""
    hessian = optimum.hessian
    if hessian is None:
        hessian = problem.derivatives(optimum.theta)[1]
    free = ((optimum.theta != 0) | (problem.l1 * problem.is_weight == 0)).ravel()
    return hessian[np.ix_(free, free)], free
