"""The cost J(θ) of one model on one data set, with its derivatives."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np

from slopewise.data.dataset import Dataset, Floats, Indices, frozen
from slopewise.data.errors import InputError
from slopewise.data.lazy import lazy
from slopewise.learn.algorithms import LOGISTIC, SQUARED
from slopewise.learn.curvature import Sums, logistic_sums
from slopewise.learn.design import Design, design_of, split_of
from slopewise.learn.least_squares import factors_of
from slopewise.learn.losses import fill_slopes, summed_loss
from slopewise.learn.settings import Settings

T = TypeVar("T")

SVM_L2 = 0.01  # under the mean cost
_BLOCK_VALUES = 2**15


@dataclass(frozen=True, eq=False)
class Problem:
    design: Design
    loss: int
    per_example: float  # 1/m for the mean cost, 1 for the sum
    l2: float
    l1: float

    @property
    def shape(self) -> tuple[int, int]:
        return self.design.split.outputs, self.design.basis.width

    @property
    def rows(self) -> int:
        return len(self.design.y)

    @property
    def penalised(self) -> bool:
        return self.l2 > 0 or self.l1 > 0

    @lazy
    def is_weight(self) -> Floats:
        """1 for each entry of θ but the bias."""
        mask = np.ones(self.shape)
        mask[:, 0] = not self.design.basis.bias
        return mask

    @property
    def sample(self) -> "Problem":
        """Nearly the same cost, from few enough examples to be quick."""
        return self if self.design.sample is self.design else self._sample

    @lazy
    def _sample(self) -> "Problem":
        design = self.design.sample
        return replace(self, design=design, per_example=self.weight / len(design.y))

    @property
    def weight(self) -> float:
        """1 for the mean cost, m for the sum."""
        return self.per_example * self.rows

    def twin(self, scaled: bool) -> "Problem":
        design = self.design.twin(scaled)  # a sample's twin has all the rows
        per_example = self.per_example * (self.rows / len(design.y))
        return _shared(replace(self, design=design, per_example=per_example))

    @lazy
    def centred(self) -> "Problem":
        """The same optimum, without the offsets that would cost a direct method its digits."""
        return replace(self, design=self.design.centred)

    def penalty(self, theta: Floats) -> float:
        if not self.penalised:
            return 0.0
        weights = (theta * self.is_weight).ravel()
        return float(0.5 * self.l2 * (weights @ weights) + self.l1 * np.abs(weights).sum())

    def losses(self, theta: Floats) -> tuple[float, int]:
        """The sum of the losses, and the number of examples that θ gets wrong."""
        x, y = self.design.x, self.design.y
        return self._latest(theta, "losses", lambda: summed_loss(self.loss, x, y, theta))

    def cost(self, theta: Floats) -> float:
        return self.losses(theta)[0] * self.per_example + self.penalty(theta)

    def slopes(self, theta: Floats, rows: slice | Indices) -> Floats:
        x, y = frozen(self.design.x[rows]), frozen(self.design.y[rows])
        slopes = np.empty((len(y), len(theta)))
        fill_slopes(self.loss, x, y, theta, slopes)
        return slopes

    def blocks(self) -> list[slice]:
        """Runs of rows short enough to stay in the processor's cache."""
        size = max(_BLOCK_VALUES // self.is_weight.size, 2048)
        return [slice(first, first + size) for first in range(0, self.rows, size)]

    def gradient(self, theta: Floats) -> Floats:
        """Of J without its L1 term, which has none at zero."""
        total = sum(self.slopes(theta, rows).T @ self.design.x[rows] for rows in self.blocks())
        return total * self.per_example + self.l2 * self.is_weight * theta

    def derivatives(self, theta: Floats, rough: bool = False) -> tuple[Floats, Floats]:
        """The gradient and the Hessian, for θ laid out flat, of a squared or logistic cost."""
        if self.loss == SQUARED:
            hessian: Floats = np.kron(np.eye(len(theta)), self.design.gram).astype(np.float64)
            return self.gradient(theta).ravel(), self.with_ridge(hessian)
        sums = self._logistic_sums(theta, rough)
        gradient = sums.gradient * self.per_example
        if self.l2:
            gradient += self.l2 * self.is_weight * theta
        return gradient.ravel(), self.with_ridge(sums.hessian)

    def cost_before_derivatives(self, theta: Floats, rough: bool) -> float:
        """J, from the pass that `derivatives` is about to need."""
        if self.loss != LOGISTIC:
            return self.cost(theta)
        return self._logistic_sums(theta, rough).loss * self.per_example + self.penalty(theta)

    def _logistic_sums(self, theta: Floats, rough: bool) -> Sums:
        name = "rough sums" if rough else "sums"
        return self._latest(theta, name, lambda: logistic_sums(self.design, theta, rough))

    def _latest(self, theta: Floats, name: str, work: Callable[[], T]) -> T:
        """A pass over the examples is often asked for twice in a row."""
        known: tuple[bytes, T] | None = self._remembered.get(name)
        if known is None or known[0] != theta.tobytes():
            known = self._remembered[name] = (theta.tobytes(), work())
        return known[1]

    @lazy
    def _remembered(self) -> dict[str, Any]:
        return {}

    def with_ridge(self, summed_hessian: Floats) -> Floats:
        hessian = summed_hessian * self.per_example
        return hessian + np.diag(self.l2 * self.is_weight.ravel()) if self.l2 else hessian

    @lazy
    def flat_directions(self) -> Floats:
        """Orthonormal rows along which J, its L1 term aside, does not change at all."""
        outputs, width = self.shape
        directions: Floats = np.empty((0, outputs * width))
        if self.l2 == 0 and not self.design.is_plainly_independent:
            scaled = self.design.twin(scaled=True)
            flat = factors_of(scaled).flat
            if len(flat) and self.design is not scaled:
                flat = flat @ scaled.basis.carry(self.design.basis)
            directions = np.kron(np.eye(outputs), flat).astype(np.float64)
        if self.loss == LOGISTIC and outputs > 1:  # softmax sees only differences of scores
            free = np.eye(width)[(self.is_weight[0] == 0) | (self.l2 == 0)]
            directions = np.vstack([directions, np.tile(free, outputs)])
        if not directions.any():
            return directions[:0]
        lengths = np.linalg.norm(directions, axis=1)
        unit = directions[lengths > 0] / lengths[lengths > 0, None]
        _, sizes, axes = np.linalg.svd(unit, full_matrices=False)
        return axes[sizes > 1e-9]


_problems: WeakValueDictionary[tuple[object, ...], Problem] = WeakValueDictionary()


def _shared(problem: Problem) -> Problem:
    """One object for equal problems, so that a new rate does not mean a new search for θ*."""
    key = (id(problem.design), problem.loss, problem.per_example, problem.l2, problem.l1)
    return _problems.setdefault(key, problem)


def problem_of(data: Dataset, settings: Settings) -> Problem:
    split = split_of(data, settings)
    if settings.row.needs_classes and not data.classes:
        raise InputError(f"{settings.row.title} needs classes, and {data.target_name} is numbers.")
    per_example = 1 / len(split.y) if settings.cost == "mean" else 1.0
    l2 = settings.l2
    if l2 is None:
        l2 = SVM_L2 * (1 if settings.cost == "mean" else len(split.y)) * (settings.model == "svm")
    # Without a penalty, a direct method's answer does not depend on the scaling, but its
    # accuracy does.
    scaled = settings.scaled or not (settings.descends or l2 or settings.l1)
    design = design_of(split, settings.degree, settings.bias, scaled)
    return _shared(Problem(design, settings.row.loss, per_example, l2, settings.l1))
