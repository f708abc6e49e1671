"""The last digits of a least-squares fit.

Rounding the columns of X already moves the answer, the more so the larger the residuals. So
Xᵀ(y − Xθ) is worked out again from the user's own numbers, to twice the usual precision: each
number is a pair, the nearest float and what that leaves out (Dekker, 1971).
"""

import numpy as np

from slopewise.data.dataset import Floats, frozen
from slopewise.learn.basis import Steps
from slopewise.learn.compiled import inlined, kernel
from slopewise.learn.design import Design

Pair = tuple[float, float]


def residual_moments(design: Design, theta: Floats, y: Floats) -> Floats:
    """Xᵀ(y − Xθ) for one output."""
    basis = design.basis
    weights = theta if basis.bias else np.append(0.0, theta)
    work = np.zeros((3, len(basis.live), 2))
    _moments(design.split.x, frozen(y), frozen(weights), basis.steps, work)
    return np.array(work[2].sum(axis=1)[not basis.bias :])


@inlined
def _plus(a: Pair, b: Pair) -> Pair:
    high = a[0] + b[0]
    part = high - a[0]
    low = (a[0] - (high - part)) + (b[0] - part) + a[1] + b[1]
    total = high + low
    return total, low - (total - high)


@inlined
def _halves(value: float) -> Pair:
    """Two numbers of 26 bits, whose products are exact."""
    large = value * (2.0**27 + 1)
    high = large - (large - value)
    return high, value - high


@inlined
def _times(a: Pair, b: Pair) -> Pair:
    (p, q), (r, s), high = _halves(a[0]), _halves(b[0]), a[0] * b[0]
    return high, ((p * r - high) + p * s + q * r) + q * s + (a[0] * b[1] + a[1] * b[0])


@inlined
def _at(pairs: Floats, j: int) -> Pair:
    return pairs[j, 0], pairs[j, 1]


@kernel
def _moments(x: Floats, y: Floats, theta: Floats, steps: Steps, work: Floats) -> None:
    shift, _, centre, _, unscale, gain, parent, feature = steps
    powers, columns, sums = work[0], work[1], work[2]
    powers[0, 0] = 1
    for i in range(len(y)):
        residual = (y[i], 0.0)
        for j in range(len(gain)):
            if j:
                f = feature[j]
                u = _times(_plus((x[i, f], 0.0), (-shift[f], 0.0)), (unscale[f], 0.0))
                powers[j, 0], powers[j, 1] = _times(_at(powers, parent[j]), u)
            column = _times(_plus(_at(powers, j), (-centre[j], 0.0)), (gain[j], 0.0))
            columns[j, 0], columns[j, 1] = column
            residual = _plus(residual, _times(column, (-theta[j], 0.0)))
        for j in range(len(gain)):
            sums[j, 0], sums[j, 1] = _plus(_at(sums, j), _times(_at(columns, j), residual))
