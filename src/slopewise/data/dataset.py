"""The immutable data set."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from slopewise.data.lazy import lazy

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPTS)


def default_names(count: int) -> tuple[str, ...]:
    return ("x",) if count == 1 else tuple(f"x{subscript(j + 1)}" for j in range(count))


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def frozen(values: ArrayLike) -> Floats:
    """A read-only, contiguous float view: safe to share, and one type to compiled code."""
    view = np.ascontiguousarray(values, dtype=np.float64).view()
    view.setflags(write=False)
    return view


def spread_rows(count: int, most: int) -> Indices:
    """At most `most` of `count` rows, always the same ones, one from each equal stretch."""
    if count <= most:
        return np.arange(count)
    edges = np.arange(most + 1) * count // most
    # A plain stride would lock on to a period in the file, such as alternating classes.
    offsets = np.random.default_rng(0).random(most) * np.diff(edges)
    return edges[:-1] + offsets.astype(np.intp)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Examples in the user's units, all finite. With `classes`, y holds indices into them."""

    x: Floats
    y: Floats
    feature_names: tuple[str, ...]
    target_name: str = "y"
    classes: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # what reading it left out or assumed

    def __post_init__(self) -> None:
        object.__setattr__(self, "x", frozen(self.x))
        object.__setattr__(self, "y", frozen(self.y))

    def __len__(self) -> int:
        return len(self.y)

    @property
    def features(self) -> int:
        return len(self.feature_names)

    def take(self, rows: Indices) -> tuple[Floats, Floats]:
        """x and y of these rows. Unlike indexing, it never waits for an edit of large data."""
        return self.x.take(rows, axis=0), self.y.take(rows)

    @lazy
    def class_counts(self) -> tuple[int, ...]:
        return tuple(int(np.count_nonzero(self.y == k)) for k in range(len(self.classes)))
