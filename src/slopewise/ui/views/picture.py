"""A way of looking at the data: what each axis shows, and so where a click puts a point."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from slopewise.data.dataset import Floats
from slopewise.learn.watch.surface import grid_of
from slopewise.ui.drawing.camera import Camera
from slopewise.ui.drawing.shapes import Shape
from slopewise.ui.drawing.ticks import Ticker
from slopewise.ui.views.scene import Scene

Layers = tuple[list[Shape], list[Shape]]  # under the points, and over them


@dataclass(frozen=True, eq=False)
class Axis:
    name: str
    low: float
    high: float
    read: Callable[[Floats, Floats], Floats]  # from x and y
    column: int | None = None  # the feature, or y after the features, that it shows as it is
    ticker: Ticker | None = None


def column_axis(scene: Scene, column: int) -> Axis:
    data, bounds = scene.data, scene.bounds
    name = (*data.feature_names, data.target_name)[column]

    def read(x: Floats, y: Floats) -> Floats:
        return y if column == data.features else x[:, column]

    return Axis(name, bounds.low[column], bounds.high[column], read, column)


def level_axis(name: str, low: float, high: float, level: float) -> Axis:
    """One along which every point has the same value."""
    return Axis(name, low, high, lambda _x, y: np.full(len(y), level))


class Picture:
    title = ""
    note = ""
    equal = False  # one scale on all axes, so that angles are true
    follows_model = False  # the points move as the model learns
    camera = Camera()  # 3-D: from where it is best seen
    work_axis = 2  # 3-D: clicks land on a plane across this axis

    def __init__(self, scene: Scene, axes: Sequence[Axis]) -> None:
        self.scene, self.axes, self.theme = scene, tuple(axes), scene.theme
        shown = {axis.column for axis in axes} & set(range(scene.data.features))
        if len(shown) < scene.data.features and not self.follows_model:
            self.note = "A slice: the other features are held at their means."

    def shapes(self, low: Floats, high: Floats) -> Layers:
        """The model, within the range on show."""
        raise NotImplementedError

    def place(self, x: Floats, y: Floats) -> Floats:
        return np.column_stack([axis.read(x, y) for axis in self.axes])

    def work_level(self, label: int) -> float:
        """Where the work plane is: the user's choice, unless points can lie at one level only."""
        axis, scene = self.axes[self.work_axis], self.scene
        if axis.column is not None:
            return axis.low + scene.work_level * (axis.high - axis.low)
        return float(axis.read(scene.bounds.centre[None, :-1], np.array([float(label)]))[0])

    def examples_at(self, places: Floats, like: Floats) -> Floats:
        """Rows of x and y that are drawn at these places, and are otherwise like that row."""
        rows = np.tile(like, (len(places), 1))
        for axis, values in zip(self.axes, places.T, strict=True):
            if axis.column is not None:
                rows[:, axis.column] = values
        return rows

    def new_example(self, label: int) -> Floats:
        """What a new point is like, in all that a click leaves open."""
        bounds = self.scene.bounds
        height = bounds.low[-1] + self.scene.work_level * (bounds.high[-1] - bounds.low[-1])
        return np.append(bounds.centre[:-1], label if self.scene.data.classes else height)

    def features_on(self, grid: Sequence[Floats]) -> Floats:
        """x at each node of a grid over the first axes, which must be features."""
        nodes = grid_of(tuple(grid))
        x = np.tile(self.scene.bounds.centre[:-1], (len(nodes), 1))
        x[:, [axis.column or 0 for axis in self.axes[: len(grid)]]] = nodes
        return x

    def grid(self, low: Floats, high: Floats, side: int, dimensions: int = 2) -> list[Floats]:
        """With fewer nodes where each costs many weights."""
        weights = self.scene.model.theta.size if self.scene.model else 1
        side = max(2, min(side, round((6e5 / weights) ** (1 / dimensions))))
        return [np.linspace(low[j], high[j], side) for j in range(dimensions)]
