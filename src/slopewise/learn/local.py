"""Locally weighted regression: it keeps the data, and fits a new line for each query."""

import math
from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from slopewise.data.dataset import Dataset, Floats, frozen, spread_rows
from slopewise.data.errors import InputError
from slopewise.data.limits import MAX_LOCAL_FEATURES, MAX_MAGNITUDE
from slopewise.learn.bins import Bins
from slopewise.learn.compiled import kernel
from slopewise.learn.design import split_of
from slopewise.learn.rule import round_down
from slopewise.learn.score import Score, regression_score
from slopewise.learn.settings import Settings

FAR = 4.0  # no data is near a query whose nearest point is this many τ away
_NEGLIGIBLE = 37.0  # e⁻³⁷ of the greatest weight is lost in rounding
_SCORE_PAIRS = 30_000_000  # query–example pairs spent on the in-sample loss
_BINNED_PAIRS = 6_000  # charged for a binned query; some of them visit every example after all


@dataclass(frozen=True, eq=False)
class LocalLines:
    """For each query."""

    predictions: Floats
    slopes: Floats  # in the user's units
    nearest: Floats  # the distance to the nearest example, in τ
    total_weight: Floats
    mean_x: Floats  # weighted
    mean_y: Floats
    too_few: np.ndarray  # points count to fix a slope, so the prediction is the weighted mean


