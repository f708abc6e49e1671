"""The training examples as the model sees them: split, expanded and scaled."""

from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

import numpy as np

from slopewise.data.dataset import Dataset, Floats, Indices, counted, frozen, spread_rows
from slopewise.data.errors import InputError
from slopewise.data.lazy import lazy
from slopewise.data.limits import LEAST_RANGE, MAX_WEIGHTS
from slopewise.learn.basis import Basis, fit_basis, raw_basis
from slopewise.learn.cholesky import exceeds
from slopewise.learn.products import gram
from slopewise.learn.settings import Settings
from slopewise.learn.summary import ROUNDING, Summary, summarise

SAMPLE_ROWS = 5_000


class NotEnoughData(InputError):
    """Nothing is wrong but that more points are needed."""


@dataclass(frozen=True, eq=False)
class Split:
    """The rows to train on and the rows held out, still in the user's units."""

    data: Dataset
    x: Floats
    y: Floats  # for classes, indices into `classes`
    classes: tuple[int, ...]  # those of the data's classes that have a training example
    train_rows: Indices | None  # None when all are
    test_rows: Indices

    @lazy
    def summary(self) -> Summary:
        return summarise(self.x)

    @lazy
    def target(self) -> Summary:
        return summarise(self.y[:, None])

    @property
    def outputs(self) -> int:
        return len(self.classes) if len(self.classes) > 2 else 1


@dataclass(frozen=True, eq=False)
class Design:
    split: Split
    basis: Basis
    scaled: bool
    x: Floats
    y: Floats
    is_centred: bool = False  # unscaled, but for a shift that the bias makes up for

    @lazy
    def gram(self) -> Floats:
        """XᵀX."""
        return gram(self.x)

    @lazy
    def noise(self) -> Floats:
        """How far the rounding of the user's own numbers can move each column, for its size."""
        basis, summary = self.basis, self.split.summary
        noise = np.zeros(len(basis.live))
        if self.scaled and basis.bias:
            noise[1 : len(basis.shift) + 1] = ROUNDING * summary.reach / basis.scale
        return noise[not basis.bias :]

    @lazy
    def is_plainly_independent(self) -> bool:
        """Of the columns. A quick yes for most data, scaled or not. No says nothing."""
        if self.scaled and self.noise.max() > 1e-9:
            return False
        # More rows only add to XᵀX, so a sample can vouch for all, at the largest they may be.
        if self.x.size > 2e6 and exceeds(self.sample.gram, 1e-6 * len(self.y) * self.reach**2):
            return True
        return exceeds(self.gram, 1e-6 * self.gram.diagonal())

    @lazy
    def reach(self) -> Floats:
        """About the largest value in each column."""
        summary, basis = self.split.summary, self.basis
        corner = np.maximum(summary.high - basis.shift, basis.shift - summary.low) + basis.shift
        return np.asarray(np.abs(basis.expand(corner[None])[0]) + 1)

    @property
    def sample(self) -> "Design":
        """Enough of the examples for an estimate; all of them if they are few."""
        return self if len(self.y) <= self._sample_size else self._sample

    @property
    def _sample_size(self) -> int:
        return max(SAMPLE_ROWS, 20 * self.basis.width)

    @lazy
    def _sample(self) -> "Design":
        rows = spread_rows(len(self.y), self._sample_size)
        return replace(self, x=frozen(self.x.take(rows, axis=0)), y=frozen(self.y[rows]))

    def pilot(self, count: int) -> "Design":
        """So many of the examples, scaled, at a cost that does not grow with the rest."""
        rows = spread_rows(len(self.y), count)
        x, y = frozen(self.split.x[rows]), frozen(self.y[rows])
        basis = fit_basis(x, self.split.summary, self.basis.degree, self.basis.bias, scaled=True)
        return Design(self.split, basis, True, basis.expand(x), y)

    def twin(self, scaled: bool) -> "Design":
        """The same examples with the scaling on, or off."""
        if scaled == self.scaled:
            return self
        return design_of(self.split, self.basis.degree, self.basis.bias, scaled)

    @lazy
    def centred(self) -> "Design":
        """Each column less its mean. With a bias, no weight and so no penalty changes."""
        means = self.x.mean(axis=0)
        means[0] = 0
        basis = replace(self.basis, centre=means)
        return replace(self, basis=basis, x=frozen(self.x - means), is_centred=True)

    @property
    def needs_centring(self) -> bool:
        return self.basis.bias and not self.scaled and not self.is_centred


# Runs on the same data share these, so that a race costs no more memory than one run.
_splits: WeakValueDictionary[tuple[object, ...], Split] = WeakValueDictionary()
_designs: WeakValueDictionary[tuple[object, ...], Design] = WeakValueDictionary()


def split_of(data: Dataset, settings: Settings) -> Split:
    held_out = round(settings.test_share * len(data))
    key = (id(data), held_out, settings.seed if held_out else None)
    if (split := _splits.get(key)) is None:
        split = _split(data, held_out, settings.seed)
        _check_ranges(split)
        _splits[key] = split
    return split


def design_of(split: Split, degree: int, bias: bool, scaled: bool) -> Design:
    key = (id(split), degree, bias, scaled)
    if (design := _designs.get(key)) is None:
        width = raw_basis(split.data.features, degree, bias).width
        if (weights := split.outputs * width) > MAX_WEIGHTS:
            raise InputError(
                f"{split.outputs} classes with {width:,} weights each make {weights:,} "
                f"weights; the limit is {MAX_WEIGHTS:,}."
            )
        basis = fit_basis(split.x, split.summary, degree, bias, scaled)
        design = _designs[key] = Design(split, basis, scaled, basis.expand(split.x), split.y)
    return design


def _check_ranges(split: Split) -> None:
    summary = split.summary
    if min(summary.deviation.tolist()) >= LEAST_RANGE:
        return
    ranges = np.where(summary.constant, np.inf, summary.high - summary.low)
    if ranges.min() < LEAST_RANGE:
        raise InputError(
            f"{split.data.feature_names[ranges.argmin()]} varies by only {ranges.min():.2g}; the "
            f"limit is {LEAST_RANGE:g}. Measure it in smaller units."
        )


def _split(data: Dataset, held_out: int, seed: int) -> Split:
    if len(data) < 2:
        what = "a point of each of two classes" if data.classes else "two points"
        have = "There is only one point" if len(data) else "There are no points yet"
        raise NotEnoughData(f"{have}. Add at least {what}.")
    if len(data) - held_out < 2:
        left = counted(len(data) - held_out, "point")
        raise NotEnoughData(f"The test share leaves {left} to train on. Add points or lower it.")
    x, y, train_rows, test_rows = data.x, data.y, None, np.arange(0)
    counts = data.class_counts
    if held_out:
        # A row keeps its draw when rows are added, so a click hardly changes who is held out.
        draws = np.random.default_rng(seed).random(len(data))
        is_test = draws <= np.partition(draws, held_out - 1)[held_out - 1]
        train_rows, test_rows = np.flatnonzero(~is_test), np.flatnonzero(is_test)
        x, y = frozen(x[train_rows]), frozen(y[train_rows])
        counts = replace(data, x=x, y=y).class_counts
    classes = tuple(k for k, count in enumerate(counts) if count)
    if len(classes) == 1:
        points = "training points" if held_out else "points"
        raise NotEnoughData(
            f"All the {points} are of one class: {data.target_name} is {data.classes[classes[0]]}. "
            "Add a point of another class."
        )
    if len(classes) < len(counts):
        y = frozen(np.searchsorted(classes, y))
    return Split(data, x, y, classes, train_rows, test_rows)
