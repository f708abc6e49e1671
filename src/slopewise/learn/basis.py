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

from slopewise.data.cores import in_parts
from slopewise.data.dataset import Floats, Indices, frozen
from slopewise.data.errors import InputError
from slopewise.data.lazy import lazy
from slopewise.data.limits import MAX_CELLS, MAX_MAGNITUDE, MAX_WEIGHTS
from slopewise.learn.compiled import inlined, kernel
from slopewise.learn.summary import Summary, summarise

_SHORT_ROW = 7
# For compiled code: shift, scale, centre, spread, 1/scale, live/spread, parent, feature.
Steps = tuple[Floats, Floats, Floats, Floats, Floats, Floats, Indices, Indices]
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

    @lazy
    def steps(self) -> Steps:
        terms, shift, scale = self.terms, self.shift.copy(), self.scale.copy()  # as one array type
        gain = self.live / self.spread
        return shift, scale, self.centre, self.spread, 1 / scale, gain, terms.parent, terms.feature

    def expand(self, x: Floats) -> Floats:
        """Rows in the user's units, as the model sees them."""
        x, out = frozen(x), np.empty((len(x), self.width))
        size = len(self.live)
        room = (max(8, 1024 // size), size)
        in_parts(lambda rows: _expand(x[rows], self.steps, np.empty(room), out[rows]), len(x), size)
        return frozen(out)

    def names(self, feature_names: tuple[str, ...]) -> tuple[str, ...]:
        """A name for each column; the bias has an empty one."""

        def power(feature: int, count: int) -> str:
            return feature_names[feature] + (str(count).translate(_POWERS) if count > 1 else "")

        if self.degree == 1:
            return ("",) * self.bias + feature_names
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
        result = np.zeros((size, len(other.live)))
        fits = _carry(self.steps, other.steps, terms.times, np.zeros((size, size)), result)
        if not fits:
            raise InputError("These features are too large or too small for their powers to fit.")
        return result[not self.bias :, not other.bias :]


@lru_cache(maxsize=4)
def raw_basis(features: int, degree: int, bias: bool) -> Basis:
    size = len(monomials(features, degree).factors)
    unshifted = (np.zeros(features), np.ones(features), np.zeros(size), np.ones(size))
    return Basis(degree, bias, *unshifted, np.ones(size, dtype=bool))


def fit_basis(x: Floats, summary: Summary, degree: int, bias: bool, scaled: bool) -> Basis:
    basis = raw_basis(x.shape[1], degree, bias)
    if len(x) * (basis.width - bias) > MAX_CELLS:
        raise InputError(
            f"Degree {degree} on {len(x):,} rows makes {len(x) * basis.width:,} values; the limit "
            f"is {MAX_CELLS:,}. Lower the degree."
        )
    live = basis.live
    if bias and summary.constant.any():
        terms, live = basis.terms, live.copy()
        for j in range(1, len(live)):
            live[j] = live[terms.parent[j]] and not summary.constant[terms.feature[j]]
        # Measuring a constant feature from its value passes its part of a model to the bias.
        basis = replace(basis, live=live, shift=summary.mean * summary.constant)
    if not scaled:
        if degree > 1 and degree * math.log10(max(*summary.reach, 1)) > math.log10(MAX_MAGNITUDE):
            raise InputError(f"Powers up to {degree} of these features overflow. Turn scaling on.")
        return basis
    basis = replace(basis, shift=summary.mean * bias, scale=summary.divisor())
    if degree == 1:
        return basis
    powers = summarise(replace(basis, bias=True).expand(x))
    centre, spread = powers.mean * bias, powers.divisor()
    centre[0] = 0
    live = np.append(True, live[1:] & ~(powers.constant[1:] & bias))
    return replace(basis, centre=centre, spread=spread, live=live)


@kernel
def _expand(x: Floats, steps: Steps, powers: Floats, out: Floats) -> None:
    """Goes by blocks of as many rows as `powers` holds, so that short rows make no short loops."""
    shift, _, centre, _, unscale, gain, parent, feature = steps
    features, skipped, size = x.shape[1], len(gain) - out.shape[1], len(powers)
    for first in range(0, len(x), size):
        rows, into = x[first : first + size], out[first : first + size]
        arrays = (rows, shift, unscale, centre, gain, powers, into[:, 1 - skipped :])
        for i in range(len(rows)):
            into[i, 0] = 1
            for f in range(features if features > _SHORT_ROW else 0):
                _standardise(*arrays, i, f)
        for f in range(0 if features > _SHORT_ROW else features):
            for i in range(len(rows)):
                _standardise(*arrays, i, f)
        for j in range(features + 1, len(gain)):
            lower, last = powers[:, parent[j]], powers[:, feature[j] + 1]
            for i in range(len(rows)):
                power = powers[i, j] = lower[i] * last[i]
                into[i, j - skipped] = (power - centre[j]) * gain[j]


@inlined
def _standardise(
    x: Floats,
    shift: Floats,
    unscale: Floats,
    centre: Floats,
    gain: Floats,
    powers: Floats,
    out: Floats,
    i: int,
    f: int,
) -> None:
    power = powers[i, f + 1] = (x[i, f] - shift[f]) * unscale[f]
    out[i, f] = (power - centre[f + 1]) * gain[f + 1]


@kernel
def _carry(ours: Steps, theirs: Steps, times: Indices, expanded: Floats, result: Floats) -> bool:
    """False if a number grows too large."""
    shift, scale, centre, _, _, gain, parent, feature = ours
    their_shift, their_scale, their_centre, their_spread, _, their_gain, _, _ = theirs
    expanded[0, 0] = 1  # each of our monomials, in terms of theirs
    for j in range(1, len(gain)):
        f = feature[j]
        ratio, offset = their_scale[f] / scale[f], (their_shift[f] - shift[f]) / scale[f]
        for k in range(times.shape[1]):
            expanded[j, k] += offset * expanded[parent[j], k]
            expanded[j, times[f, k]] += ratio * expanded[parent[j], k]
    fits = True
    for j in range(len(gain)):
        for k in range(min(len(gain), len(their_gain))):
            value = (expanded[j, k] - (0 if k else centre[j])) * gain[j]
            result[j, k] += value * (their_spread[k] if their_gain[k] else 0)
            result[j, 0] += value * their_centre[k]
            fits &= abs(result[j, k]) < MAX_MAGNITUDE**2 and abs(result[j, 0]) < MAX_MAGNITUDE**2
    return fits
