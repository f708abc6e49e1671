"""Play, step and speed, beside the timeline."""

import html
import math
from collections.abc import Callable, Mapping
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy, QToolButton, QWidget

from slopewise.data.dataset import counted
from slopewise.learn.wording import figure
from slopewise.ui.control.workspace import Workspace
from slopewise.ui.drawing.ticks import count_text
from slopewise.ui.look.icons import icon
from slopewise.ui.panels.fields import NumberField, Scale
from slopewise.ui.panels.timeline import UNITS, Timeline
from slopewise.ui.views.scene import Scene
from slopewise.ui.widgets import Caption, Choice, IconButton, column, describe, label, row, toggle

SLOWEST, USUAL_SPEED = 0.5, 5.0  # steps a second


class Transport(QFrame):
    def __init__(self, workspace: Workspace, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._workspace, self._playback, self._action = (
            workspace,
            workspace.playback,
            actions["play"],
        )
        self._hover = ""
        self.setProperty("role", "card")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.play = IconButton("", size=26)
        self.play.setProperty("role", "play")
        self.play.clicked.connect(self._action.trigger)
        describe(self.play, "Play or pause", "Play or pause (Space)")
        scale = Scale(SLOWEST, 1e7, log=True, last=math.inf)
        meaning = "Steps a second; for a perceptron, mistakes. Auto starts slowly and speeds up"
        self.speed = NumberField("Speed", meaning, scale, auto=True, stacked=True)
        self.speed.edited.connect(self._set_speed)
        self.speed.refused.connect(workspace.refused)
        before = [IconButton(actions[name], size=22) for name in ("restart", "step-back")]
        after = [IconButton(actions[name], size=22) for name in ("step", "random-start")]
        self.controls = QWidget()
        column(
            None, row(*before, self.play, *after, spacing=4), self.speed, None, parent=self.controls
        )

        self.timeline = Timeline()
        self.timeline.sought.connect(self._playback.seek)
        self.timeline.hovered.connect(self._show_hover)
        self._quantity, self.position = label(role="heading"), Caption("soft")
        self.unit = Choice(
            "Time axis", "Count steps, examples seen, or passes over the data", "quiet"
        )
        self.unit.offer(zip(UNITS, UNITS, strict=True))
        self.unit.activated.connect(self._set_axes)
        self.log_time, self.log_loss = self._toggle("x", "time"), self._toggle("y", "loss")
        header = row(
            self._quantity,
            self.position,
            self.unit,
            self.log_time,
            self.log_loss,
            margins=(8, 0, 0, 0),
        )
        header.setStretch(1, 1)
        self.needs_legend: Callable[[], bool] = lambda: False
        self.legend = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True, indent=8)
        self.legend.hide()
        plot = column(header, self.legend, self.timeline, spacing=0)
        plot.setStretch(2, 1)
        row(self.controls, plot, parent=self, margins=(12, 4, 6, 3), spacing=8).setStretch(1, 1)
        workspace.scene_changed.connect(self.show_scene)
        workspace.appearance.changed.connect(self._show_state)
        self._playback.switched.connect(self._show_state)
        self._show_state()

    def _toggle(self, letter: str, axis: str) -> QToolButton:
        button = toggle(f"log {letter}")
        describe(button, f"Logarithmic {axis}", f"Put the {axis} axis on a logarithmic scale")
        button.toggled.connect(self._set_axes)
        return button

    def _set_axes(self) -> None:
        logs = {"log_time": self.log_time.isChecked(), "log_loss": self.log_loss.isChecked()}
        unit = self.unit.key if self.sender() is self.unit else self.timeline.axes.unit
        self.timeline.axes = replace(self.timeline.axes, unit=unit, **logs)
        self._workspace.refresh()

    def _set_speed(self, speed: float | None) -> None:
        if speed is not None and speed <= 0:
            self._workspace.refused.emit("Speed must be above 0 steps a second.")
        else:
            self._playback.set_speed(speed)

    def _show_state(self) -> None:
        zoom = self._workspace.appearance.theme.zoom
        self.play.setFixedSize(round(40 * zoom), round(40 * zoom))
        self.controls.setFixedWidth(round(196 * zoom))
        playing, speed = self._playback.playing, self._playback.speed
        self.play.setIcon(
            icon("pause" if playing else "play", self._workspace.appearance.theme.paper)
        )
        self._action.setChecked(playing)
        self.speed.show_value(speed or USUAL_SPEED, speed is None)
        if speed is None:
            self.speed.entry.show_text("")
        self._show_automatic_speed()

    def _show_automatic_speed(self) -> None:
        speed = self._playback.present_speed if self._playback.playing else None
        self.speed.entry.setPlaceholderText(_speed_text(speed or 0))

    def _show_hover(self, text: str) -> None:
        self._hover = text
        self._show_position(self._workspace.scene)

    def show_scene(self, scene: Scene) -> None:
        self.timeline.show_scene(scene)
        names = scene.run_names if len(scene.runs) > 1 and self.needs_legend() else []
        self.legend.setVisible(bool(names))
        self.legend.setText(
            " &nbsp; ".join(
                f'<nobr style="color:{scene.theme.run_color(index)}">● {html.escape(name)}</nobr>'
                for index, name in enumerate(names)
            )
        )
        self._quantity.setText(self.timeline.quantity)
        self.unit.offer(zip(UNITS, UNITS, strict=True), self.timeline.unit)
        for control in (self.unit, self.log_time, self.log_loss):
            control.setEnabled(bool(scene.runs))
        self._show_position(scene)
        self._show_automatic_speed()

    def _show_position(self, scene: Scene) -> None:
        self.position.setText(self._hover or position_text(scene))


def _speed_text(speed: float) -> str:
    if speed < 0.1:  # paused, or in a race whose first run has hardly begun a step
        return "steps/s"
    if speed == math.inf:
        return "max"
    unit, letter = (1e6, "M") if speed >= 1e6 else (1e3, "k") if speed >= 1e3 else (1, "")
    return f"{figure(speed / unit, 2)}{letter}/s"


def position_text(scene: Scene) -> str:
    frame, run = scene.frame, scene.run
    text = f"step {frame.position:,}" if frame and not frame.obstacle else ""
    if frame and len(scene.runs) > 1:
        text = f"{count_text(frame.position)} example{'s' * (frame.position != 1)} seen"
    elif run and run.settings.model == "perceptron":
        text += f", {counted(run.state.updates, 'update')}"
    elif run and run.settings.stochastic:
        text += f", pass {max(run.state.examples - 1, 0) // run.problem.rows + 1:,}"
    return text
