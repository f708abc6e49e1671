"""How far points are from a classifier's boundary, on a scale that holds still as weights grow."""

from typing import TYPE_CHECKING

import numpy as np

from slopewise.data.dataset import Floats
from slopewise.ui.views.scene import Scene

if TYPE_CHECKING:
    from slopewise.learn.predictor import Predictor


def leads(model: "Predictor", x: Floats) -> Floats:
    """For each class, its score less the best other; for two classes, the second's alone."""
    scores = model.scores(x)
    if scores.shape[1] == 1:
        return scores - model.cut
    second, first = np.sort(scores, axis=1)[:, -2:].T
    return np.asarray(scores - np.where(scores == first[:, None], second[:, None], first[:, None]))


class Ruler:
    """True distance where that means something; else the score, divided by its usual size."""

    def __init__(self, scene: Scene) -> None:
        data, bounds = scene.data, scene.bounds
        self._x = scene.cloud.x[:: 1 + len(scene.cloud.x) // 500]
        plain = scene.settings.degree == 1 and len(data.classes) == 2 and data.features <= 4
        self.is_distance = plain and bounds.even(range(data.features))
        self.name = "distance" if self.is_distance else "relative score"
        diagonal = float(np.linalg.norm((bounds.high - bounds.low)[:-1]))
        self.reach = 0.45 * diagonal if self.is_distance else 4.0

    def unit(self, model: "Predictor") -> float:
        """0 for a model that tells no points apart."""
        if self.is_distance:
            return float(np.hypot.reduce(model.coefficients[0, model.basis.bias :]))
        sizes = np.abs(leads(model, self._x).max(axis=1))
        return float(np.quantile(sizes, 0.6)) if len(sizes) and np.ptp(sizes) > 0 else 0.0
