"""The points that are drawn, and the ranges that the axes keep while the model moves."""

from dataclasses import dataclass

import numpy as np

from slopewise.data.dataset import Dataset, Floats, Indices

MOST_POINTS = 5_000
_SAMPLE = 1_500
_NEWEST = 300  # always drawn, so that a click shows in any crowd


@dataclass(frozen=True, eq=False)
class Cloud:
    data: Dataset
    rows: Indices
    x: Floats
    y: Floats

    @classmethod
    def of(cls, data: Dataset) -> "Cloud":
        rows = np.arange(min(len(data), MOST_POINTS))
        if len(data) > MOST_POINTS:
            # The same rows whatever is added; the offsets break any period in the file.
            stride = len(data) // _SAMPLE
            stride -= stride % (1 << max(0, stride.bit_length() - 3))
            rows = np.arange(0, len(data) - _NEWEST - stride, stride)
            rows += np.random.default_rng(0).integers(0, stride, len(rows))
            rows = np.append(rows, np.arange(len(data) - _NEWEST, len(data)))
        return cls(data, rows, *data.take(rows))

    @property
    def note(self) -> str:
        if len(self.rows) == len(self.data):
            return ""
        return f"Drawing {len(self.rows):,} of {len(self.data):,} points; all are trained on."

    def among(self, rows: Indices) -> np.ndarray:
        """Which of the drawn points are in these ascending rows."""
        if not len(rows):
            return np.zeros(len(self.rows), dtype=bool)
        return np.asarray(
            rows[np.searchsorted(rows, self.rows).clip(max=len(rows) - 1)] == self.rows
        )


@dataclass(frozen=True, eq=False)
class Bounds:
    """For each feature, then y."""

    low: Floats
    high: Floats
    centre: Floats
    trend: Floats  # how y rises across each feature's range, as a share of its own

    @classmethod
    def around(cls, cloud: Cloud) -> "Bounds":
        values = np.column_stack([cloud.x, cloud.y])
        if not len(values):
            size = np.full(values.shape[1], 4.0)
            return cls(-size, size, 0 * size, 0 * size[1:])
        low, high = values.min(axis=0), values.max(axis=0)
        size = np.maximum(np.abs(low), np.abs(high))
        level = high - low <= 1e-13 * size + 1e-200
        room = np.where(level, np.maximum(0.5 * size, 1), 0.1 * (high - low))
        low, high, centre = low - room, high + room, values.mean(axis=0)
        shares = (values - centre) / (high - low)
        sizes = np.maximum((shares[:, :-1] ** 2).sum(axis=0), 1e-30)
        trend = shares[:, -1] @ shares[:, :-1] / sizes
        if len(trend) <= 3:
            trend = np.linalg.lstsq(shares[:, :-1], shares[:, -1])[0]
        return cls(low, high, centre, trend)

    def suits(self, other: "Bounds") -> bool:
        """Whether these will do for data that would by itself get the other bounds."""
        if self.low.shape != other.low.shape:
            return False
        span = other.high - other.low
        holds = (self.low <= other.low + span / 13) & (other.high - span / 13 <= self.high)
        return bool((holds & (span > 0.5 * (self.high - self.low))).all())

    def even(self, features: tuple[int, ...] | range) -> bool:
        """Whether these features can share one scale without some being squashed flat."""
        spans = (self.high - self.low)[list(features)]
        return bool(spans.max() <= 6 * spans.min())
