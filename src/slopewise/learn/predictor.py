"""A model as a function of points in the user's units."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from slopewise.data.dataset import Floats, frozen
from slopewise.data.lazy import lazy
from slopewise.learn.algorithms import LOGISTIC, SQUARED
from slopewise.learn.basis import Basis
from slopewise.learn.losses import fill_wrong

_LARGEST = 1e150


@dataclass(frozen=True, eq=False)
class Predictor:
    basis: Basis
    theta: Floats
    loss: int
    classes: tuple[int, ...]  # the data's classes that it tells apart; none for numbers

    @lazy
    def coefficients(self) -> Floats:
        """In the user's units, intercept first; a row for each output."""
        return self.theta @ self.basis.to_users + 0.0

    @property
    def cut(self) -> float:
        """The score at which the class changes."""
        return 0.5 if self.loss == SQUARED else 0.0

    def with_theta(self, theta: Floats) -> "Predictor":
        return replace(self, theta=theta)

    def scores(self, x: Floats) -> Floats:
        with np.errstate(all="ignore"):
            scores = self.basis.expand(x) @ self.theta.T
        if np.abs(scores).max(initial=0) <= _LARGEST:
            return scores
        return np.clip(np.nan_to_num(scores, copy=False), -_LARGEST, _LARGEST)

    def outputs(self, x: Floats) -> Floats:
        """h: probabilities for the logistic model, else the scores."""
        scores = self.scores(x)
        return probabilities(scores) if self.loss == LOGISTIC else scores

    def labels(self, x: Floats) -> NDArray[np.intp]:
        return self.labels_of(self.scores(x))

    def labels_of(self, scores: Floats) -> NDArray[np.intp]:
        return np.array(self.classes, dtype=np.intp)[self.winners(scores)]

    def winners(self, scores: Floats) -> NDArray[np.intp]:
        """As places in `classes`."""
        winners = scores.argmax(axis=1) if len(self.theta) > 1 else scores[:, 0] >= self.cut
        return winners.astype(np.intp)

    def wrong(self, x: Floats, y: Floats) -> NDArray[np.bool_]:
        flags = np.empty(len(y))
        own = np.searchsorted(self.classes, y).clip(max=len(self.classes) - 1)
        fill_wrong(self.loss, self.scores(x), frozen(own), flags)
        return np.asarray((flags > 0) | (np.array(self.classes)[own] != y))


def probabilities(scores: Floats) -> Floats:
    if scores.shape[1] == 1:
        return np.asarray(np.exp(np.minimum(scores, 0)) / (1 + np.exp(-np.abs(scores))))
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))
