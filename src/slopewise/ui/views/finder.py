"""Finds the points under a tool among all the data, drawn or not."""

import numpy as np

from slopewise.data.cores import in_parts
from slopewise.data.dataset import Dataset, Floats, Indices
from slopewise.ui.drawing.canvas_2d import Canvas2D
from slopewise.ui.drawing.canvas_3d import Canvas3D
from slopewise.ui.views.picture import Picture

_BLOCK = 32_768  # rows that stay in the cache


class Finder:
    """A flat view is searched in the data's own units, so no point need be turned into a pixel."""

    def __init__(self, data: Dataset, picture: Picture, canvas: Canvas2D | Canvas3D) -> None:
        self._canvas = canvas
        if isinstance(canvas, Canvas2D) and all(axis.column is not None for axis in picture.axes):
            self._across, self._up = (axis.read(data.x, data.y) for axis in picture.axes)
            return
        self._across, self._up = columns = np.empty((2, len(data)))
        for first in range(0, len(data), _BLOCK):
            rows = slice(first, first + _BLOCK)
            places = picture.place(data.x[rows], data.y[rows])
            flat = places if isinstance(canvas, Canvas2D) else canvas.to_pixels(places)
            columns[:, rows] = flat.T

    def in_box(self, corner: Floats, opposite: Floats) -> Indices:
        """Ascending. The corners are pixels."""
        (left, bottom), (right, top) = np.sort(self._searched(np.array([corner, opposite])), axis=0)

        def of_part(part: slice) -> Indices:
            found = [np.arange(0)]
            for first in range(part.start, part.stop, _BLOCK):
                rows = slice(first, min(first + _BLOCK, part.stop))
                across, up = self._across[rows].copy(), self._up[rows].copy()
                inside = (left <= across) & (across <= right) & (bottom <= up) & (up <= top)
                found.append(np.flatnonzero(inside) + first)
            return np.concatenate(found)

        return np.concatenate(in_parts(of_part, len(self._across), 2))

    def along(self, start: Floats, end: Floats, radius: float) -> Indices:
        """Those within so many pixels of a stroke."""
        near = self.in_box(np.minimum(start, end) - radius, np.maximum(start, end) + radius)
        origin, one_pixel_on = self._searched(np.array([start, start + 1]))
        pixel, (dx, dy) = one_pixel_on - origin, end - start
        x, y = (self._across[near] - origin[0]) / pixel[0], (self._up[near] - origin[1]) / pixel[1]
        share = np.clip((x * dx + y * dy) / max(dx * dx + dy * dy, 1e-9), 0, 1)
        return np.asarray(near[(x - share * dx) ** 2 + (y - share * dy) ** 2 <= radius**2])

    def _searched(self, pixels: Floats) -> Floats:
        return self._canvas.to_units(pixels) if isinstance(self._canvas, Canvas2D) else pixels
