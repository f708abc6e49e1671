"""Least squares, solved stably: XᵀX is never inverted."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from slopewise.data.dataset import Floats
from slopewise.learn.design import Design
from slopewise.learn.products import moments
from slopewise.learn.refinement import residual_moments
from slopewise.learn.summary import ROUNDING

_WELL_CONDITIONED = 1e4  # of XᵀX; below it, forming XᵀX costs no digit that matters
_BLOCK_VALUES = 2**17
_FEW_VALUES = 10**5  # refining takes about a millisecond


@dataclass(frozen=True, eq=False)
class Factors:
    """A small stand-in for the data: ‖Xθ − y‖² = ‖root·θ − image‖² + a constant.

    With the columns divided by `norms`, X = U·diag(singular)·axes.
    """

    root: Floats
    image: Floats  # a column for each output
    norms: Floats
    singular: Floats  # those that are not zero
    axes: Floats  # a row for each singular value, then the directions that X ignores
    left: Floats  # image, in the coordinates of U

    @property
    def rank(self) -> int:
        return len(self.singular)

    @property
    def flat(self) -> Floats:
        """Rows that can be added to θ without changing any score."""
        return self.axes[self.rank :] / self.norms

    def solve(self) -> Floats:
        """The least-squares θ of least norm."""
        return (self.left.T / self.singular) @ self.axes[: self.rank] / self.norms

    def solve_ridge(self, penalties: Floats) -> Floats:
        """Minimise ‖Xθ − y‖² + Σ penalties·θ²."""
        norms = np.hypot(self.norms, np.sqrt(penalties))
        stacked = np.vstack([self.root, np.diag(np.sqrt(penalties))]) / norms
        targets = np.vstack([self.image, np.zeros((len(norms), self.image.shape[1]))])
        return np.asarray(np.linalg.lstsq(stacked, targets, rcond=ROUNDING)[0].T / norms)


_factors: WeakKeyDictionary[Design, Factors] = WeakKeyDictionary()


def factors_of(design: Design) -> Factors:
    if (factors := _factors.get(design)) is None:
        factors = _factors[design] = _factorise(design)
    return factors


def least_squares(design: Design) -> Floats:
    """The θ of least norm, refined unless the data is both large and well conditioned."""
    factors = factors_of(design)
    theta, singular = factors.solve(), factors.singular
    if not factors.rank:
        return theta
    if design.x.size <= _FEW_VALUES or singular.max() > _WELL_CONDITIONED**0.5 * singular.min():
        axes = factors.axes[: factors.rank] / factors.norms / singular[:, None]
        for row, y in zip(theta, targets_of(design.y, len(theta)).T, strict=True):
            row += (axes @ residual_moments(design, row, y)) @ axes
    return theta


def targets_of(y: Floats, outputs: int) -> Floats:
    return y[:, None] if outputs == 1 else (y[:, None] == np.arange(outputs)).astype(np.float64)


def _factorise(design: Design) -> Factors:
    norms = np.sqrt(np.diag(design.gram))
    norms = np.where(norms > 0, norms, 1)
    curvatures, axes = np.linalg.eigh(design.gram / np.outer(norms, norms))
    if curvatures[0] * _WELL_CONDITIONED > curvatures[-1] and design.noise.max() < 1e-6:
        singular = np.sqrt(curvatures)
        pulls = moments(design.x, targets_of(design.y, design.split.outputs))
        left = axes.T @ (pulls / norms[:, None]) / singular[:, None]
        return Factors(singular[:, None] * axes.T * norms, left, norms, singular, axes.T, left)
    root, image = _triangulate(design)
    u, singular, axes = np.linalg.svd(root / norms)
    counts = singular > np.abs(axes[: len(singular)]) @ design.noise + 32 * ROUNDING * singular[0]
    order = np.concatenate([np.argsort(~counts, kind="stable"), range(len(counts), len(axes))])
    left = (u.T @ image)[counts]
    return Factors(root, image, norms, singular[counts], axes[order.astype(np.intp)], left)


def _triangulate(design: Design) -> tuple[Floats, Floats]:
    """R and Qᵀy of X = QR, a block of rows at a time."""
    width, outputs = design.basis.width, design.split.outputs
    block = max(_BLOCK_VALUES // width, 4 * width)
    triangle: Floats = np.empty((0, width + outputs))
    for first in range(0, len(design.y), block):
        rows = slice(first, first + block)
        part = np.hstack([design.x[rows], targets_of(design.y[rows], outputs)])
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, part]), mode="r"))
    return triangle[:width, :width], triangle[:width, width:]
