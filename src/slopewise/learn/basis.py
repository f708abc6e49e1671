"""The features that a model is trained on, and the way back to the user's units.

Each feature is shifted and scaled, u = (x − shift) / scale; monomials φ are made of the u; and
each is standardised again, z = (φ − centre) / spread. Shifting before taking powers is what
keeps a polynomial in years accurate.
"""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations_with_replacement, groupby

import numpy as np
from numpy.typing import NDArray

from slopewise.data.dataset import Floats, Indices, frozen
from slopewise.data.errors import InputError
from slopewise.data.lazy import lazy
from slopewise.data.limits import LEAST_RANGE, MAX_CELLS, MAX_MAGNITUDE, MAX_WEIGHTS
from slopewise.learn.compiled import inlined, inlined_sum, kernel

ROUNDING = float(np.finfo(np.float64).eps)
_POWERS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True, eq=False)
class Monomials:
    """1, x₁, x₂, x₁², x₁x₂, … Each but the first is an earlier one times a feature."""

    factors: tuple[tuple[int, ...], ...]
    parent: Indices
    feature: Indices

    @lazy
    def index(self) -> dict[tuple[int, ...], int]:
        return {factors: j for j, factors in enumerate(self.factors)}

    @lazy
    def times(self) -> Indices:
        """Where each monomial below the top degree lands when multiplied by each feature."""
        lower = [factors for factors in self.factors if len(factors) < len(self.factors[-1])]
        features = range(self.factors[-1][0] + 1)
        return np.array([[self.index[tuple(sorted((*m, f)))] for m in lower] for f in features])


@lru_cache(maxsize=32)
def monomials(features: int, degree: int) -> Monomials:
    if (count := math.comb(features + degree, degree)) > MAX_WEIGHTS:
        raise InputError(
            f"Degree {degree} on {features:,} features needs {count:,} weights; the limit is "
            f"{MAX_WEIGHTS:,}. Lower the degree or choose fewer features."
        )
    factors = tuple(
        combination
        for power in range(degree + 1)
        for combination in combinations_with_replacement(range(features), power)
    )
    index = {combination: j for j, combination in enumerate(factors)}
    parent = np.array([index[combination[:-1]] for combination in factors])
    return Monomials(factors, parent, np.array([0, *(each[-1] for each in factors[1:])]))


@dataclass(frozen=True, eq=False)
class Basis:
    degree: int
    bias: bool
    shift: Floats
    scale: Floats
    centre: Floats  # these three have an entry for each monomial, 1 included
    spread: Floats
    live: NDArray[np.bool_]  # a constant column only repeats the bias, so it is held at 0

    @property
    def terms(self) -> Monomials:
        return monomials(len(self.shift), self.degree)

    @property
    def width(self) -> int:
        return len(self.live) - (not self.bias)

    @property
    def live_columns(self) -> NDArray[np.bool_]:
        return self.live[not self.bias :]

    def expand(self, x: Floats) -> Floats:
        """Rows in the user's units, as the model sees them."""
        out = np.empty((len(x), self.width))
        terms, gain = self.terms, self.live / self.spread
        steps = (self.shift, 1 / self.scale, terms.parent, terms.feature, self.centre, gain)
        _expand(frozen(x), *steps, np.ones(len(gain)), out)
        return frozen(out)

    def names(self, feature_names: tuple[str, ...]) -> tuple[str, ...]:
        """A name for each column; the bias has an empty one."""

        def power(feature: int, count: int) -> str:
            return feature_names[feature] + (str(count).translate(_POWERS) if count > 1 else "")

        return tuple(
            "·".join(power(feature, len(list(same))) for feature, same in groupby(factors))
            for factors in self.terms.factors[not self.bias :]
        )

    @lazy
    def users(self) -> "Basis":
        return raw_basis(len(self.shift), self.degree, self.bias)

    @lazy
    def to_users(self) -> Floats:
        """θ @ this gives the coefficients in the user's units."""
        return self.carry(self.users)

    @lazy
    def from_users(self) -> Floats:
        return self.users.carry(self)

    def carry(self, other: "Basis") -> Floats:
        """θ @ this is the same function in the other basis, less any terms that it lacks."""
        terms, size = self.terms, len(self.live)
        ratio, offset = other.scale / self.scale, (other.shift - self.shift) / self.scale
        expanded = np.zeros((size, size))  # each of our monomials, in terms of theirs
        expanded[0, 0] = 1
        lower = terms.times.shape[1]
        with np.errstate(all="ignore"):
            for j in range(1, size):
                f, parent = terms.feature[j], expanded[terms.parent[j], :lower]
                expanded[j, :lower] = offset[f] * parent
                expanded[j, terms.times[f]] += ratio[f] * parent
            expanded[:, 0] -= self.centre
            expanded *= (self.live / self.spread)[:, None]
            shared = min(size, len(other.live))
            result = np.zeros((size, len(other.live)))
            result[:, :shared] = expanded[:, :shared] * (other.spread * other.live)[:shared]
            result[:, 0] += expanded[:, :shared] @ other.centre[:shared]
        if not np.abs(result).max() < MAX_MAGNITUDE**2:
            raise InputError("These features are too large or too small for their powers to fit.")
        return result[not self.bias :, not other.bias :]


