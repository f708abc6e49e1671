"""The script's lines for the normal equations and Newton's method."""

import numpy as np

from slopewise.files.script import objective
from slopewise.files.script.source import Source, indented, weights
from slopewise.learn.algorithms import LOGISTIC
from slopewise.learn.problem import Problem
from slopewise.learn.stage import Stage
from slopewise.learn.state import State
from slopewise.learn.summary import ROUNDING

_SOLVE = '''
    def solve(hessian, b):
        """H⁻¹b, with each weight on its own scale so that no digits are lost."""
        sizes = np.sqrt(np.diag(hessian)).clip(1e-100)
        bowl = hessian / np.outer(sizes, sizes)
        np.fill_diagonal(bowl, 1 + {ridge})
        return np.linalg.solve(bowl, b / sizes) / sizes
'''
_LASSO = '''
    def lasso_step(start, g, hessian, l1):
        """To the bottom of a bowl plus l1·|θ|, by finding out which weights are zero."""
        theta, signs = start.copy(), np.sign(start)
        for _ in range(20 * len(theta) + 20):
            free, move = (signs != 0) | (l1 == 0), np.zeros(len(theta))
            pull = g + hessian @ (theta - start) + l1 * signs
            move[free] = solve(hessian[np.ix_(free, free)], -pull[free])
            crossing = np.flatnonzero((l1 > 0) & (signs * (theta + move) < 0))
            if crossing.size:  # stop where the first weight reaches zero, and hold it there
                j = crossing[np.argmin(-theta[crossing] / move[crossing])]
                theta -= theta[j] / move[j] * move
                theta[j] = signs[j] = 0
                continue
            theta += move
            pull = g + hessian @ (theta - start)
            excess = np.where(free, 0, abs(pull) - l1 * (1 + 1e-10))
            if excess.max() <= 0:
                break
            signs[excess.argmax()] = -np.sign(pull[excess.argmax()])
        return theta - start
'''


def add_solver(source: Source, stage: Stage, last: State) -> None:
    problem, first = stage.problem, stage.leg.first
    if last.step == first.step:
        source.paragraph(f"theta = {weights(first.theta)}  # it has taken no step from here")
        return
    objective.add_penalties(source, problem)
    if stage.settings.chosen_method == "newton":
        source.constant("STEPS", last.step - first.step)
        _add_newton(source, problem, weights(first.theta), "STEPS")
    elif problem.l1:  # the first step solves it; the others take out the rounding
        _add_newton(source, problem, weights(np.zeros(problem.shape)), "3")
    else:
        _add_least_squares(source, problem)
    if dead := np.flatnonzero(~problem.design.basis.live_columns).tolist():
        source.paragraph(f"theta[..., {dead}] = 0")


def _add_least_squares(source: Source, problem: Problem) -> None:
    times_m = " * len(y)" * (problem.per_example != 1)
    zeros = "(z.shape[1], y.shape[1])" if problem.shape[0] > 1 else "z.shape[1]"
    ridge = [
        "# The penalty is one more example for each weight.",
        f"z = np.vstack([z, np.diag(np.sqrt(l2{times_m}))])",
        f"y = np.concatenate([y, np.zeros({zeros})])",
    ]
    source.paragraph(*ridge * bool(problem.l2))
    source.paragraph(
        "# The normal equations ZᵀZθ = Zᵀy, solved without forming ZᵀZ.",
        "norms = np.linalg.norm(z, axis=0).clip(1e-300)",
        "theta = np.linalg.lstsq(z / norms, y, rcond=1e-14)[0].T / norms",
    )


def _add_newton(source: Source, problem: Problem, start: str, steps: str) -> None:
    objective.add_slope(source, problem)
    objective.add_cost(source, problem)
    outputs, l1 = problem.shape[0], bool(problem.l1)
    if l1:
        source.helper(_SOLVE.format(ridge=1e-11))
        source.helper(_LASSO)
        each = f"np.tile(l1, {outputs})" if outputs > 1 else "l1"
        step = f"lasso_step(theta.ravel(), g.ravel(), hessian, {each})"
    elif len(problem.flat_directions):
        step = "np.linalg.lstsq(hessian, -g.ravel(), rcond=1e-14)[0]"
    else:
        source.helper(_SOLVE.format(ridge=1e-15))
        step = "solve(hessian, -g.ravel())"
    lines = [
        f"g = {objective.gradient(problem)}",
        *_hessian(problem),
        f"step = {step}" + ".reshape(theta.shape)" * (outputs > 1),
        "# Halve the step until J falls by a fair part of what its slope promised.",
        "promised = np.sum(g * step" + " + l1 * (abs(theta + step) - abs(theta))" * l1 + ")",
        f"share, before = 1.0, cost(theta) * (1 + {64 * ROUNDING:.2g})",
        "while share and not cost(theta + share * step) <= before + 1e-4 * share * promised:",
        "    share /= 2",
        "theta = theta + share * step",
    ]
    source.paragraph(f"theta = {start}", f"for _ in range({steps}):", *indented(*lines))


def _hessian(problem: Problem) -> list[str]:
    outputs, mean = problem.shape[0], objective.per_example(problem)
    if objective.is_softmax(problem):
        lines = [
            "h = slope(z @ theta.T, y) + y",
            f"k = range({outputs})",
            "blocks = [[z.T * (h[:, a] * ((a == b) - h[:, b])) @ z for b in k] for a in k]",
            f"hessian = np.block(blocks){mean}",
        ]
    elif problem.loss == LOGISTIC:
        lines = [
            "miss = abs(slope(z @ theta, y))",
            f"hessian = z.T * (miss * (1 - miss)) @ z{mean}",
        ]
    else:
        gram = f"np.kron(np.eye({outputs}), z.T @ z)" if outputs > 1 else "z.T @ z"
        lines = [f"hessian = {gram}{mean}"]
    ridge = f"np.tile(l2, {outputs})" if outputs > 1 else "l2"
    return [*lines, f"hessian += np.diag({ridge})" * bool(problem.l2)]
