"""The loss landscape, as contours or as a surface, with the paths on it."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import Signal

from slopewise.data.dataset import Floats
from slopewise.learn.watch.surface import grid_of
from slopewise.learn.wording import figure
from slopewise.ui.control.surveyor import RINGS, Survey, Surveyor
from slopewise.ui.drawing.camera import Camera
from slopewise.ui.drawing.canvas_3d import Canvas3D, Depth
from slopewise.ui.drawing.contours import level_lines
from slopewise.ui.drawing.markers import TARGET
from slopewise.ui.drawing.shapes import Arrow, Dots, Label, Line, Patch, Shape, sheet
from slopewise.ui.drawing.surfaces import lit, over_grid, rim
from slopewise.ui.look.theme import faded, hex_of, ramp
from slopewise.ui.views.axis_menu import AxisMenu
from slopewise.ui.views.pane import Pane
from slopewise.ui.views.scene import Scene

_LAYERS = {"ground": Depth.SOLID, "lines": Depth.GLASS, "paths": Depth.OVER}
_DOTTED_STEPS = 60  # so many of a path's first steps get a dot each


class LossView(Pane):
    previewed = Signal(object)  # the model under the pointer, or None
    start_chosen = Signal(object)  # a model
    start_released = Signal()
    lens_changed = Signal()  # the surveyor has other orders

    def __init__(self, name: str, surveyor: Surveyor) -> None:
        meaning = "The loss landscape, as " + ("contours" if name == "loss-2d" else "a surface")
        super().__init__(
            name, meaning, _LAYERS, Camera(azimuth=-58, elevation=34, extent=0.85, height=0.62)
        )
        self._surveyor = surveyor
        self._axes = AxisMenu("Weights on the axes", "The path's two main directions", False)
        self._axes.changed.connect(self._choose_axes)
        self.extras.addWidget(self._axes)
        pointer = self.canvas.pointer
        pointer.hovered.connect(self._hover)
        if self.canvas.dimensions == 2:
            pointer.pressed.connect(self._grab_start)
            pointer.dragged.connect(self._move_start)
            pointer.released.connect(self._release_start)
        else:
            pointer.clicked.connect(self._click_start)

    def go_home(self) -> None:
        super().go_home()
        self._surveyor.zoom = 1.0
        self.lens_changed.emit()

    def draw(self, scene: Scene) -> None:
        survey, flat, notation = scene.survey, self.canvas.dimensions == 2, scene.notation
        noun = "log-likelihood" if notation.climbs else "loss"
        self.title.setText(f"The {noun} {'landscape' if flat else 'surface'}")
        if survey is None:
            waiting = scene.frame and scene.frame.obstacle
            self.say(
                f"The {noun} landscape appears once there is a model to train." if waiting else " "
            )
            self.set_note("")
            return
        self.say("")
        names = _weight_names(scene, survey)
        self._offer_axes(scene, survey, names)
        if self.has_changed("ground", survey, scene.theme, notation):
            self._frame(scene, survey, names)
            ground, lines = self._ground(scene, survey)
            self.canvas.draw("ground", ground)
            self.canvas.draw("lines", lines)
            self.set_note(_note(scene, survey))
        self.canvas.draw("paths", list(self._paths(scene, survey)))
        if flat and len(survey.low) == 2:
            aspect = float(np.divide(*self.canvas.extent))
            if abs(aspect / self._surveyor.aspect - 1) > 0.02:
                self._surveyor.aspect = aspect
                self.lens_changed.emit()

    def _offer_axes(self, scene: Scene, survey: Survey, names: list[str]) -> None:
        needed = len(names) > 2 and scene.local is None
        self._axes.offer(names, min(2, len(names)), needed)
        if needed:
            self._axes.chosen = self._surveyor.weights or self._axes.chosen
            self._axes.special = self._surveyor.weights is None

    def _choose_axes(self) -> None:
        self._surveyor.weights = None if self._axes.special else self._axes.chosen
        self.lens_changed.emit()

    def _frame(self, scene: Scene, survey: Survey, names: list[str]) -> None:
        titles = ["first direction", "second direction"]
        if survey.weights is not None:
            titles = [names[j] for j in survey.weights]
        low, high, costs = survey.low, survey.high, survey.landscape.costs.values
        if len(low) == 2 and self.canvas.dimensions == 2:
            self.canvas.name_axes(titles)
            edge = 0.006 * (high - low)  # hides where the contours close along the border
            self.canvas.frame(low + edge, high - edge)
            return
        least, most = costs.min(), costs.max()
        room = 0.05 * (most - least) or max(abs(least), 1.0)
        heights = np.sort(np.array([least - room, most + room]) * scene.notation.cost_factor)
        if len(low) < self.canvas.dimensions - 1:  # one weight: time runs along the valley
            low, high, titles = np.append(low, 0), np.append(high, 1), [*titles, "time"]
            self.canvas.name_axes([*titles, scene.notation.cost], [None, lambda *_: [], None])
        else:
            self.canvas.name_axes([*titles, scene.notation.cost])
        self.canvas.frame(np.append(low, heights[0]), np.append(high, heights[1]))

    def _ground(self, scene: Scene, survey: Survey) -> tuple[list[Shape], list[Shape]]:
        theme, factor = scene.theme, scene.notation.cost_factor
        axes, costs = survey.landscape.costs.axes, survey.landscape.costs.values
        edge = faded(theme.ink, 0.14 if self.canvas.dimensions == 2 else 0.25)
        if self.canvas.dimensions == 2:
            if len(axes) == 1:
                return [Line(np.column_stack([axes[0], factor * costs]), theme.soft, 2)], []
            colors = [hex_of(color) for color in ramp(theme.depths, np.linspace(1, 0, RINGS))]
            corners = np.array([survey.low, survey.high])[[[0, 0], [0, 1], [1, 1], [1, 0]], [0, 1]]
            shapes: list[Shape] = [Patch([corners], colors[0], smooth=False)]
            for (_, outlines), color in zip(survey.rings, colors[1:], strict=True):
                shapes.append(Patch(outlines, color, smooth=False))
                shapes += (Line(line, edge, 1) for line in outlines)
            return shapes, []
        if len(axes) == 1:
            axes, costs = (axes[0][::4], np.linspace(0, 1, 9)), np.repeat(costs[::4, None], 9, 1)
        elif len(costs) > 50:
            axes, costs = tuple(axis[::2] for axis in axes), costs[::2, ::2]
        nodes = over_grid(axes, factor * costs)
        shades = ramp(theme.depths, np.sqrt((costs - costs.min()) / (np.ptp(costs) or 1)))
        surface = sheet(nodes, lit(nodes, shades, self.canvas.high - self.canvas.low, 0.22))
        lines = [
            np.insert(line, 2, factor * level, axis=1)
            for level, outlines in survey.rings
            for line in level_lines(axes, costs, level)
        ]
        rings: list[Shape] = [Line(line, edge, 1) for line in lines]
        return [surface], [*rings, Line(rim(nodes, -np.inf, np.inf)[0], faded(theme.ink, 0.4), 1)]

    def _lift(self, scene: Scene, survey: Survey, places: Floats, times: Floats | float) -> Floats:
        """From the plane of weights to this view's coordinates."""
        if len(survey.low) == self.canvas.dimensions:
            return places
        heights = survey.landscape.costs.scores(places) * scene.notation.cost_factor
        if self.canvas.dimensions == 3:
            places = places.clip(survey.low, survey.high)
            if places.shape[1] == 1:
                places = np.column_stack([places, np.broadcast_to(times, len(places))])
        return np.column_stack([places, heights])

    def _paths(self, scene: Scene, survey: Survey) -> Iterator[Shape]:
        theme, flat = scene.theme, self.canvas.dimensions == 2
        if survey.optimum is not None:
            yield Dots(self._lift(scene, survey, survey.optimum[None], 1), theme.ink, 17, TARGET)
        for index, run in reversed(list(enumerate(scene.runs))):
            if (path := survey.path_of(run)) is None:
                continue
            if len(path) > 1 and scene.glided < 1 and len(scene.runs) == 1:
                path = np.vstack([path[:-1], path[-2] + scene.glided * (path[-1] - path[-2])])
            color, times = theme.run_color(index), np.arange(len(path)) / max(len(path) - 1, 30)
            points = self._lift(scene, survey, path, times)
            if run.ghost and run.problem is survey.landscape.problem and flat:
                old = run.ghost.path[~np.isnan(run.ghost.path[:, 0])]
                ghost = self._lift(scene, survey, survey.landscape.plane.places(old), 0)
                yield Line(ghost, faded(theme.soft, 0.55), 1.3)
            yield Line(_thinned(points), faded(color, 0.9), 2 if len(points) < 250 else 1.3)
            yield Dots(points[1:_DOTTED_STEPS], color, 4.5)
            yield Dots(points[:1], color, 9, hollow=True)
            if index == 0 and flat:
                yield from self._gradient(scene, survey, points[-1])
            yield Dots(points[-1:], color, 13)

    def _gradient(self, scene: Scene, survey: Survey, here: Floats) -> Iterator[Shape]:
        run, notation, theme = scene.runs[0], scene.notation, scene.theme
        if run.problem.design.scaled != survey.landscape.problem.design.scaled:
            return
        slope = survey.landscape.plane.directions @ run.gradient.ravel()
        span, rise = survey.high - survey.low, float(np.ptp(survey.landscape.costs.values))
        if not (steep := float(np.linalg.norm(slope))) or not rise:
            return
        name = f"∇{notation.cost}" if notation.climbs else f"−∇{notation.cost}"
        steepness = np.tanh(4 * steep * span.min() / rise)
        move = -slope / steep * (0.08 + 0.1 * steepness) * span.min()
        if len(slope) == 1:
            tangent = 0.2 * span[0] * np.array([1, slope[0] * notation.cost_factor])
            yield Line(np.array([here - tangent, here + tangent]), theme.example, 1.8)
            yield Label(
                here,
                f"slope {figure(slope[0] * notation.cost_factor, 3)}",
                theme.example,
                (0, -20),
                True,
            )
            move = np.append(move, 0)
        if steepness > 0.1:
            yield Arrow(here, here + move, theme.step, 2.2)
            # Beside the arrow: beyond its tip lies the optimum.
            side = np.array([move[1], move[0]]) / np.linalg.norm(move) * np.sign(move[0] or 1)
            yield Label(here + 0.6 * move, name, theme.step, (22 * side[0], 15 * side[1]), True)

    def _place_at(self, pixel: Floats | None) -> Floats | None:
        scene = self.scene
        if pixel is None or scene is None or (survey := scene.survey) is None:
            return None
        if not isinstance(self.canvas, Canvas3D):
            return (
                self.canvas.to_units(pixel)[: len(survey.low)] if self.canvas.holds(pixel) else None
            )
        places = grid_of(survey.landscape.costs.axes)
        times = np.repeat(np.linspace(0, 1, 12 if places.shape[1] == 1 else 1), len(places))
        places = np.resize(places, (len(times), places.shape[1]))
        points = self._lift(scene, survey, places, times)
        misses = np.linalg.norm(self.canvas.to_pixels(points) - pixel, axis=1)
        if misses.min() > 14:
            return None
        hits = np.flatnonzero(misses < misses.min() + 2)
        nearness = self.canvas.to_box(points[hits]) @ self.canvas.camera.towards_eye
        return np.asarray(places[hits[nearness.argmax()]])

    def _hover(self, pixel: Floats | None) -> None:
        place, scene = self._place_at(pixel), self.scene
        if place is None or scene is None or scene.survey is None:
            self.set_readout("")
            self.previewed.emit(None)
            return
        landscape, notation = scene.survey.landscape, scene.notation
        model, cost = landscape.model_at(place)
        shown = ", ".join(figure(weight, 3) for weight in model.theta.ravel()[:4].tolist())
        more = ", …" * (model.theta.size > 4)
        value = f"{'≈' if landscape.is_costly else '='} {figure(cost * notation.cost_factor)}"
        self.set_readout(f"{notation.weight} = ({shown}{more})   {notation.cost} {value}")
        self.previewed.emit(model)

    def _grab_start(self, pixel: Floats, _other: bool) -> None:
        if self._place_at(pixel) is not None and self.scene and not self.scene.local:
            self.canvas.pointer.claimed = self._surveyor.held = True
            self.previewed.emit(None)
            self._move_start(pixel)

    def _move_start(self, pixel: Floats) -> None:
        place, scene = self._place_at(pixel), self.scene
        if place is not None and scene and scene.survey and not scene.local:
            self.start_chosen.emit(scene.survey.landscape.model_at(place)[0])

    def _release_start(self) -> None:
        self._surveyor.held = False
        self.start_released.emit()
        self.lens_changed.emit()

    def _click_start(self, pixel: Floats, _other: bool) -> None:
        self._move_start(pixel)
        self._release_start()

    def _steer(self, pixels: Floats) -> None:
        if self.canvas.dimensions == 3:
            super()._steer(pixels)

    def _zoom(self, factor: float, pixel: Floats) -> None:
        if self.canvas.dimensions == 3:
            super()._zoom(factor, pixel)
        else:  # on the optimum, where the noise of SGD lives
            self._surveyor.zoom = min(max(self._surveyor.zoom * factor, 0.05), 1e6)
            self.lens_changed.emit()


