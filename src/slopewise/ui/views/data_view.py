"""The data and the model, in 2-D or in 3-D."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Signal

from slopewise.data.dataset import Floats, counted
from slopewise.learn.algorithms import LOGISTIC
from slopewise.learn.wording import figure
from slopewise.ui.drawing.canvas_3d import Canvas3D, Depth
from slopewise.ui.drawing.shapes import Label, Line, Shape, sheet
from slopewise.ui.look.theme import faded, rgba
from slopewise.ui.views import marks
from slopewise.ui.views.axis_menu import AxisMenu
from slopewise.ui.views.pane import Pane
from slopewise.ui.views.picture import Picture
from slopewise.ui.views.pictures_2d import flat_picture
from slopewise.ui.views.pictures_3d import solid_picture
from slopewise.ui.views.scene import Scene

_FLAT_LAYERS = {
    "under": Depth.GLASS,
    "trail": Depth.SOLID,
    "points": Depth.SOLID,
    "over": Depth.OVER,
    "tool": Depth.OVER,
}
_SOLID_LAYERS = {
    "points": Depth.SOLID,
    "plane": Depth.GLASS,
    "trail": Depth.GLASS,
    "under": Depth.GLASS,
    "over": Depth.OVER,
    "tool": Depth.OVER,
}
_HINTS = {
    "add": "Click to add a point.",
    "brush": "Drag to spray points.",
    "move": "Drag a point to move it.",
    "erase": "Drag over points to erase.",
    "relabel": "Drag over points to relabel.",
}
_ORBIT_HINTS = (" Shift+drag orbits.", " Drag to orbit.")


class DataView(Pane):
    probed = Signal(object)  # the features under the pointer, or None

    def __init__(self, name: str) -> None:
        flat = name == "data-2d"
        meaning = f"The data and the model, in {name[-2]}-D"
        super().__init__(name, meaning, _FLAT_LAYERS if flat else _SOLID_LAYERS)
        self.picture: Picture | None = None
        self._pixel: Floats | None = None
        self._stray_count = 0
        self._axes = AxisMenu("Features on the axes", "Edge-on" if flat else "")
        self.axis_menu = self._axes
        self._axes.changed.connect(self.redraw)
        self.extras.addWidget(self._axes)
        self.canvas.pointer.hovered.connect(self._hover)

    def go_home(self) -> None:
        super().go_home()
        self.redraw()

    def draw(self, scene: Scene) -> None:
        canvas, theme, flat = self.canvas, scene.theme, self.canvas.dimensions == 2
        self.picture = picture = self._choose_picture(scene)
        framed = self._frame(picture)
        low, high = canvas.low, canvas.high
        held_out = scene.run.problem.design.split if scene.run and len(scene.test_rows) else None
        moving = (scene.model if picture.follows_model else None, scene.local)
        if self.has_changed("points", framed, scene.cloud, theme, held_out, moving):
            canvas.draw("points", marks.points(picture, scene.cloud))
        if not flat and self.has_changed("plane", framed, theme, picture.work_level(scene.label)):
            canvas.draw("plane", self._work_plane(picture) if scene.interactive else [])
        faint = scene.faint_outlines
        if self.has_changed("trail", framed, faint, low.tolist(), high.tolist()):
            canvas.draw("trail", list(picture.strokes(faint, low, high)))

        under, over = picture.shapes(low, high)
        bold = list(picture.strokes(scene.bold_outlines, low, high))
        if flat and not len(scene.data):
            invitation = "Click and right-click" if scene.data.classes else "Click"
            over.append(Label((low + high) / 2, f"{invitation} to add points", theme.soft))
        # In space the model's lines pass behind nearer points; on paper they lie on top.
        canvas.draw("under", [*under, *marks.residuals(picture), *([] if flat else bold)])
        canvas.draw("over", [*marks.rings(picture), *(bold if flat else []), *over])
        self.title.setText(picture.title)
        hint = _HINTS[scene.tool] + ("" if flat else _ORBIT_HINTS[scene.tool == "add"])
        hint = hint if scene.interactive else ""
        notes = (self._strays(picture), picture.note, scene.cloud.note, picture.key)
        self.set_note(" ".join(filter(None, notes)) or hint)
        if self._pixel is not None:
            self._read_out(self._pixel)

    def _strays(self, picture: Picture) -> str:
        scene, canvas = picture.scene, self.canvas
        moving = scene.run and scene.run.model if picture.follows_model else None
        if self.has_changed(
            "strays", scene.cloud, moving, canvas.low.tolist(), canvas.high.tolist()
        ):
            places = picture.place(scene.cloud.x, scene.cloud.y)
            room = (canvas.high - canvas.low) * (canvas.dimensions == 3) / 2  # around the box
            away = (places < canvas.low - room) | (places > canvas.high + room)
            self._stray_count = int(away.any(axis=1).sum())
        what = counted(self._stray_count, "point is", "points are")
        way = "" if picture.follows_model or not scene.interactive else "; H fits them in"
        return f"{what} out of view{way}." if self._stray_count else ""

    def _choose_picture(self, scene: Scene) -> Picture:
        data, flat = scene.data, self.canvas.dimensions == 2
        wanted = 3 if data.classes and not flat else 2
        self._axes.offer(data.feature_names, min(wanted, data.features), data.features > wanted)
        if flat:
            return flat_picture(scene, self._axes.chosen, not self._axes.special)
        return solid_picture(scene, self._axes.chosen)

    def _frame(self, picture: Picture) -> object:
        """Set the axes and the camera if this is another picture. Gives what they depend on."""
        canvas, scene, axes = self.canvas, picture.scene, picture.axes
        ranges = [(axis.low, axis.high) for axis in axes]
        names = [axis.name for axis in axes]
        framed = (scene.bounds, scene.data.classes, picture.equal, picture.camera, names, ranges)
        if self.has_changed("frame", framed):
            if isinstance(canvas, Canvas3D) and canvas.home != picture.camera:
                orbited = replace(canvas.camera, height=canvas.home.height) != canvas.home
                canvas.home = picture.camera
                canvas.look(canvas.camera if orbited else canvas.home)
            canvas.name_axes(names, [axis.ticker for axis in axes])
            canvas.frame(np.array(ranges)[:, 0], np.array(ranges)[:, 1], picture.equal)
        return framed

    def examples_at(
        self, picture: Picture, pixels: Floats, label: int, like: Floats | None = None
    ) -> Floats:
        """Rows of x and y under these pixels; a row `like` stays at its own depth in 3-D."""
        canvas = self.canvas
        if isinstance(canvas, Canvas3D):
            axis, level = picture.work_axis, picture.work_level(label)
            if like is not None:
                level = picture.place(like[None, :-1], like[-1:])[0, axis]
            places = canvas.landing(pixels, axis, level)
            places = places[~np.isnan(places[:, 0])]
        else:
            places = canvas.to_units(pixels[[canvas.holds(pixel) for pixel in pixels]])
        base = picture.new_example(label) if like is None else like
        return picture.examples_at(places, base) if len(places) else np.empty((0, len(base)))

    def pixels_of(self, picture: Picture, x: Floats, y: Floats) -> Floats:
        return np.asarray(self.canvas.to_pixels(picture.place(x, y)))

    def show_tool(self, shapes: Sequence[Shape]) -> None:
        self.canvas.draw("tool", shapes)

    def _work_plane(self, picture: Picture) -> list[Shape]:
        low, high, axis = self.canvas.low, self.canvas.high, picture.work_axis
        a, b = (j for j in range(3) if j != axis)
        corners = np.empty((2, 2, 3))
        corners[..., axis] = picture.work_level(picture.scene.label)
        corners[..., a], corners[..., b] = np.meshgrid((low[a], high[a]), (low[b], high[b]))
        edge, color = corners.reshape(4, 3)[[0, 1, 3, 2, 0]], picture.theme.soft
        return [sheet(corners, rgba(faded(color, 0.07))), Line(edge, faded(color, 0.55), 1)]

    def _hover(self, pixel: Floats | None) -> None:
        self._pixel = pixel
        x = None if pixel is None else self._read_out(pixel)
        if x is None:
            self.set_readout("")
        if self.scene and self.scene.local:
            self.probed.emit(x)

    def _read_out(self, pixel: Floats) -> Floats | None:
        picture = self.picture
        if picture is None or not len(
            rows := self.examples_at(picture, pixel[None], picture.scene.label)
        ):
            return None
        scene, x = picture.scene, rows[:1, :-1]
        columns = [axis.column for axis in picture.axes if axis.column is not None]
        names = scene.data.feature_names
        text = ",  ".join(f"{names[j]} = {figure(x[0, j], 3)}" for j in columns if j < len(names))
        self.set_readout("  →  ".join(filter(None, (text, _prediction(scene, x)))))
        return np.asarray(x[0])


def _prediction(scene: Scene, x: Floats) -> str:
    if scene.local:
        at_probe = np.array_equal(scene.local.query, x[0])
        value = scene.local.line.predictions[0] if at_probe else scene.local.surface.scores(x)[0, 0]
        return f"ŷ {'=' if at_probe else '≈'} {figure(value)}"
    if scene.run is None:
        return ""
    model = scene.run.model
    outputs = model.outputs(x)[0]
    if not model.classes:
        return f"ŷ = {figure(outputs[0])}"
    name = scene.data.classes[model.labels(x)[0]]
    if model.loss != LOGISTIC:
        return f"{name}, score {figure(outputs.max(), 3)}"
    chance = outputs.max() if len(outputs) > 1 else max(outputs[0], 1 - outputs[0])
    return f"{name}, probability {figure(chance, 3)}"
