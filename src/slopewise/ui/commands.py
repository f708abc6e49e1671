"""What the Edit, View and Train menus do."""

import math
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject

from slopewise.data.edits import Edit
from slopewise.data.limits import MAX_CLASSES
from slopewise.document.document import VIEWS
from slopewise.document.races import PRESETS
from slopewise.ui.control.tools import TOOLS
from slopewise.ui.menus import THEME_TITLES
from slopewise.ui.notation import NOTATIONS
from slopewise.ui.panels.transport import SLOWEST, USUAL_SPEED
from slopewise.ui.preferences import preferences
from slopewise.ui.views.scene import EXTRAS

if TYPE_CHECKING:
    from slopewise.ui.window import MainWindow

_ORBITS = {"left": (-25, 0), "right": (25, 0), "up": (0, -15), "down": (0, 15)}


class Commands(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._workspace, self._actions = (
            window,
            window.workspace,
            window.menus.actions,
        )
        on, workspace = window.menus.on, window.workspace
        session, playback, race = workspace.session, workspace.playback, window.inspector.race
        for name, act in {
            "undo": session.undo,
            "redo": session.redo,
            "new-class": window.tool_bar.add_class,
            "erase-selection": self._erase_selection,
            "clear": self._clear,
            "reset-views": self._reset_views,
            "play": playback.toggle,
            "restart": playback.restart,
            "random-start": self._random_start,
            "pin": race.pin_run,
            "end-race": race.end_race,
        }.items():
            on(name, act)
        for prefix, names, choose in (
            ("tool", TOOLS, self._choose_tool),
            ("show", VIEWS, window.views.toggle),
            ("maximise", VIEWS, window.views.toggle_maximised),
            ("orbit", _ORBITS, self._orbit),
            ("extra", EXTRAS, self._toggle_extra),
            ("notation", NOTATIONS, self._choose_notation),
            ("theme", THEME_TITLES, self._choose_theme),
            ("race", PRESETS, race.set_up),
        ):
            for name in names:
                on(f"{prefix}-{name}", choose, name)
        for k in range(MAX_CLASSES):
            on(f"class-{k}", window.tool_bar.choose_class, k)
        on("step", playback.step, 1)
        on("step-back", playback.step, -1)
        on("next-mistake", playback.step, 1, True)
        on("faster", self._scale_speed, 2)
        on("slower", self._scale_speed, 0.5)
        on("zoom-in", self._zoom, 1.2)
        on("zoom-out", self._zoom, 1 / 1.2)
        for signal in (session.changed, session.rewound, window.views.rearranged):
            signal.connect(self.show_state)
        self.show_state()

    def show_state(self) -> None:
        workspace, actions = self._workspace, self._actions
        session = workspace.session
        for name, stack in (("undo", session.undos), ("redo", session.redos)):
            actions[name].setEnabled(bool(stack))
            actions[name].setText(name.title() + (f": {stack[-1].label}" if stack else ""))
        for name in VIEWS:
            actions[f"show-{name}"].setChecked(name in self._window.views.visible)
        for name in EXTRAS:
            actions[f"extra-{name}"].setChecked(name in workspace.extras)
        for k in range(MAX_CLASSES):
            actions[f"class-{k}"].setEnabled(k < len(session.shown.data.classes))
        actions[f"notation-{workspace.notation}"].setChecked(True)
        actions[f"theme-{workspace.appearance.choice}"].setChecked(True)
        actions["next-mistake"].setEnabled(session.shown.settings.model == "perceptron")
        actions["end-race"].setEnabled(bool(session.shown.pinned))

    def _choose_tool(self, tool: str) -> None:
        self._workspace.tools.set(tool=tool)

    def _erase_selection(self) -> None:
        session, rows = self._workspace.session, self._workspace.tools.selection
        if len(rows := rows[rows < len(session.shown.data)]):
            session.edit(Edit(rows), "Erase points")

    def _clear(self) -> None:
        session = self._workspace.session
        if count := len(session.shown.data):
            session.edit(Edit(np.arange(count)), "Clear")

    def _random_start(self) -> None:
        session = self._workspace.session
        seed = (session.shown.settings.seed + 1) % 2**32
        self._workspace.playback.stay()
        session.choose("New random start", restart=True, init="random", seed=seed)

    def _scale_speed(self, factor: float) -> None:
        playback = self._workspace.playback
        speed = min(playback.speed or USUAL_SPEED, 2e7) * factor
        playback.set_speed(math.inf if speed > 1e7 else max(speed, SLOWEST))

    def _reset_views(self) -> None:
        for pane in self._window.views.panes.values():
            pane.go_home()

    def _orbit(self, way: str) -> None:
        for pane in self._window.views.panes.values():
            if pane.canvas.dimensions == 3:
                pane.canvas.pointer.steered.emit(np.array(_ORBITS[way], float))

    def _zoom(self, factor: float) -> None:
        for name in self._window.views.visible:
            canvas = self._window.views.panes[name].canvas
            canvas.pointer.zoomed.emit(factor, np.array([canvas.width(), canvas.height()]) / 2)

    def _toggle_extra(self, name: str) -> None:
        self._workspace.extras ^= {name}
        self._workspace.refresh()

    def _choose_notation(self, name: str) -> None:
        self._workspace.notation = name
        preferences().setValue("notation", name)
        self._workspace.refresh()

    def _choose_theme(self, name: str) -> None:
        self._workspace.appearance.choose(name)
        preferences().setValue("theme", name)
