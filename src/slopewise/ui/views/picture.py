"""A way of looking at the data: what each axis shows, and so where a click puts a point."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from slopewise.data.dataset import Floats
from slopewise.learn.watch.surface import grid_of
from slopewise.ui.drawing.camera import Camera
from slopewise.ui.drawing.contours import level_lines, line_in_box
from slopewise.ui.drawing.shapes import Label, Line, Shape
from slopewise.ui.drawing.ticks import Ticker
from slopewise.ui.views.margins import leads
from slopewise.ui.views.scene import Outline, Scene

if TYPE_CHECKING:
    from slopewise.learn.predictor import Predictor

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
    note = ""  # that it is not the whole truth
    key = ""  # what its colours mean
    trace_label = ""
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
        """What the present model adds to its trace, within the range on show."""
        raise NotImplementedError

    def trace(self, model: "Predictor", low: Floats, high: Floats) -> list[Floats]:
        """The lines that stand for any model: its fit, or its boundary."""
        return []

    def strokes(self, outlines: Sequence[Outline], low: Floats, high: Floats) -> Iterator[Shape]:
        for outline in outlines:
            lines = self.trace(outline.model, low, high)
            for line in lines:
                yield Line(line, outline.color, outline.width, outline.dashed)
            label = self.trace_label if outline.model is self.scene.model else outline.label
            if label and lines:
                first, later = lines[0][[0, len(lines[0]) // 4 or -1]]
                at = first + (later - first) * (0.15 if len(lines[0]) < 4 else 0.6)
                yield Label(at, label, outline.color, bold=True)

    def level_set(
        self, model: "Predictor", level: float, low: Floats, high: Floats
    ) -> list[Floats]:
        """Over the first two axes: where the prediction, or a class's lead, has this level."""
        straight = model.basis.degree == 1 and len(model.theta) == 1
        grid = self.grid(low, high, 2 if straight else 64)
        x, lines_of = self.features_on(grid), line_in_box if straight else level_lines
        return [
            line
            for values in (leads(model, x) if model.classes else model.scores(x)).T
            for line in lines_of(grid, values.reshape(len(grid[0]), -1), level)
        ]

    def place(self, x: Floats, y: Floats) -> Floats:
        """Stored column by column, which makes arithmetic on many points far quicker."""
        return np.array([axis.read(x, y) for axis in self.axes]).T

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
