"""The flat pictures: a curve over one feature, a map of two, and more than that seen edge-on."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from slopewise.data.dataset import Floats
from slopewise.learn.algorithms import HINGE, LOGISTIC, SQUARED
from slopewise.learn.wording import figure
from slopewise.ui.drawing.contours import level_lines
from slopewise.ui.drawing.markers import TARGET
from slopewise.ui.drawing.shapes import Arrow, Dots, Line, Patch, Raster, Shape
from slopewise.ui.drawing.ticks import ticks
from slopewise.ui.look.theme import faded, ramp, rgba
from slopewise.ui.views.margins import Ruler, leads
from slopewise.ui.views.marks import boundary_anchor, weight_arrows
from slopewise.ui.views.picture import Axis, Layers, Picture, column_axis
from slopewise.ui.views.scene import Scene

if TYPE_CHECKING:
    from slopewise.learn.predictor import Predictor

_TINT = 0.17  # of a region, at full confidence


def upright(x: float, low: Floats, high: Floats) -> Floats:
    return np.array([[x, low[1]], [x, high[1]]])


def class_axis(scene: Scene, low: float = -0.3, high: float = 1.3) -> Axis:
    """The classes, from 0 up to 1."""
    names = scene.data.classes
    top = max(len(names) - 1, 1)

    def ticker(_low: float, _high: float, _most: float) -> list[tuple[float, str]]:
        if len(names) > 2:
            return [(k / top, name[:10]) for k, name in enumerate(names)]
        return [(0, "0"), (0.5, "0.5"), (1, "1")]

    name = f"{scene.data.target_name} is {names[1]}" if len(names) == 2 else scene.data.target_name
    return Axis(name, low, high, lambda _x, y: y / top, ticker=ticker)


def regions(scene: Scene, model: "Predictor", x: Floats) -> Floats:
    """RGBA for each point: its class's colour, as strong as the model is sure."""
    palette = np.array([rgba(color) for color in scene.theme.classes], dtype=np.float32)
    scores = model.scores(x)
    colors = palette[model.labels_of(scores)]
    colors[:, 3] = _TINT * 0.8 * ((scores != model.cut).any(axis=1))
    if model.loss == LOGISTIC:
        chances, k = model.outputs(x), len(model.classes)
        best = np.maximum(chances, 1 - chances)[:, 0] if k == 2 else chances.max(axis=1)
        colors[:, 3] = 1.4 * _TINT * (best * k - 1) / (k - 1)
    return np.asarray(colors)


class CurvePicture(Picture):
    def __init__(self, scene: Scene, feature: int) -> None:
        up = class_axis(scene) if scene.data.classes else column_axis(scene, scene.data.features)
        super().__init__(scene, [column_axis(scene, feature), up])
        self.title = "Data and output" if scene.data.classes else "Data and fit"

    def trace(self, model: "Predictor", low: Floats, high: Floats) -> list[Floats]:
        return self._outputs(model, low, high) if len(model.theta) == 1 else []

    def _outputs(self, model: "Predictor", low: Floats, high: Floats) -> list[Floats]:
        straight = model.loss == SQUARED and model.basis.degree == 1
        (across,) = self.grid(low, high, 12 if straight else 240, 1)
        outputs = model.outputs(self.features_on([across]))
        outputs = outputs if model.loss in (SQUARED, LOGISTIC) else (outputs > 0).astype(np.float64)
        return [np.column_stack([across, curve]) for curve in outputs.T]

    def shapes(self, low: Floats, high: Floats) -> Layers:
        scene, model = self.scene, self.scene.model
        if scene.local:
            return self._local(low, high)
        if model is None or not model.classes:
            return [], []
        (across,) = self.grid(low, high, 240, 1)
        x = self.features_on([across])
        over = list(self._cuts(model, across, x, low, high))
        if len(model.theta) > 1 and model.loss in (SQUARED, LOGISTIC):
            curves = zip(model.classes, self._outputs(model, low, high), strict=True)
            over += (Line(curve, self.theme.classes[k], 2) for k, curve in curves)
        return [Raster(np.repeat(regions(scene, model, x)[:, None], 2, 1), low, high)], over

    def _cuts(
        self, model: "Predictor", across: Floats, x: Floats, low: Floats, high: Floats
    ) -> Iterator[Shape]:
        lead = leads(model, x)
        for i, k in np.argwhere((lead[:-1] < 0) != (lead[1:] < 0)).tolist():
            share = lead[i, k] / (lead[i, k] - lead[i + 1, k])
            cut = across[i] + share * (across[i + 1] - across[i])
            yield Line(upright(cut, low, high), self.theme.model, 1.5)

    def _local(self, low: Floats, high: Floats) -> Layers:
        local, theme = self.scene.local, self.theme
        assert local is not None
        curve = np.column_stack([local.surface.axes[0], local.surface.values])
        q, height, width = local.query[0], local.line.predictions[0], local.model.widths[0]
        near = q + np.linspace(-4, 4, 81) * width
        bell = low[1] + 0.2 * (high - low)[1] * local.model.weights(near[:, None], local.query)
        ends = np.array([-2.0, 2.0]) * max(width, (high - low)[0] / 40)
        summary = local.model.split.summary
        traced = summary.low[0] + local.traced * (summary.high[0] - summary.low[0])
        done = curve[(curve[:, 0] <= traced) | (local.traced == 1)] if local.traced else curve[:0]
        under: list[Shape] = [
            Patch([np.column_stack([near, bell])], faded(theme.example, 0.14)),
            Line(np.column_stack([near, bell]), faded(theme.example, 0.7), 1.3),
            Line(upright(q, low, high), faded(theme.example, 0.5), 1, dashed=True),
        ]
        return under, [
            Line(curve, faded(theme.model, 0.45), 2),
            Line(done, theme.model, 3),
            Line(
                np.column_stack([q + ends, height + ends * local.line.slopes[0, 0]]),
                theme.step,
                2.5,
            ),
            Dots(np.array([[q, height]]), theme.example, 17, TARGET),
        ]


