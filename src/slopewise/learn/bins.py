"""Many examples of one feature, summed up so that a local fit need not visit each.

Over a stretch one τ long, the bell times a quadratic is a polynomial of degree 15 to within
rounding. So its sum over the examples there equals a weighted sum over 16 Chebyshev nodes.
"""

import numpy as np

from slopewise.data.dataset import Floats
from slopewise.learn.compiled import inlined, inlined_sum, kernel
from slopewise.learn.exponential import exp

NODES = 16
_REACH = 10  # stretches on each side of a query; farther weights are lost in rounding
_ANGLES = np.pi * (np.arange(NODES)[::-1] + 0.5) / NODES  # so that the nodes ascend
# From sums of Chebyshev polynomials to the nodes' weights.
_TO_WEIGHTS = np.cos(np.outer(np.arange(NODES), _ANGLES)) * (2 / NODES)
_TO_WEIGHTS[0] /= 2


class Bins:
    def __init__(self, x: Floats, y: Floats, width: float) -> None:
        self._sorted = np.sort(x)
        self._low, self._width = float(self._sorted[0]), width
        span = float(self._sorted[-1]) - self._low
        count = int(span / width) + 1
        self._length, self.level = span / count, float(y.mean())
        sums = np.zeros((count, 2, NODES))
        _sum_polynomials(x, y, self._low, self._length, self.level, sums)
        self._weights = np.ascontiguousarray((sums @ _TO_WEIGHTS).swapaxes(0, 1).reshape(2, -1))
        self._nodes = (np.arange(count)[:, None] + (1 + np.cos(_ANGLES)) / 2).ravel() * self._length

    @staticmethod
    def pay(rows: int, span: float, width: float) -> bool:
        return span > 0 and rows > 2000 and span / width < rows / (4 * NODES)

    def moments(self, queries: Floats) -> tuple[Floats, Floats, Floats, np.ndarray]:
        """As `local` defines them, about the nearest x and the mean y.

        Gives those x, their squared distances in τ, the moments, and which can be trusted: not
        those far from the data, nor those whose neighbours all but coincide.
        """
        ordered = self._sorted
        above = np.searchsorted(ordered, queries).clip(1, len(ordered) - 1)
        closest = ordered[above - (queries - ordered[above - 1] < ordered[above] - queries)]
        nearest = np.minimum(np.abs(closest - queries) / self._width, 1e9) ** 2
        moments = np.zeros((len(queries), 3, 3))
        places = np.column_stack([queries - self._low, closest - self._low, nearest])
        ends = np.searchsorted(
            self._nodes, places[:, :1] + np.array([-1, 1]) * _REACH * self._width
        )
        _sum_nodes(self._nodes, self._weights, places, ends // NODES * NODES, self._width, moments)
        total, first, second = moments[:, 0, 0], moments[:, 1, 0], moments[:, 1, 1]
        spread = second * total - first**2 > 1e-3 * (self._length * total) ** 2
        return closest, nearest, moments, (nearest < 9) & (total > 4) & spread


@kernel
def _sum_polynomials(
    x: Floats, y: Floats, low: float, length: float, level: float, sums: Floats
) -> None:
    for i in range(len(y)):
        place = (x[i] - low) / length
        stretch = min(int(place), len(sums) - 1)
        t, height = 2 * (place - stretch) - 1, y[i] - level
        now, before = 1.0, t
        for degree in range(NODES):
            sums[stretch, 0, degree] += now
            sums[stretch, 1, degree] += now * height
            now, before = 2 * t * now - before, now


@kernel
def _sum_nodes(
    nodes: Floats, weights: Floats, places: Floats, ends: np.ndarray, width: float, moments: Floats
) -> None:
    for q in range(len(places)):
        # Whole stretches only: a part of one would leave its weights uncancelled.
        near = slice(ends[q, 0], ends[q, 1] + NODES)
        _add_nodes(nodes[near], weights[0][near], weights[1][near], places[q], width, moments[q])


@inlined
def _bell(node: float, query: float, nearest: float, width: float) -> float:
    return exp(0.5 * (nearest - ((node - query) * (1 / width)) ** 2))


@inlined_sum
def _add_nodes(
    nodes: Floats, counts: Floats, heights: Floats, place: Floats, width: float, moments: Floats
) -> None:
    query, closest, nearest = place[0], place[1], place[2]
    w = wx = wxx = wy = wxy = 0.0
    for j in range(len(nodes)):
        bell, offset = _bell(nodes[j], query, nearest, width), nodes[j] - closest
        w += bell * counts[j]
        wx += bell * counts[j] * offset
        wxx += bell * counts[j] * offset * offset
        wy += bell * heights[j]
        wxy += bell * heights[j] * offset
    moments[0, 0], moments[1, 0], moments[1, 1], moments[2, 0], moments[2, 1] = w, wx, wxx, wy, wxy
