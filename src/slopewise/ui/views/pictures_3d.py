"""The pictures in space. All but the last show the model as a height over two axes."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pyqtgraph as pg

from slopewise.data.dataset import Floats
from slopewise.learn.algorithms import HINGE, LOGISTIC, SQUARED
from slopewise.learn.watch.surface import grid_of
from slopewise.ui.drawing.camera import Camera, facing
from slopewise.ui.drawing.contours import level_lines, plane_in_box
from slopewise.ui.drawing.markers import TARGET
from slopewise.ui.drawing.shapes import Dots, Line, Mesh, Shape, sheet
from slopewise.ui.drawing.surfaces import lit, mesh_lines, over_grid, rim
from slopewise.ui.look.theme import faded, rgba
from slopewise.ui.views.margins import Ruler, leads
from slopewise.ui.views.marks import boundary_anchor, weight_arrows
from slopewise.ui.views.picture import Axis, Layers, Picture, column_axis, level_axis
from slopewise.ui.views.pictures_2d import class_axis
from slopewise.ui.views.scene import Scene

if TYPE_CHECKING:
    from slopewise.learn.predictor import Predictor

_GLASS = 0.34  # the opacity of a model's surface


class HeightPicture(Picture):
    """The second list of shapes is drawn over everything; the first is hidden by nearer points."""

    cut: float | None = None  # the height of the boundary between classes

    def heights(self, model: "Predictor", grid: Sequence[Floats]) -> Floats:
        return model.outputs(self.features_on(grid))[:, 0]

    def is_flat(self, model: "Predictor") -> bool:
        return model.basis.degree == 1 and model.loss != LOGISTIC and len(model.theta) == 1

    def colors(self, model: "Predictor", grid: Sequence[Floats]) -> Floats:
        return rgba(faded(self.theme.model, _GLASS))

    def nodes(self, model: "Predictor", low: Floats, high: Floats) -> Floats:
        grid = self.grid(low, high, 9 if self.is_flat(model) else 33)
        return over_grid(grid, self.heights(model, grid))

    def trace(self, model: "Predictor", low: Floats, high: Floats) -> list[Floats]:
        nodes = self.nodes(model, low, high)
        if self.cut is None:
            return rim(nodes, low[2], high[2])
        lines = level_lines((nodes[:, 0, 0], nodes[0, :, 1]), nodes[..., 2], self.cut)
        return [np.insert(line, 2, self.cut, axis=1) for line in lines]

    def shapes(self, low: Floats, high: Floats) -> Layers:
        if (model := self.scene.model) is None:
            return [], []
        nodes = self.nodes(model, low, high)
        colors = self.colors(model, (nodes[:, 0, 0], nodes[0, :, 1]))
        return self._surface(nodes, colors, low, high), []

    def _surface(self, nodes: Floats, colors: Floats, low: Floats, high: Floats) -> list[Shape]:
        color = self.theme.model
        edge = [Line(line, faded(color, 0.7), 1.3) for line in rim(nodes, low[2], high[2])]
        lines = Line(mesh_lines(nodes, 8), faded(color, 0.3), 1, pairs=True)
        return [sheet(nodes, lit(nodes, colors, high - low)), lines, *edge]


class PlanePicture(HeightPicture):
    title = "The fitted surface"

    def __init__(self, scene: Scene, features: tuple[int, ...]) -> None:
        super().__init__(scene, [column_axis(scene, j) for j in (*features, scene.data.features)])
        self.camera = facing(np.append(-scene.bounds.trend[list(features)] * Camera.height, 1))
        if scene.settings.degree == 1 and not scene.local:
            self.title = "The fitted plane"

    def shapes(self, low: Floats, high: Floats) -> Layers:
        local, theme = self.scene.local, self.theme
        if local is None:
            return super().shapes(low, high)
        grid = self.grid(low, high, 33)
        nodes = over_grid(grid, local.surface.scores(self.features_on(grid))[:, 0])
        reach = np.maximum(1.5 * local.model.widths, (high - low)[:2] / 25)
        near = [np.array([-side, side]) for side in reach]
        probe = np.append(local.query, local.line.predictions[0])
        patch = probe + over_grid(near, grid_of(tuple(near)) @ local.line.slopes[0])
        glass = self._surface(nodes, rgba(faded(theme.model, _GLASS)), low, high)
        return glass, [
            sheet(patch, rgba(faded(theme.step, 0.35))),
            *(Line(line, theme.step, 2) for line in rim(patch, -np.inf, np.inf)),
            Dots(probe[None], theme.example, 17, TARGET),
        ]


class ParabolaPicture(HeightPicture):
    """With x² as a feature of its own, the curve is a plane."""

    title = "Lifted: the curve is a plane"
    camera = Camera(azimuth=-73, elevation=11, extent=0.4, height=0.85)
    work_axis = 1

    def __init__(self, scene: Scene) -> None:
        across = column_axis(scene, 0)
        least = 0 if across.low < 0 < across.high else min(across.low**2, across.high**2)
        most = max(across.low**2, across.high**2, least * (1 + 1e-9) + 1e-200)
        squares = Axis(f"{across.name}²", least, most, lambda x, _y: x[:, 0] ** 2)
        super().__init__(scene, [across, squares, column_axis(scene, 1)])

    def is_flat(self, model: "Predictor") -> bool:
        return True

    def heights(self, model: "Predictor", grid: Sequence[Floats]) -> Floats:
        x, squares = grid_of(tuple(grid)).T
        bend = model.coefficients[0, -1] if model.basis.degree == 2 else 0
        return np.asarray(model.scores(x[:, None])[:, 0] + bend * (squares - x**2))

    def shapes(self, low: Floats, high: Floats) -> Layers:
        glass, over = super().shapes(low, high)
        if model := self.scene.model:
            x = np.linspace(low[0], high[0], 60)[:, None]
            glass.append(Line(self.place(x, model.scores(x)[:, 0]), self.theme.model, 3))
        return glass, over


class BellsPicture(Picture):
    """Least squares takes each y to be drawn from a bell around the line."""

    title = "The noise, as bells of equal height"
    camera = Camera(azimuth=-38, elevation=33, extent=0.85, height=0.45)

    def __init__(self, scene: Scene) -> None:
        up = level_axis("density", 0, 1.1, 0)
        super().__init__(scene, [column_axis(scene, 0), column_axis(scene, 1), up])

    def trace(self, model: "Predictor", low: Floats, high: Floats) -> list[Floats]:
        x = np.linspace(low[0], high[0], 80)[:, None]
        return [self.place(x, model.scores(x)[:, 0])]

    def shapes(self, low: Floats, high: Floats) -> Layers:
        scene, theme, glass = self.scene, self.theme, list[Shape]()
        x = np.linspace(low[0], high[0], 80)[:, None]
        local, run = scene.local, scene.run
        source = local.surface if local else scene.model
        score = local.score if local else run.score if run else None
        if source is None or score is None:
            return glass, []
        if local:
            glass.append(Line(self.place(x, source.scores(x)[:, 0]), theme.model, 3))
        z = np.linspace(-3.4, 3.4, 41)
        for at in x[8::16]:
            y = source.scores(at[None])[0, 0] + z * (score.sigma or 0)
            top = np.column_stack([np.full(len(z), at[0]), y, np.exp(-z * z / 2)])
            fin = np.stack([top, top * (1, 1, 0)])
            glass += [
                sheet(fin, rgba(faded(theme.model, 0.16))),
                Line(top, faded(theme.model, 0.75), 1.5),
            ]
        return glass, []


class ScorePicture(HeightPicture):
    """The probability, or the score, over two features."""

    def __init__(self, scene: Scene, features: tuple[int, ...]) -> None:
        self._ruler, loss = Ruler(scene), scene.settings.row.loss
        self._is_output = loss in (SQUARED, LOGISTIC)
        many, reach = len(scene.data.classes) > 2, self._ruler.reach
        if not self._is_output:
            up = level_axis(self._ruler.name, -0.1 * reach if many else -reach, reach, 0)
            self.title, self.cut = "The score, rescaled", 0.0
            rise = scene.bounds.trend / (np.linalg.norm(scene.bounds.trend) or 1)
            self.camera = facing(np.append(-0.6 * rise, 1))
        elif many:
            up = level_axis("highest output", 0, 1.02, 0)
            self.title, self.cut = "The winning class", 0.0
        else:
            room = 0.02 if loss == LOGISTIC else 0.4
            up = class_axis(scene, -room, 1 + room)
            self.title, self.cut = (
                "The probability" if loss == LOGISTIC else "The fitted output",
                0.5,
            )
        super().__init__(scene, [*(column_axis(scene, j) for j in features), up])

    def heights(self, model: "Predictor", grid: Sequence[Floats]) -> Floats:
        x = self.features_on(grid)
        if self._is_output:
            return np.asarray(model.outputs(x).max(axis=1))
        return np.asarray(leads(model, x).max(axis=1) / (self._ruler.unit(model) or np.inf))

    def colors(self, model: "Predictor", grid: Sequence[Floats]) -> Floats:
        palette = np.array([rgba(faded(color, _GLASS + 0.06)) for color in self.theme.classes])
        return np.asarray(palette[model.labels(self.features_on(grid))]).reshape(
            len(grid[0]), -1, 4
        )

    def is_flat(self, model: "Predictor") -> bool:
        return False  # its colours change at the boundary

    def trace(self, model: "Predictor", low: Floats, high: Floats) -> list[Floats]:
        lines = self.level_set(model, 0, low, high)
        return [np.insert(line, 2, self.cut or 0, axis=1) for line in lines]


class LiftedPicture(HeightPicture):
    """With the bias as an input that is always 1, the score is a plane through the origin."""

    title = "Lifted to (1, x): the bias is an input"
    camera = Camera(azimuth=-125)
    cut = 0.0

    def __init__(self, scene: Scene) -> None:
        x = column_axis(scene, 0)
        reach = max(-x.low, x.high)
        across = Axis(x.name, min(x.low, -0.25 * reach), max(x.high, 0.25 * reach), x.read, 0)
        ones = level_axis("x₀", -1.0, 1.6, 1)
        super().__init__(scene, [across, ones, level_axis("relative score", -1, 1, 0)])

    def is_flat(self, model: "Predictor") -> bool:
        return model.basis.degree == 1 and len(model.theta) == 1

    def heights(self, model: "Predictor", grid: Sequence[Floats]) -> Floats:
        x, ones = grid_of(tuple(grid)).T
        scores = model.scores(np.append(x, 0)[:, None]) - model.cut
        heights = (scores[:-1] + np.outer(ones - 1, scores[-1])).max(axis=1)
        return np.asarray(0.95 * heights / (np.abs(heights).max() or 1))

    def shapes(self, low: Floats, high: Floats) -> Layers:
        glass, over = super().shapes(low, high)
        rail = np.array([[low[0], 1, 0], [high[0], 1, 0]])
        glass.append(Line(rail, faded(self.theme.soft, 0.7), 1))
        return glass, [*over, Dots(np.zeros((1, 3)), self.theme.ink, 6)]


class SpacePicture(Picture):
    title = "Data and boundary"

    def __init__(self, scene: Scene, features: tuple[int, ...]) -> None:
        super().__init__(scene, [column_axis(scene, j) for j in features])
        self.equal = scene.bounds.even(features)
        self.camera = facing(scene.bounds.trend[list(features)], 0.18, 0.42)

    def trace(self, model: "Predictor", low: Floats, high: Floats) -> list[Floats]:
        """A plane's edge; or where a curved boundary crosses the three middle planes."""
        if model.basis.degree == 1 and len(model.theta) == 1:
            return [corners] if len(corners := self._plane(model, 0, low, high)) else []
        lines: list[Floats] = []
        for flat, middle in enumerate((low + high) / 2):
            grid = [np.linspace(low[j], high[j], 28) for j in range(3) if j != flat]
            x = self.features_on([*grid[:flat], np.array([middle]), *grid[flat:]])
            for lead in leads(model, x).T:
                cuts = level_lines(grid, lead.reshape(28, 28), 0)
                lines += (np.insert(line, flat, middle, axis=1) for line in cuts)
        return lines

    def shapes(self, low: Floats, high: Floats) -> Layers:
        scene, model, theme = self.scene, self.scene.model, self.theme
        if model is None:
            return [], []
        if model.basis.degree > 1 or len(model.theta) > 1:
            return list(self._curved(model, low, high)), []
        corners = self._plane(model, 0, low, high)
        fan = np.array([(0, j, j + 1) for j in range(1, len(corners) - 2)], dtype=np.intp)
        glass: list[Shape] = [Mesh(corners[fan.ravel()], rgba(faded(theme.model, 0.26)))]
        for side in (-1, 1) if model.loss == HINGE else ():
            glass.append(Line(self._plane(model, side, low, high), theme.model, 1.2, dashed=True))
        if not self.equal or scene.data.features > 3:
            return glass, []
        anchor, columns = boundary_anchor(scene, low, high), slice(model.basis.bias, None)
        return glass, list(weight_arrows(scene, anchor, 0.5 * (high - low).min(), columns))

    def _plane(self, model: "Predictor", level: float, low: Floats, high: Floats) -> Floats:
        """Its outline, closed."""
        w = model.coefficients[0, model.basis.bias :][[axis.column or 0 for axis in self.axes]]
        at_low = leads(model, self.features_on([low[j : j + 1] for j in range(3)]))[0, 0]
        corners = plane_in_box(w, at_low - level - w @ low, low, high)
        return np.vstack([corners, corners[:1]])

    def _curved(self, model: "Predictor", low: Floats, high: Floats) -> Iterator[Shape]:
        grid = self.grid(low, high, 20 if len(model.theta) <= 3 else 13, 3)
        side = len(grid[0])
        for k, lead in enumerate(leads(model, self.features_on(grid)).T):
            volume = np.ascontiguousarray(np.tanh(lead / (np.abs(lead).max() or 1)), np.float32)
            corners, faces = pg.isosurface(volume.reshape(side, side, side), 0.0)
            if len(faces):
                triangles = corners[faces].astype(np.float64) / (side - 1)
                normals = np.cross(*(triangles[:, j] - triangles[:, 0] for j in (1, 2)))
                facing = np.abs(normals @ (0.5, -0.3, 0.8)) / (
                    np.linalg.norm(normals, axis=1) + 1e-30
                )
                many = len(model.theta) > 1
                color = rgba(self.theme.classes[model.classes[k]] if many else self.theme.model)
                colors = np.tile(color, (3 * len(faces), 1))
                colors[:, 3] = np.repeat(0.34 - 0.2 * facing, 3) * (0.7 if many else 1)
                yield Mesh(low + triangles.reshape(-1, 3) * (high - low), colors)


def solid_picture(scene: Scene, chosen: tuple[int, ...]) -> Picture:
    features = scene.data.features
    if not scene.data.classes:
        if features > 1:
            return PlanePicture(scene, chosen[:2])
        lifted = scene.settings.degree == 2 and scene.settings.model != "local"
        return ParabolaPicture(scene) if lifted else BellsPicture(scene)
    if features == 1:
        return LiftedPicture(scene)
    return ScorePicture(scene, (0, 1)) if features == 2 else SpacePicture(scene, chosen[:3])
