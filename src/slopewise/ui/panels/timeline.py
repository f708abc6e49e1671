"""The loss curve, which is also the scrubber."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from slopewise.data.dataset import Floats
from slopewise.learn.wording import figure
from slopewise.ui.drawing.canvas_2d import Canvas2D
from slopewise.ui.drawing.shapes import Dots, Label, Line, Shape
from slopewise.ui.drawing.ticks import log_ticks, round_up, whole_ticks
from slopewise.ui.look.theme import faded
from slopewise.ui.views.scene import Scene
from slopewise.ui.widgets import column

if TYPE_CHECKING:
    from slopewise.learn.watch.snapshot import Curve, Snapshot

UNITS = ("steps", "examples", "passes")
_EDIT_MARKER = 4  # the triangle that points down


@dataclass(frozen=True)
class Axes:
    unit: str = "steps"
    log_time: bool = False
    log_loss: bool = False


class Timeline(QWidget):
    sought = Signal(object)  # a position; it may not fit in Qt's int
    hovered = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.axes = Axes()
        self.now = 0.0  # where the cursor stands on the time axis
        self._scene: Scene | None = None
        self._drawn: object = None
        self._framed: object = None
        self.canvas = Canvas2D(["curves", "cursor"], still=["curves"])
        self.canvas.setObjectName("timeline")
        self.canvas.setAccessibleName("The loss curve and timeline. Left and right arrows step.")
        self.canvas.viewport().setCursor(Qt.CursorShape.SplitHCursor)
        self.canvas.pointer.pressed.connect(self._press)
        self.canvas.pointer.dragged.connect(self._scrub)
        self.canvas.pointer.hovered.connect(self._hover)
        column(self.canvas, parent=self)

    @property
    def unit(self) -> str:
        """Steps of different sizes cannot be compared, so a race counts examples."""
        racing = self._scene is not None and len(self._scene.runs) > 1
        return "examples" if racing and self.axes.unit == "steps" else self.axes.unit

    @property
    def quantity(self) -> str:
        if self._scene is None or self._scene.local:
            return "The probe's sweep"
        notation = self._scene.notation
        noun = "Log-lik." if notation.climbs else "Loss"
        name = "Share wrong" if self._counts_errors else f"{noun} {notation.cost}"
        run = self._scene.run
        return f"{name}, sampled" if run and run.problem.sample is not run.problem else name

    @property
    def _counts_errors(self) -> bool:
        """A perceptron's loss is least at θ = 0, so it says little."""
        return bool(
            self._scene and self._scene.run and self._scene.run.settings.model == "perceptron"
        )

    def show_scene(self, scene: Scene) -> None:
        if self._scene is None or scene.theme != self._scene.theme:
            self.canvas.set_theme(scene.theme)
        self._scene, theme, frame = scene, scene.theme, scene.frame
        if frame is None or not scene.runs:
            self._show_sweep(scene)
            return
        least = scene.outlook.least_cost if scene.outlook and not self._counts_errors else None
        nows = np.array([self._now(run) for run in scene.runs])
        drawn = ([run.curve for run in scene.runs], self.axes, theme, scene.notation, least)
        if drawn != self._drawn or nows[:, 0].max() > self.canvas.high[0]:
            self._drawn = drawn
            self._frame(scene, nows, least)
            self.canvas.draw("curves", list(self._curves(scene, least)))
        low, high = self.canvas.low, self.canvas.high
        at = self.now = nows[:, 0].max()
        cursor: list[Shape] = [Line(np.array([[at, low[1]], [at, high[1]]]), faded(theme.ink, 0.5))]
        for index, run in reversed(list(enumerate(scene.runs))):
            color, now = theme.run_color(index), nows[index : index + 1].clip(low, high)
            last = self._points(run, run.curve)[-1:]
            if last[0, 0] < nows[index, 0]:
                cursor.append(Line(np.vstack([last, now]), color, 2))
            cursor.append(Dots(now, color, 10))
        self.canvas.draw("cursor", cursor)

    def _show_sweep(self, scene: Scene) -> None:
        self._drawn, canvas, theme = None, self.canvas, scene.theme
        length = scene.frame.furthest if scene.frame and scene.local else 10
        if self._framed != length:
            self._framed = length
            canvas.name_axes(["", ""], [whole_ticks, lambda *_: []])
            canvas.frame(np.array([-0.01 * length, -1]), np.array([1.01 * length, 1]))
        canvas.draw("curves", [])
        ends = np.array(
            [[0, 0], [scene.frame.position if scene.frame else 0, 0], [length, 0]], float
        )
        shapes: list[Shape] = [
            Line(ends, theme.rule, 3),
            Line(ends[:2], theme.model, 3),
            Dots(ends[1:2], theme.model, 12),
        ]
        canvas.draw("cursor", shapes if scene.local else [])

    def _times(self, run: "Snapshot", steps: Floats, examples: Floats) -> Floats:
        times = {"steps": steps, "examples": examples, "passes": examples / run.problem.rows}
        return (
            np.log10(np.maximum(times[self.unit], self._first_time / 2))
            if self.axes.log_time
            else times[self.unit]
        )

    @property
    def _first_time(self) -> float:
        assert self._scene is not None
        runs = self._scene.runs
        size = min(run.progress.leg.batch_size for run in runs)
        return {"steps": 1, "examples": size, "passes": size / runs[0].problem.rows}[self.unit]

    def _heights(self, values: Floats) -> Floats:
        assert self._scene is not None
        factor = 1 if self._counts_errors else self._scene.notation.cost_factor
        if self.axes.log_loss:
            return np.asarray(np.log10(np.maximum(values * abs(factor), 1e-30)) * np.sign(factor))
        return values * factor

    def _values(self, curve: "Curve") -> Floats:
        return curve.error if self._counts_errors and curve.error is not None else curve.loss

    def _points(self, run: "Snapshot", curve: "Curve", values: Floats | None = None) -> Floats:
        heights = self._heights(self._values(curve) if values is None else values)
        points = np.column_stack([self._times(run, curve.steps, curve.examples), heights])
        if self._scene and len(self._scene.runs) > 1 and run.progress.leg.batch_size > 1:
            # A model does not change while its batch is being read, so the curve is a staircase.
            single = np.flatnonzero(np.diff(curve.steps) == 1)
            corners = np.column_stack([points[single + 1, 0], points[single, 1]])
            points = np.insert(points, single + 1, corners, axis=0)
        return np.asarray(points[np.isfinite(points[:, 1])])

    def _now(self, run: "Snapshot") -> Floats:
        score, state = run.score, run.state
        value = (
            1 - score.accuracy if self._counts_errors and score.accuracy is not None else score.loss
        )
        examples, scene = state.examples, self._scene
        if scene and scene.frame and len(scene.runs) > 1 and state.status is None:
            examples = max(examples, scene.frame.position)  # it is still reading its batch
        time = self._times(run, np.array([state.step], float), np.array([examples], float))
        return np.append(time, self._heights(np.array([value])))

    def _frame(self, scene: Scene, nows: Floats, least: float | None) -> None:
        run = scene.runs[0]
        points = np.vstack([nows, *(self._points(each, each.curve) for each in scene.runs)])
        heights = (
            points[:, 1]
            if least is None
            else np.append(points[:, 1], self._heights(np.array([least])))
        )
        end = (
            points[:, 0].max()
            if run.ghost is None
            else max(points[:, 0].max(), self._points(run, run.ghost)[:, 0].max(initial=0))
        )
        if self.axes.log_time:
            start = math.log10(self._first_time / 2)
            end = math.ceil(max(end, start + 1))
        else:
            start, end = 0, round_up(max(end, 10 * self._first_time))
        bottom, top = float(heights.min()), float(heights.max())
        if self.axes.log_loss:
            real = heights[np.abs(heights) < 30]
            bottom, top = math.floor(real.min(initial=top)), math.ceil(real.max(initial=bottom))
            top = max(top, bottom + 1)
        else:
            bottom, top = -round_up(max(-bottom, 0)), round_up(max(top, 0))
            top = top if top > bottom else 1.0
        framed = (start, end, bottom, top, self.axes, self.unit, scene.notation)
        if framed != self._framed:
            self._framed = framed
            across = (
                log_ticks if self.axes.log_time else None if self.unit == "passes" else whole_ticks
            )
            climbs = scene.notation.climbs and not self._counts_errors
            up = partial(log_ticks, negated=climbs) if self.axes.log_loss else None
            self.canvas.name_axes(["", ""], [across, up])
            room = np.array([0.012 * (end - start), 0.09 * (top - bottom)])
            self.canvas.frame(np.array([start, bottom]) - room, np.array([end, top]) + room)

    def _curves(self, scene: Scene, least: float | None) -> Iterator[Shape]:
        theme, run, low, high = scene.theme, scene.runs[0], self.canvas.low, self.canvas.high
        if least is not None and "optimum" in scene.extras:
            height = self._heights(np.array([least]))[0]
            yield Line(
                np.array([[low[0], height], [high[0], height]]), faded(theme.ink, 0.45), dashed=True
            )
        if run.ghost:
            yield Line(self._points(run, run.ghost), faded(theme.soft, 0.5), 1.5)
        if run.curve.test_loss is not None and not self._counts_errors:
            test = self._points(run, run.curve, run.curve.test_loss)
            yield Line(test, theme.warning, 1.6)
            yield Label(
                test[len(test) // 2].clip(low, high), "test", theme.warning, (14, -12), True
            )
        for index, each in reversed(list(enumerate(scene.runs))):
            yield Line(self._points(each, each.curve), theme.run_color(index), 2)
        if edits := [leg.first for leg in run.progress.legs[1:]]:
            steps, examples = np.array([(state.step, state.examples) for state in edits], float).T
            times = self._times(run, steps, examples)
            # The many small edits of one drag make one mark.
            times = times[np.diff(times, prepend=-np.inf) > (high - low)[0] / 100]
            tops = np.full(len(times), high[1] - 0.07 * (high - low)[1])
            yield Dots(np.column_stack([times, tops]), theme.ink, 8, _EDIT_MARKER)

    def _position_at(self, pixel: Floats) -> int | None:
        scene = self._scene
        if scene is None or scene.frame is None:
            return None
        time = float(
            np.clip(self.canvas.to_units(pixel)[0], self.canvas.low[0], self.canvas.high[0])
        )
        if run := scene.run:
            time = 10**time * (10**time > 0.7 * self._first_time) if self.axes.log_time else time
            time *= run.problem.rows if self.unit == "passes" else 1
            if self.unit != "steps" and len(scene.runs) == 1:
                legs = [leg for leg in run.progress.legs if leg.first.examples <= time]
                time = legs[-1].step_at(round(time + legs[-1].batch_size / 2)) if legs else 0
        return max(0, round(time))

    def _press(self, pixel: Floats, _other: bool) -> None:
        self.canvas.pointer.claimed = True
        self._scrub(pixel)

    def _scrub(self, pixel: Floats) -> None:
        self.hovered.emit("")
        position, scene = self._position_at(pixel), self._scene
        if position is not None and scene and scene.frame:
            self.sought.emit(min(position, scene.frame.furthest))

    def _hover(self, pixel: Floats | None) -> None:
        scene = self._scene
        if pixel is None or scene is None or (run := scene.run) is None:
            self.hovered.emit("")
            return
        curve, time = run.curve, self.canvas.to_units(pixel)[0]
        i = np.abs(self._times(run, curve.steps, curve.examples) - time).argmin()
        value = f"{scene.notation.cost} = {figure(curve.loss[i] * scene.notation.cost_factor)}"
        wrong = "" if curve.error is None else f", {curve.error[i]:.1%} wrong"
        text = f"step {curve.steps[i]:,.0f}: {value}{wrong}"
        self.hovered.emit(text if run.problem.sample is run.problem else text.replace("=", "≈"))
