"""Level sets of values on a grid, which are indexed by their axes in order."""

from collections.abc import Sequence
from itertools import combinations, product

import contourpy
import numpy as np

from slopewise.data.dataset import Floats


def _generator(axes: Sequence[Floats], values: Floats) -> contourpy.ContourGenerator:
    kinds = {"line_type": "Separate", "fill_type": "OuterOffset"}
    return contourpy.contour_generator(axes[0], axes[1], values.T, **kinds)  # type: ignore[arg-type]


def level_lines(axes: Sequence[Floats], values: Floats, *levels: float) -> list[Floats]:
    generator = _generator(axes, values)
    return [np.asarray(line) for level in levels for line in generator.lines(level)]


def line_in_box(axes: Sequence[Floats], values: Floats, level: float) -> list[Floats]:
    """`level_lines` for a plane that is known at the four corners, in a tenth of the time."""
    (left, right), (bottom, top) = axes[0].tolist(), axes[1].tolist()
    corners = ((left, bottom), (right, bottom), (right, top), (left, top))
    heights = (values[(0, 1, 1, 0), (0, 0, 1, 1)] - level).tolist()
    ends = {}  # by whether the plane falls there, going anticlockwise
    for k in range(4):
        a, b = heights[k - 1], heights[k]
        if (a > 0) != (b > 0):
            edge = zip(corners[k - 1], corners[k], strict=True)
            ends[a > 0] = [p + (q - p) * (a / (a - b)) for p, q in edge]
    return [np.array([ends[True], ends[False]])] if ends else []  # the high side on its left


def outlines_below(axes: Sequence[Floats], values: Floats, level: float) -> list[Floats]:
    areas, offsets = _generator(axes, values).filled(-np.inf, level)[:2]
    return [
        outline
        for area, cuts in zip(areas, offsets, strict=True)
        for outline in np.split(np.asarray(area), np.asarray(cuts)[1:-1])
    ]


def plane_in_box(normal: Floats, offset: float, low: Floats, high: Floats) -> Floats:
    """The corners, in order, of the part of normal·p + offset = 0 that lies in a box."""
    shares = np.array(list(product((0.0, 1.0), repeat=3)))
    tilt = normal * (high - low)
    heights = shares @ tilt + normal @ low + offset
    crossings = np.array(
        [
            shares[a] + (shares[b] - shares[a]) * heights[a] / (heights[a] - heights[b])
            for a, b in combinations(range(8), 2)
            if (a ^ b).bit_count() == 1 and (heights[a] < 0) != (heights[b] < 0)
        ]
    )
    if len(crossings) < 3:
        return np.empty((0, 3))
    flat = np.delete(crossings - crossings.mean(axis=0), np.abs(tilt).argmax(), axis=1)
    return np.asarray(low + crossings[np.argsort(np.arctan2(*flat.T))] * (high - low))
