"""How well a kind of model fits: by degree, and class by class."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from slopewise.data.dataset import Dataset
from slopewise.data.edits import Revision
from slopewise.data.errors import InputError
from slopewise.learn.algorithms import HINGE, PERCEPTRON
from slopewise.learn.optimum import Optimum, optimum_of
from slopewise.learn.predictor import Predictor
from slopewise.learn.problem import Problem
from slopewise.learn.score import HeldOut, Score, training_score
from slopewise.learn.settings import Settings
from slopewise.learn.stage import Stage

_MOST_WEIGHTS = 130
_MOST_VALUES = 3e7
_BLOCK = 65_536


@dataclass(frozen=True)
class DegreeFit:
    degree: int
    train: Score
    test: Score | None


def fits_by_degree(data: Dataset, settings: Settings) -> Iterator[tuple[DegreeFit, ...]]:
    """The best model of each degree, one more at each yield, while they stay affordable."""
    fits: tuple[DegreeFit, ...] = ()
    for degree in range(1, max(10, settings.degree) + 1):
        # Where there is no optimum, a short run stands in for it.
        short = {"method": "newton", "steps": 25} if settings.model == "logistic" else {}
        each = settings.changed(degree=degree, init="zeros", **(short or {"steps": 50 * len(data)}))
        try:
            stage = Stage(Revision(data), each)
        except InputError:
            return
        problem = stage.problem
        optimum = optimum_of(problem)
        theta = optimum.theta if isinstance(optimum, Optimum) else stage.finish(stage.start()).theta
        fits += (DegreeFit(degree, training_score(problem, theta), HeldOut(problem).score(theta)),)
        yield fits
        growth = (data.features + degree + 1) / (degree + 1)
        if (size := theta.size * growth) > _MOST_WEIGHTS or size * len(data) > _MOST_VALUES:
            return


def confusion(problem: Problem, model: Predictor, exact: bool) -> NDArray[np.intp]:
    """Training examples by true class (rows) and predicted class, among the model's classes."""
    design, k = problem.design if exact else problem.design.sample, len(model.classes)
    counts = np.zeros(k * k, dtype=np.intp)
    for first in range(0, len(design.y), _BLOCK):
        rows = slice(first, first + _BLOCK)
        scores, truth = design.x[rows] @ model.theta.T, design.y[rows].astype(np.intp)
        said = model.winners(scores)
        if k == 2 and problem.loss in (PERCEPTRON, HINGE):  # a score of 0 is a mistake
            said = np.where(scores[:, 0] == 0, 1 - truth, said)
        counts += np.bincount(truth * k + said, minlength=k * k)
    return counts.reshape(k, k)