class LocalModel:
    def __init__(self, data: Dataset, settings: Settings) -> None:
        if data.classes:
            raise InputError(
                f"Locally weighted regression fits numbers, and {data.target_name} is classes."
            )
        if data.features > MAX_LOCAL_FEATURES:
            raise InputError(
                f"That is {data.features:,} features; the limit for locally weighted regression "
                f"is {MAX_LOCAL_FEATURES}."
            )
        self.split = split = split_of(data, settings)
        units = split.summary.divisor() if settings.scaled else np.ones(data.features)
        spread = float(np.sqrt(np.mean((split.summary.deviation / units) ** 2)))
        narrowing = (100 / min(len(split.y), 10_000)) ** (1 / (4 + data.features))
        usual = 0.2 * data.features**0.7 * spread * narrowing
        self.tau = settings.tau or round_down(usual, 2) or 1.0
        self.widths = self.tau * units  # of the bell, along each feature
        self._binned: tuple[float, Bins] | None = None

    def weights(self, x: Floats, query: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.asarray(np.exp(-0.5 * (((x - query) / self.widths) ** 2).sum(axis=1)))

    def fit(self, queries: Floats) -> LocalLines:
        n = queries.shape[1]
        origin, nearest, counts, moments = self._moments(queries)
        total = moments[:, 0, 0]
        means = moments[:, 1:, 0] / total[:, None]
        covariance = moments[:, 1:, 1:] / total[:, None, None] - means[:, :, None] * means[:, None]
        lower = np.tril(covariance)
        covariance = lower + np.tril(lower, -1).swapaxes(1, 2)
        sizes = np.sqrt(np.maximum(np.einsum("qjj->qj", covariance)[:, :n], 0))
        sizes[sizes == 0] = 1
        correlation = covariance[:, :n, :n] / (sizes[:, :, None] * sizes[:, None])
        curvatures, axes = np.linalg.eigh(correlation)
        fixed = curvatures > 1e-11  # directions in which the points that count are spread out
        too_few = (counts <= n) | ~fixed.any(axis=1)
        along = np.einsum("qjk,qj->qk", axes, covariance[:, :n, n] / sizes)
        along = np.divide(along, curvatures, out=np.zeros_like(along), where=fixed)
        slopes = np.einsum("qjk,qk->qj", axes, along) / sizes * ~too_few[:, None]

        mean_y = origin[:, n] + means[:, n]
        predictions = mean_y + (slopes * (queries - origin[:, :n] - means[:, :n])).sum(axis=1)
        mean_x, total = origin[:, :n] + means[:, :n], total * np.exp(-0.5 * nearest)
        return LocalLines(predictions, slopes, np.sqrt(nearest), total, mean_x, mean_y, too_few)

    def _moments(self, queries: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """About which (x, y) they are taken, how near and how many the examples are, and they."""
        x, y = self.split.x, self.split.y
        count, n = queries.shape
        origin, nearest, counts = np.empty((count, n + 1)), np.empty(count), np.full(count, np.inf)
        moments, rest = np.empty((count, n + 2, n + 2)), np.arange(count)
        if bins := self._bins():
            origin[:, 0], nearest, moments, trusted = bins.moments(queries[:, 0])
            origin[:, 1], rest = bins.level, rest[~trusted]
        if size := len(rest):
            closest = np.empty(size, dtype=np.intp)
            near, many, sums = np.empty(size), np.zeros(size), np.zeros((size, n + 2, n + 2))
            found = (near, closest, many, sums, np.empty(len(y)), np.empty(n + 2))
            _weighted_moments(x, y, frozen(queries[rest]), 1 / self.widths, *found)
            origin[rest] = np.column_stack([x[closest], y[closest]])
            nearest[rest], counts[rest], moments[rest] = near, many, sums
        return origin, nearest, counts, moments

    def _bins(self) -> Bins | None:
        split, width = self.split, float(self.widths[0])
        span = float(split.summary.high[0] - split.summary.low[0])
        if len(self.widths) > 1 or not Bins.pay(len(split.y), span, width):
            return None
        if self._binned is None or self._binned[0] != width:
            self._binned = (width, Bins(frozen(split.x[:, 0]), split.y, width))
        return self._binned[1]

    def affordable(self, pairs: int) -> int:
        """How many queries among the data cost as much as so many query–example pairs."""
        n = len(self.widths)
        each = _BINNED_PAIRS if self._bins() else len(self.split.y) * (1 + n**2 // 30)
        return pairs // each

    def enough_tau(self, queries: Floats) -> float | None:
        """A wider τ at which enough points count at each of these queries, if there is one."""
        split, wider = self.split, copy(self)
        units = self.widths / self.tau
        ranges = np.maximum(
            split.summary.high - queries.min(axis=0), queries.max(axis=0) - split.summary.low
        )
        widest = min(math.hypot(*(ranges / units)), MAX_MAGNITUDE)
        # No narrower than this can matter, where the present τ is absurdly small.
        wider.tau = max(self.tau, 1e-6 * widest)
        while len(queries) and wider.tau < widest:
            wider.tau = round_down(min(3 * wider.tau, MAX_MAGNITUDE), 2)
            wider.widths = wider.tau * units
            queries = queries[wider.fit(queries).too_few]
        return None if len(queries) else wider.tau

    def score(self, held_out: bool = False, pairs: int = _SCORE_PAIRS) -> Score | None:
        split = self.split
        x, y = split.x, split.y
        if held_out:
            x, y = split.data.x[split.test_rows], split.data.y[split.test_rows]
        if not len(y):
            return None
        rows = spread_rows(len(y), max(20, self.affordable(pairs)))
        loss = 0.5 * float(np.mean((self.fit(x[rows]).predictions - y[rows]) ** 2))
        score = regression_score(loss, loss, float(y.var()), len(y))
        return replace(score, estimated=len(rows) < len(y), log_likelihood=None)


@kernel
def _weighted_moments(
    x: Floats,
    y: Floats,
    queries: Floats,
    narrowness: Floats,
    nearest: Floats,
    closest: np.ndarray,
    counts: Floats,
    moments: Floats,
    distances: Floats,
    offset: Floats,
) -> None:
    """The lower triangle of Σ w·ooᵀ, with o = (1, x, y) measured from the nearest example.

    Weights are relative to that example's too. It changes no fit, and nothing underflows.
    """
    n = x.shape[1]
    for q in range(len(queries)):
        best = 0
        for i in range(len(y)):
            squared = 0.0
            for j in range(n):
                squared += ((x[i, j] - queries[q, j]) * narrowness[j]) ** 2
            distances[i] = min(squared, 1e300)
            best = i if distances[i] < distances[best] else best
        nearest[q], closest[q], offset[0] = distances[best], best, 1
        for i in range(len(y)):
            exponent = 0.5 * (distances[i] - distances[best])
            if exponent > _NEGLIGIBLE:
                continue
            weight = math.exp(-exponent)
            counts[q] += 1
            for j in range(n):
                offset[j + 1] = x[i, j] - x[best, j]
            offset[n + 1] = y[i] - y[best]
            for j in range(n + 2):
                for k in range(j + 1):
                    moments[q, j, k] += weight * offset[j] * offset[k]
