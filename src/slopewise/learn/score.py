"""How good a model is, on the training examples and on those held out."""

import math
from dataclasses import dataclass, replace

import numpy as np

from slopewise.data.dataset import Floats, frozen, spread_rows
from slopewise.learn.algorithms import LOGISTIC
from slopewise.learn.design import SAMPLE_ROWS
from slopewise.learn.losses import summed_loss
from slopewise.learn.problem import Problem


@dataclass(frozen=True)
class Score:
    loss: float  # J, with its penalty
    mean_loss: float  # of one example, without it
    rows: int
    wrong: int | None = None
    r2: float | None = None
    estimated: bool = False  # from a sample of the rows
    sigma: float | None = None  # σ̂, the root of the mean squared residual
    log_likelihood: float | None = None

    @property
    def accuracy(self) -> float | None:
        return None if self.wrong is None else 1 - self.wrong / self.rows


def regression_score(loss: float, mean_loss: float, variance: float, rows: int) -> Score:
    squares = 2 * mean_loss
    # Where y does not vary there is nothing to explain, and R² is 0/0.
    r2 = max(1 - squares / variance, -1e300) if variance > 0 else float(squares < 1e-20)
    likelihood = -rows / 2 * (math.log(2 * math.pi * squares) + 1) if squares > 0 else None
    return Score(loss, mean_loss, rows, r2=r2, sigma=math.sqrt(squares), log_likelihood=likelihood)


def training_score(problem: Problem, theta: Floats, quick: bool = False) -> Score:
    judged = problem.sample if quick else problem
    total, wrong = judged.losses(theta)
    variance = (
        0.0 if problem.design.split.classes else problem.design.split.target.deviation[0] ** 2
    )
    return _score(problem, theta, total, wrong, judged.rows, problem.rows, float(variance))


class HeldOut:
    """The test share, expanded as the training examples were."""

    def __init__(self, problem: Problem, quick: bool = False) -> None:
        split = problem.design.split
        rows = split.test_rows
        if split.classes:  # a class that training never saw has no loss
            rows = rows[np.isin(split.data.y[rows], split.classes)]
        self._problem, self.rows = problem, len(rows)
        if quick:
            rows = rows[spread_rows(len(rows), SAMPLE_ROWS)]
        y = split.data.y[rows]
        self._y = frozen(np.searchsorted(split.classes, y) if split.classes else y)
        self._x = problem.design.basis.expand(split.data.x[rows]) if len(rows) else self._y
        self._variance = float(y.var()) if len(y) else 0.0

    def score(self, theta: Floats) -> Score | None:
        if not self.rows:
            return None
        problem = self._problem
        total, wrong = summed_loss(problem.loss, self._x, self._y, theta)
        total = total if total < 1e300 else 1e300
        return _score(problem, theta, total, wrong, len(self._y), self.rows, self._variance)


def _score(
    problem: Problem, theta: Floats, total: float, wrong: int, seen: int, rows: int, variance: float
) -> Score:
    """The test loss is put on the training cost's scale, so that the two can share a plot."""
    mean = total / seen
    loss = total * (problem.per_example if seen == problem.rows else problem.weight / seen)
    loss += problem.penalty(theta)
    if not problem.design.split.classes:
        score = regression_score(loss, mean, variance, rows)
        return replace(score, estimated=True) if seen < rows else score
    likelihood = -mean * rows if problem.loss == LOGISTIC else None
    wrong = round(wrong * rows / seen)
    return Score(loss, mean, rows, wrong, estimated=seen < rows, log_likelihood=likelihood)
