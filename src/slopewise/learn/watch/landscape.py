"""The cost J over a plane of weights, or along a line if there is only one weight."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from slopewise.data.dataset import Floats
from slopewise.learn.algorithms import SQUARED
from slopewise.learn.least_squares import factors_of
from slopewise.learn.optimum import Optimum, optimum_of
from slopewise.learn.predictor import Predictor
from slopewise.learn.problem import Problem
from slopewise.learn.watch.surface import Surface, grid_of

_FINE, _COARSE = 73, 19  # nodes along a side
_QUICK_WORK = 1.5e6  # node–example–output triples that go unnoticed
_MOST_WORK = 3e9


@dataclass(frozen=True, eq=False)
class Plane:
    """The weights origin + place @ directions."""

    origin: Floats
    directions: Floats  # one or two orthonormal rows

    @classmethod
    def of_weights(cls, anchor: Floats, chosen: tuple[int, ...]) -> "Plane":
        """Places on it are the chosen weights themselves; the others are the anchor's."""
        directions = np.zeros((len(chosen), len(anchor)))
        directions[range(len(chosen)), chosen] = 1
        return cls(anchor * (1 - directions.sum(axis=0)), directions)

    @classmethod
    def of_path(cls, anchor: Floats, path: Floats) -> "Plane":
        """Through the anchor, along the two directions in which the path strays most from it."""
        away = np.vstack([path - anchor, np.zeros((2, len(anchor)))])
        return cls(anchor, np.linalg.svd(away, full_matrices=False)[2][:2])

    @property
    def is_slice(self) -> bool:
        return len(self.origin) > len(self.directions)

    def places(self, thetas: Floats) -> Floats:
        return (thetas - self.origin) @ self.directions.T

    def thetas(self, places: Floats) -> Floats:
        return self.origin + places @ self.directions


@dataclass(frozen=True, eq=False)
class Landscape:
    problem: Problem
    plane: Plane
    costs: Surface
    estimated: bool  # from a sample of the examples
    final: bool

    @property
    def is_costly(self) -> bool:
        """Whether one exact value takes a pass over large data."""
        return self.problem.loss != SQUARED and self.problem.sample is not self.problem

    def model_at(self, place: Floats) -> tuple[Predictor, float]:
        """With its cost, estimated where that `is_costly`."""
        design = self.problem.design
        theta = self.plane.thetas(place).reshape(self.problem.shape)
        model = Predictor(design.basis, theta, self.problem.loss, design.split.classes)
        quick = self.problem.sample if self.is_costly else self.problem
        return model, float(_costs_of(quick)(theta.reshape(1, -1))[0])


def landscapes(
    problem: Problem, plane: Plane, low: Floats, high: Floats
) -> Iterator[Landscape | None]:
    """Coarse first, then finer. None is a chance to give up."""
    dimensions, sample = len(plane.directions), problem.sample
    fine = _FINE if dimensions == 2 else 4 * _FINE

    def work(each: Problem, side: int) -> float:
        outputs, width = each.shape
        return float(side**dimensions * each.rows * outputs * (1 + width / 30))

    plan = [(problem, fine)]
    if problem.loss != SQUARED and work(problem, fine) > _QUICK_WORK:
        middle = max(_COARSE, min(fine, round((_QUICK_WORK / work(sample, 1)) ** (1 / dimensions))))
        plan = [(sample, middle), (sample, fine)]
        if sample is not problem and work(problem, fine // 2) < _MOST_WORK:
            plan.append((problem, fine if work(problem, fine) < _MOST_WORK / 4 else fine // 2))
    for stage, (each, side) in enumerate(plan):
        axes = tuple(np.linspace(low, high, side).T)
        places = grid_of(axes)
        costs_of, parts = _costs_of(each), []
        batch = 2048 if each.loss == SQUARED else max(1, int(_QUICK_WORK / work(each, 1)))
        for first in range(0, len(places), batch):
            parts.append(costs_of(plane.thetas(places[first : first + batch])))
            if stage:
                yield None
        costs = np.minimum(np.nan_to_num(np.concatenate(parts), nan=np.inf), 1e300)
        surface = Surface(axes, costs.reshape((side,) * dimensions))
        yield Landscape(problem, plane, surface, each is not problem, stage == len(plan) - 1)


def _costs_of(problem: Problem) -> Callable[[Floats], Floats]:
    if problem.loss != SQUARED:
        return lambda thetas: np.array([problem.cost(t.reshape(problem.shape)) for t in thetas])

    # A sum of squares is known everywhere from its value at one point and a small triangle.
    factors, optimum = factors_of(problem.design), optimum_of(problem)
    assert isinstance(optimum, Optimum)
    is_weight = problem.is_weight.ravel()

    def varying(thetas: Floats) -> Floats:
        residuals = thetas.reshape(-1, *problem.shape) @ factors.root.T - factors.image.T
        weights = thetas * is_weight
        penalty = (0.5 * problem.l2 * weights**2 + problem.l1 * np.abs(weights)).sum(axis=1)
        return np.asarray(0.5 * problem.per_example * (residuals**2).sum(axis=(1, 2)) + penalty)

    constant = optimum.cost - float(varying(optimum.theta.reshape(1, -1))[0])
    return lambda thetas: np.maximum(varying(thetas) + constant, 0)