class MapPicture(Picture):
    def __init__(self, scene: Scene, features: tuple[int, ...]) -> None:
        super().__init__(scene, [column_axis(scene, j) for j in features])
        self.title = "Data and boundary" if scene.data.classes else "Prediction, as colour"
        self.equal = bool(scene.data.classes) and scene.bounds.even(features)
        self._traced = 0.0
        if not scene.data.classes:
            self._levels = ticks(scene.bounds.low[-1], scene.bounds.high[-1], 9)[0]
            self._traced = self._levels[np.abs(self._levels - scene.bounds.centre[-1]).argmin()]
            least, most = (figure(end, 3) for end in self._levels[[0, -1]])
            self.key = f"{scene.data.target_name} runs from blue, {least}, to yellow, {most}."
            self.trace_label = f"ŷ = {figure(self._traced)}"

    def trace(self, model: "Predictor", low: Floats, high: Floats) -> list[Floats]:
        return self.level_set(model, self._traced, low, high)

    def shapes(self, low: Floats, high: Floats) -> Layers:
        scene, model = self.scene, self.scene.model
        grid = self.grid(low, high, 64)
        x, shape = self.features_on(grid), (len(grid[0]), len(grid[1]))
        if not scene.data.classes:
            return self._heights(grid, x, low, high)
        if model is None:
            return [], []
        over: list[Shape] = []
        for side in (-1, 1) if model.loss == HINGE and len(model.theta) == 1 else ():
            margin = self.level_set(model, side, low, high)
            over += (Line(line, self.theme.model, 1.2, dashed=True) for line in margin)
        if self.equal and not self.note and model.basis.degree == 1 and len(model.theta) == 1:
            anchor, columns = boundary_anchor(scene, low, high), slice(model.basis.bias, None)
            over += weight_arrows(scene, anchor, 0.42 * (high - low).min(), columns)
        return [Raster(regions(scene, model, x).reshape(*shape, 4), low, high)], over

    def _heights(self, grid: list[Floats], x: Floats, low: Floats, high: Floats) -> Layers:
        scene, theme, local = self.scene, self.theme, self.scene.local
        source = local.surface if local else scene.model
        if source is None:
            return [], []
        least, most = scene.bounds.low[-1], scene.bounds.high[-1]
        heights = source.scores(x).reshape(len(grid[0]), -1)
        colors = ramp(theme.values, (heights - least) / (most - least))
        colors[..., 3] = 0.3
        under: list[Shape] = [Raster(colors, low, high)]
        lines = level_lines(grid, heights, *self._levels)
        under += (Line(line, faded(theme.model, 0.3)) for line in lines)
        over: list[Shape] = []
        if local:
            turn = np.linspace(0, 2 * np.pi, 65)
            circle = np.column_stack([np.cos(turn), np.sin(turn)]) * local.model.widths
            over += [
                Line(local.query + circle, theme.example, 1.6),
                Line(local.query + 2 * circle, faded(theme.example, 0.5), 1, dashed=True),
                Dots(local.query[None], theme.example, 17, TARGET),
            ]
        return under, over


