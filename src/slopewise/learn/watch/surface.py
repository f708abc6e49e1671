"""A function known on a grid, for drawing."""

from dataclasses import dataclass

import numpy as np

from slopewise.data.dataset import Floats


@dataclass(frozen=True, eq=False)
class Surface:
    """`values` is indexed by the one or two axes, in order."""

    axes: tuple[Floats, ...]
    values: Floats

    def scores(self, x: Floats) -> Floats:
        """Interpolated, and level beyond the grid."""
        if len(self.axes) == 1:
            return np.asarray(np.interp(x[:, 0], self.axes[0], self.values))[:, None]
        a, b = (np.interp(x[:, j], axis, np.arange(len(axis))) for j, axis in enumerate(self.axes))
        i, j = (np.minimum(each.astype(np.intp), len(self.values) - 2) for each in (a, b))
        a, b, v = a - i, b - j, self.values
        near, far = (v[row, j] * (1 - b) + v[row, j + 1] * b for row in (i, i + 1))
        return np.asarray(near * (1 - a) + far * a)[:, None]


def grid_of(axes: tuple[Floats, ...]) -> Floats:
    """Every node, a row each, with the last axis running fastest."""
    nodes = np.empty((*map(len, axes), len(axes)))
    for j, axis in enumerate(axes):
        nodes[..., j] = axis.reshape(-1, *[1] * (len(axes) - 1 - j))
    return nodes.reshape(-1, len(axes))
