"""What a canvas can draw. Points are in the plot's own units; sizes are in pixels."""

from dataclasses import dataclass

import numpy as np

from slopewise.data.dataset import Floats


@dataclass(frozen=True, eq=False)
class Line:
    points: Floats
    color: str
    width: float = 1.0
    dashed: bool = False
    pairs: bool = False  # separate segments, two points each


@dataclass(frozen=True, eq=False)
class Dots:
    points: Floats
    color: str
    size: float = 8.0
    marker: int = 0
    hollow: bool = False


@dataclass(frozen=True, eq=False)
class Arrow:
    tail: Floats
    tip: Floats
    color: str
    width: float = 2.0
    label: str = ""


@dataclass(frozen=True, eq=False)
class Label:
    point: Floats
    text: str
    color: str
    offset: tuple[float, float] = (0, -13)  # of its centre
    bold: bool = False


@dataclass(frozen=True, eq=False)
class Raster:
    """2-D: RGBA from 0 to 1, indexed by x then y, with its corner pixels centred on the corners."""

    colors: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True, eq=False)
class Patch:
    """2-D: an area, within an odd number of the outlines."""

    outlines: list[Floats]
    color: str
    smooth: bool = True  # slow for a large area, and needless under a line


@dataclass(frozen=True, eq=False)
class Mesh:
    """3-D: triangles, three points each, with an RGBA colour for all or for each point."""

    points: Floats
    colors: Floats


Shape = Line | Dots | Arrow | Label | Raster | Patch | Mesh


def sticks(starts: Floats, ends: Floats, color: str, width: float = 1.0) -> Line:
    points = np.stack([starts, ends], axis=1).reshape(-1, starts.shape[1])
    return Line(points, color, width, pairs=True)


def segments_of(line: Line) -> Floats:
    """Indexed by segment, end and coordinate."""
    if line.pairs:
        return line.points.reshape(-1, 2, line.points.shape[1])
    return np.stack([line.points[:-1], line.points[1:]], axis=1)


def sheet(points: Floats, colors: Floats) -> Mesh:
    """A mesh over a grid of points."""
    rows, columns = points.shape[:2]
    corner = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
    order = (corner + np.array([0, 1, columns, 1, columns + 1, columns])).ravel()
    each = colors if colors.ndim == 1 else colors.reshape(-1, 4)[order]
    return Mesh(points.reshape(-1, 3)[order], each)