class EdgeOnPicture(Picture):
    """Across: how far each point is from the boundary or, for numbers, its prediction."""

    follows_model = True

    def __init__(self, scene: Scene, feature: int) -> None:
        data, model = scene.data, scene.model
        self._other = (feature + 1) % data.features
        self._ruler = Ruler(scene)
        self._unit = self._ruler.unit(model) if model and data.classes else 0.0
        up = column_axis(scene, feature if data.classes else data.features)
        across = Axis(f"predicted {data.target_name}", up.low, up.high, self._across)
        self.title = "Predicted against actual"
        if data.classes:
            reach = self._ruler.reach
            name = "distance from the boundary" if self._ruler.is_distance else self._ruler.name
            name = name if len(data.classes) == 2 else "lead of the true class (relative)"
            across = Axis(name, -reach, reach, self._kept_in_view)
            self.title = "Edge-on to the boundary"
        super().__init__(scene, [across, up])
        if data.classes and not self._unit:
            self.note = f"No boundary yet, so {data.feature_names[self._other]} runs across."

    def _across(self, x: Floats, y: Floats) -> Floats:
        model, bounds = self.scene.model, self.scene.bounds
        if model is not None and not model.classes:
            return model.scores(x)[:, 0]
        if model is None or not self._unit:
            j, axis = self._other, self.axes[0]
            share = (x[:, j] - bounds.low[j]) / (bounds.high[j] - bounds.low[j])
            return np.asarray(axis.low + share * (axis.high - axis.low))
        lead = leads(model, x)
        own = np.searchsorted(model.classes, y).clip(max=lead.shape[1] - 1)
        return np.asarray(lead[np.arange(len(y)), own] / self._unit)

    def _kept_in_view(self, x: Floats, y: Floats) -> Floats:
        """A relative score has a long tail, which is gathered at the edges."""
        reach = np.inf if self._ruler.is_distance else 0.98 * self._ruler.reach
        return np.clip(self._across(x, y), -reach, reach)

    def examples_at(self, places: Floats, like: Floats) -> Floats:
        """Slide each point along the other features until it is drawn where it was asked for."""
        rows, bounds = super().examples_at(places, like), self.scene.bounds
        x, y, spans = rows[:, :-1], rows[:, -1], (bounds.high - bounds.low)[:-1]
        nudges = np.diag(1e-4 * spans)
        if self.scene.data.classes:
            nudges[self.axes[1].column] = 0
        for _ in range(6):
            first = np.full(len(nudges), y[0])
            slope = self._across(x[0] + nudges, first) - self._across(x[:1], y[:1])
            if slope @ slope > 0:
                move = np.outer(places[:, 0] - self._across(x, y), slope / (slope @ slope)) @ nudges
                x += move.clip(-spans / 2, spans / 2)
        return rows

    def shapes(self, low: Floats, high: Floats) -> Layers:
        theme, model = self.theme, self.scene.model
        if model is None or (model.classes and not self._unit):
            return [], []
        if not model.classes:
            ends = np.array([low.min(), high.max()])
            return [], [Line(np.column_stack([ends, ends]), theme.model, 3)]
        sides = (
            [theme.classes[k] for k in model.classes] if len(model.theta) == 1 else [theme.wrong]
        )
        under: list[Shape] = [
            Patch(
                [np.vstack([upright(0, low, high), upright(edge, low, high)[::-1]])],
                faded(color, 0.7 * _TINT),
            )
            for edge, color in zip((low[0], high[0]), sides, strict=False)
        ]
        over: list[Shape] = [Line(upright(0, low, high), theme.model, 3)]
        if len(model.theta) == 1:
            tail = np.array([0, high[1] - 0.08 * (high - low)[1]])
            over.append(
                Arrow(tail, tail + np.array([0.15 * (high - low)[0], 0]), theme.model, 2, "w")
            )
            for side in (-1, 1) if model.loss == HINGE else ():
                over.append(Line(upright(side / self._unit, low, high), theme.model, 1.2, True))
        return under, over


def flat_picture(scene: Scene, chosen: tuple[int, ...], sliced: bool) -> Picture:
    if scene.data.features == 1:
        return CurvePicture(scene, 0)
    if scene.data.features == 2:
        return MapPicture(scene, (0, 1))
    return MapPicture(scene, chosen[:2]) if sliced else EdgeOnPicture(scene, chosen[1])
