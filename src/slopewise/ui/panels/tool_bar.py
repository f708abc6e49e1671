"""The drawing tools, the class to draw, and which views to show."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from slopewise.data.edits import Edit
from slopewise.data.generators import CLASS_NAMES
from slopewise.data.limits import MAX_CLASSES
from slopewise.document.document import VIEWS
from slopewise.ui.control.tools import TOOLS
from slopewise.ui.control.workspace import Workspace
from slopewise.ui.drawing.markers import marker_icon
from slopewise.ui.panels.fields import Slider
from slopewise.ui.views.scene import Scene
from slopewise.ui.widgets import (
    Choice,
    IconButton,
    describe,
    frame,
    label,
    no_mnemonic,
    row,
    toggle,
)

_CLASS_BUTTONS = 3  # more classes go in a list


def _divider() -> QFrame:
    line = frame("divider")
    line.setFixedSize(1, 18)
    return line


class ToolBar(QWidget):
    def __init__(self, workspace: Workspace, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._workspace, self._tools, self._actions = workspace, workspace.tools, actions
        self._shown: object = None
        self.class_buttons = [self._class_button(k) for k in range(_CLASS_BUTTONS)]
        self.class_list = Choice("Class to draw", "The class to draw; keys 1 to 0 pick one too")
        self.class_list.setFixedWidth(120)
        self.class_list.activated.connect(self.choose_class)
        self._new_class = IconButton(actions["new-class"], size=16)
        self._sliders: dict[str, tuple[Slider, QWidget]] = {}
        for name, title, meaning, low, high in (
            ("radius", "Size", "The tool's radius, in pixels", 6, 60),
            ("density", "Density", "Points at each puff of the brush", 1, 20),
            (
                "work_level",
                "Plane",
                "The height of the work plane, on which new points land",
                0,
                100,
            ),
        ):
            slider, holder = Slider(), QWidget()
            slider.setRange(low, high)
            slider.setMaximumWidth(70)
            slider.setMinimumWidth(32)
            describe(slider, title, meaning)
            slider.valueChanged.connect(partial(self._slide, name))
            row(label(title, "small"), slider, parent=holder, margins=(6, 0, 0, 0), spacing=3)
            self._sliders[name] = slider, holder
        self.drawing = QWidget()
        row(
            *(IconButton(actions[f"tool-{name}"]) for name in TOOLS),
            _divider(),
            *self.class_buttons,
            self.class_list,
            self._new_class,
            *(holder for _, holder in self._sliders.values()),
            parent=self.drawing,
            spacing=1,
        )
        history = (IconButton(actions[name]) for name in ("undo", "redo"))
        views = (IconButton(actions[f"show-{name}"]) for name in VIEWS)
        row(self.drawing, None, *history, _divider(), *views, parent=self, spacing=1)
        self.setMinimumWidth(1)
        workspace.scene_changed.connect(self.show_scene)
        self.show_scene(workspace.scene)

    def _class_button(self, k: int) -> QToolButton:
        button = toggle("", role="")
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        describe(button, f"Class {k + 1}")
        button.clicked.connect(partial(self.choose_class, k))
        return button

    def choose_class(self, k: int) -> None:
        if k < len(self._workspace.scene.data.classes):
            self._shown = None
            self._tools.set(label=k)

    def add_class(self) -> None:
        classes = self._workspace.session.shown.data.classes
        if 0 < len(classes) < MAX_CLASSES:
            name = next(name for name in CLASS_NAMES if name not in classes)
            self._workspace.session.edit(Edit(classes=(*classes, name)), "Add a class")
            self._tools.set(label=len(classes))

    def _slide(self, name: str, value: int) -> None:
        self._tools.set(**{name: value / 100 if name == "work_level" else value})

    def show_scene(self, scene: Scene) -> None:
        tools, data = self._tools, scene.data
        if not data.classes and tools.tool == "relabel":
            tools.set(tool="add")
        # The plane gives a 3-D click its height, and a click on a map of numbers its y.
        has_depth = data.features > (2 if data.classes else 1)
        has_depth &= self._actions["show-data-3d"].isChecked() or (data.features, data.classes) == (
            2,
            (),
        )
        if (
            shown := (tools.tool, tools.label, data.classes, has_depth, scene.theme)
        ) == self._shown:
            return
        self._shown = shown
        self._actions[f"tool-{tools.tool}"].setChecked(True)
        self._actions["tool-relabel"].setEnabled(bool(data.classes))
        self._actions["new-class"].setEnabled(0 < len(data.classes) < MAX_CLASSES)
        self._new_class.setVisible(0 < len(data.classes) < MAX_CLASSES)
        self._show_classes(scene)
        for name, applies in (
            ("radius", tools.tool in ("brush", "erase", "relabel")),
            ("density", tools.tool == "brush"),
            ("work_level", tools.tool in ("add", "brush") and has_depth),
        ):
            slider, holder = self._sliders[name]
            slider.setValue(round(getattr(tools, name) * (100 if name == "work_level" else 1)))
            holder.setVisible(applies)

    def _show_classes(self, scene: Scene) -> None:
        classes, chosen = scene.data.classes, self._tools.label
        longest = (15 if self._tools.tool == "brush" else 28) // max(len(classes), 2)
        self.class_list.setVisible(len(classes) > _CLASS_BUTTONS)
        self.class_list.offer(enumerate(classes), chosen)
        icons = [marker_icon(k, scene.theme.classes[k]) for k in range(len(classes))]
        for k, icon in enumerate(icons):
            self.class_list.setItemIcon(k, icon)
        for k, button in enumerate(self.class_buttons):
            button.setVisible(k < len(classes) <= _CLASS_BUTTONS)
            if k < len(classes):
                name = classes[k]
                button.setText(
                    no_mnemonic(name if len(name) <= longest else "…" + name[1 - longest :])
                )
                button.setIcon(icons[k])
                button.setChecked(k == chosen)
                describe(button, f"Class {name}", f"Draw class {name} ({k + 1})")
