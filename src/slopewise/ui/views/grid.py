"""Lays out the views that are on show, and feeds them the scene."""

import math
import time
from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from slopewise.document.document import VIEWS
from slopewise.ui.control.editor import Editor
from slopewise.ui.control.workspace import Workspace
from slopewise.ui.drawing.canvas_3d import Canvas3D
from slopewise.ui.views.data_view import DataView
from slopewise.ui.views.loss_view import LossView
from slopewise.ui.views.pane import Pane
from slopewise.ui.views.scene import Scene
from slopewise.ui.widgets import paint_icons

# For each number of views: their rows, columns, heights and widths on a grid of two by two.
PLACES = {
    1: [(0, 0, 2, 2)],
    2: [(0, 0, 2, 1), (0, 1, 2, 1)],
    3: [(0, 0, 2, 1), (0, 1, 1, 1), (1, 1, 1, 1)],
    4: [(0, 0, 1, 1), (0, 1, 1, 1), (1, 0, 1, 1), (1, 1, 1, 1)],
}

# Seconds between 3-D frames at full speed, if they take the trainer's time for want of a GPU.
_SOLID_INTERVAL = 0.06


class ViewGrid(QWidget):
    rearranged = Signal()

    def __init__(self, workspace: Workspace, shown: Sequence[str]) -> None:
        super().__init__()
        self._workspace = workspace
        self.shown: tuple[str, ...] = ()
        self.maximised: str | None = None
        self._solids_drawn, self._is_one_row = 0.0, False
        self._solids_due = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._solids_due.timeout.connect(self._show_solids)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(320, 220)
        self._layout = QGridLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(6)
        self.panes: dict[str, Pane] = {name: self._build(name) for name in VIEWS}
        workspace.scene_changed.connect(self.show_scene)
        self.arrange(shown)

    def _build(self, name: str) -> Pane:
        workspace = self._workspace
        pane: Pane
        if name.startswith("data"):
            pane = DataView(name)
            Editor(pane, workspace.session, workspace.tools)
            pane.probed.connect(workspace.playback.trainer.point_at)
            pane.reset.connect(workspace.refit)
        else:
            pane = LossView(name, workspace.surveyor)
            pane.previewed.connect(workspace.preview)
            pane.start_chosen.connect(workspace.start_from)
            pane.start_released.connect(workspace.session.end_gesture)
            pane.lens_changed.connect(workspace.refresh)
        pane.setParent(self)
        pane.maximise_toggled.connect(self.toggle_maximised)
        return pane

    @property
    def visible(self) -> tuple[str, ...]:
        return (self.maximised,) if self.maximised else self.shown

    def toggle(self, name: str) -> None:
        """The last view cannot be hidden."""
        self.arrange(set(self.visible) ^ {name} or self.visible)

    def toggle_maximised(self, name: str) -> None:
        self.arrange(self.shown, None if self.maximised == name else name)

    def arrange(self, shown: Sequence[str] | set[str], maximised: str | None = None) -> None:
        self.shown, self.maximised = tuple(name for name in VIEWS if name in shown), maximised
        visible = self.visible
        for name, pane in self.panes.items():
            pane.setVisible(name in visible)
            pane.maximise.setProperty("glyph", "restore" if name == maximised else "maximise")
        self._place()
        paint_icons(self, self._workspace.appearance.theme)
        self._workspace.surveying = any(name.startswith("loss") for name in visible)
        self._workspace.refresh()
        self.rearranged.emit()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        if self._is_one_row != self._wants_one_row:
            self._place()

    @property
    def _wants_one_row(self) -> bool:
        """In a wide, low space, three views stacked two high would be slivers."""
        return len(self.visible) == 3 and self.width() > 2.2 * self.height()

    def _place(self) -> None:
        self._is_one_row = self._wants_one_row
        places = [(0, j, 2, 1) for j in range(3)] if self._is_one_row else PLACES[len(self.visible)]
        for pane in self.panes.values():
            self._layout.removeWidget(pane)
        for name, place in zip(self.visible, places, strict=True):
            self._layout.addWidget(self.panes[name], *place)
        for index in range(3):
            self._layout.setColumnStretch(index, index < 2 or self._is_one_row)
            self._layout.setRowStretch(index, index < 2)

    @property
    def idle(self) -> bool:
        return not self._solids_due.isActive()

    def show_scene(self, scene: Scene) -> None:
        """A 3-D view that the processor must draw comes after the others, and after any input."""
        for name in self.visible:
            if not self._is_slow(name):
                self.panes[name].show_scene(scene)
            elif self.idle:
                playback = self._workspace.playback
                rest = _SOLID_INTERVAL * (playback.playing and playback.speed == math.inf)
                wait = self._solids_drawn + rest - time.monotonic()
                self._solids_due.start(max(1, round(1000 * wait)))

    def _show_solids(self) -> None:
        self._solids_drawn = time.monotonic()
        for name in filter(self._is_slow, self.visible):
            self.panes[name].show_scene(self._workspace.scene)

    def _is_slow(self, name: str) -> bool:
        canvas = self.panes[name].canvas
        return isinstance(canvas, Canvas3D) and canvas.is_software

    def release(self) -> None:
        self._solids_due.stop()
        for pane in self.panes.values():
            if isinstance(pane.canvas, Canvas3D):
                pane.canvas.release()
