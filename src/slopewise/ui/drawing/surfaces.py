"""Helpers for surfaces given as heights over a grid."""

from collections.abc import Sequence

import numpy as np

from slopewise.data.dataset import Floats
from slopewise.ui.drawing.contours import level_lines

_LIGHT = np.array([-0.35, -0.45, 0.82])


def over_grid(grid: Sequence[Floats], heights: Floats) -> Floats:
    """The nodes, indexed by the two axes and then the coordinate."""
    nodes = np.empty((len(grid[0]), len(grid[1]), 3))
    nodes[..., 0], nodes[..., 1] = grid[0][:, None], grid[1]
    nodes[..., 2] = heights.reshape(nodes.shape[:2])
    return nodes


def lit(nodes: Floats, colors: Floats, spans: Floats, contrast: float = 0.3) -> Floats:
    """The colours, darker where the surface turns from the light."""
    heights = np.clip(nodes[..., 2] / spans[2], -1e6, 1e6)
    across, along = (
        slope * side for slope, side in zip(np.gradient(heights), heights.shape, strict=True)
    )
    facing = (_LIGHT[2] - _LIGHT[0] * across - _LIGHT[1] * along) / np.sqrt(
        1 + across**2 + along**2
    )
    shaded = np.broadcast_to(colors, (*heights.shape, 4)).copy()
    shaded[..., :3] *= (1 - contrast / 2 * (1 - facing))[..., None]
    return shaded


def rim(nodes: Floats, floor: float, ceiling: float) -> list[Floats]:
    """The surface's edge, and the lines where the floor and the ceiling cut it."""
    lines = [np.concatenate([nodes[0], nodes[:, -1], nodes[-1, ::-1], nodes[::-1, 0]])]
    grid, heights = (nodes[:, 0, 0], nodes[0, :, 1]), nodes[..., 2]
    for level in (floor, ceiling):
        if heights.min() < level < heights.max():
            lines += [
                np.insert(line, 2, level, axis=1) for line in level_lines(grid, heights, level)
            ]
    return lines


def mesh_lines(nodes: Floats, cells: int) -> Floats:
    """Pairs of points along every so many rows and columns."""
    stride = max(1, (len(nodes) - 1) // cells)
    lines = np.concatenate([nodes[::stride], nodes[:, ::stride].swapaxes(0, 1)])
    return np.stack([lines[:, :-1], lines[:, 1:]], axis=2).reshape(-1, 3)