def _thinned(points: Floats, most: int = 700) -> Floats:
    """The first steps and the last are all kept."""
    if len(points) <= most:
        return points
    middle = points[300:-100]
    return np.vstack([points[:300], middle[:: 1 + len(middle) // 300], points[-100:]])


def _weight_names(scene: Scene, survey: Survey) -> list[str]:
    problem, notation = survey.landscape.problem, scene.notation
    if scene.local:
        return ["height at the probe", "rise over one τ", "rise along the second feature"]
    split = problem.design.split
    classes = tuple(split.data.classes[k] for k in split.classes)
    bias, scaled = (
        problem.design.basis.bias,
        " (scaled)" * (problem.design.scaled and len(classes) <= 2),
    )
    count = problem.shape[0] * problem.shape[1]
    return [notation.weight_name(j, problem.shape, bias, classes) + scaled for j in range(count)]


def _note(scene: Scene, survey: Survey) -> str:
    landscape = survey.landscape
    parts = ["The weighted loss at the probe."] if scene.local else []
    if landscape.plane.is_slice:
        through = "the optimum" if survey.optimum is not None else "a late step; no optimum"
        parts.append(f"A slice through {through}.")
    elif survey.optimum is None:
        parts.append("There is no optimum.")
    if landscape.problem.design.scaled and landscape.problem.shape[0] > 1:
        parts.append("Scaled weights.")
    if landscape.estimated:
        parts.append("Sampled.")
    clickable = scene.interactive and not scene.local
    return " ".join(parts if not clickable else [*parts, "Click to set the start."])