def raw_basis(features: int, degree: int, bias: bool) -> Basis:
    size = len(monomials(features, degree).factors)
    unshifted = (np.zeros(features), np.ones(features), np.zeros(size), np.ones(size))
    return Basis(degree, bias, *unshifted, np.ones(size, dtype=bool))


@dataclass(frozen=True, eq=False)
class Summary:
    """Of each column."""

    mean: Floats
    deviation: Floats
    low: Floats
    high: Floats

    @property
    def reach(self) -> Floats:
        return np.maximum(-self.low, self.high)

    @property
    def constant(self) -> NDArray[np.bool_]:
        return self.high - self.low <= 4 * ROUNDING * self.reach

    def divisor(self) -> Floats:
        return np.where(
            self.constant, np.where(self.reach > LEAST_RANGE, self.reach, 1), self.deviation
        )


def summarise(x: Floats) -> Summary:
    figures = np.zeros((4, x.shape[1]))
    _summarise(frozen(x), figures)
    return Summary(*figures)


def fit_basis(x: Floats, summary: Summary, degree: int, bias: bool, scaled: bool) -> Basis:
    basis = raw_basis(x.shape[1], degree, bias)
    if len(x) * (basis.width - bias) > MAX_CELLS:
        raise InputError(
            f"Degree {degree} on {len(x):,} rows makes {len(x) * basis.width:,} values; the limit "
            f"is {MAX_CELLS:,}. Lower the degree."
        )
    terms = basis.terms
    live = basis.live.copy()
    if bias:
        constant = summary.constant
        for j in range(1, len(live)):
            live[j] = live[terms.parent[j]] and not constant[terms.feature[j]]
    basis = replace(basis, live=live)
    if not scaled:
        if degree * math.log10(max(summary.reach.max(), 1)) > math.log10(MAX_MAGNITUDE):
            raise InputError(f"Powers up to {degree} of these features overflow. Turn scaling on.")
        # Measuring a constant feature from its value passes its part of a model to the bias.
        return replace(basis, shift=summary.mean * (summary.constant & bias))
    basis = replace(basis, shift=summary.mean * bias, scale=summary.divisor())
    if degree == 1:
        return basis
    powers = summarise(replace(basis, bias=True).expand(x))
    centre, spread = powers.mean * bias, powers.divisor()
    centre[0] = 0
    live[1:] &= ~(powers.constant[1:] & bias)
    return replace(basis, centre=centre, spread=spread, live=live)


@kernel
def _expand(
    x: Floats,
    shift: Floats,
    unscale: Floats,
    parent: Indices,
    feature: Indices,
    centre: Floats,
    gain: Floats,
    powers: Floats,
    out: Floats,
) -> None:
    features, skipped = x.shape[1], len(gain) - out.shape[1]
    for i in range(len(x)):
        out[i, 0] = 1
        for f in range(features):
            power = powers[f + 1] = (x[i, f] - shift[f]) * unscale[f]
            out[i, f + 1 - skipped] = (power - centre[f + 1]) * gain[f + 1]
        for j in range(features + 1, len(gain)):
            power = powers[j] = powers[parent[j]] * powers[feature[j] + 1]
            out[i, j - skipped] = (power - centre[j]) * gain[j]


@inlined_sum
def _summarise_part(x: Floats, j: int, origin: float) -> tuple[float, float, float, float]:
    """Of one column: its mean less the origin, its sum of squares about the mean, its ends."""
    total, squares, low, high = 0.0, 0.0, origin, origin
    for i in range(len(x)):
        value = x.flat[i * x.shape[1] + j]
        total += _difference(value, origin)
        low, high = value if value < low else low, value if value > high else high
    mean = total / len(x)
    for i in range(len(x)):
        squares += _difference(_difference(x.flat[i * x.shape[1] + j], origin), mean) ** 2
    return mean, squares, low, high


@inlined
def _difference(a: float, b: float) -> float:
    """Kept apart, so that a sum cannot be regrouped across it and lose its digits."""
    return a - b


@kernel
def _summarise(x: Floats, figures: Floats) -> None:
    """One pass over memory: parts that fit in the cache are pooled (Chan et al., 1979)."""
    mean, deviation, low, high = figures[0], figures[1], figures[2], figures[3]
    rows, columns = x.shape
    size = max(64, 4096 // columns)
    for j in range(columns):
        low[j] = high[j] = x[0, j]
    for seen in range(0, rows, size):
        part = x[seen : seen + size]
        share = len(part) / (seen + len(part))
        for j in range(columns):
            middle, squares, least, most = _summarise_part(part, j, x[0, j])
            deviation[j] += squares + (middle - mean[j]) ** 2 * seen * share
            mean[j] += (middle - mean[j]) * share
            low[j], high[j] = min(low[j], least), max(high[j], most)
    for j in range(columns):
        mean[j] += x[0, j]
        # Squares of very small values underflow; the range then stands in for the deviation.
        tiny = high[j] - low[j] < 1e-150
        deviation[j] = high[j] - low[j] if tiny else math.sqrt(deviation[j] / rows)
