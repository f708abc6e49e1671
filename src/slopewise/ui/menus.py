"""Every action has a name, a place in a menu and, mostly, a key."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from slopewise.data.limits import MAX_CLASSES
from slopewise.document.document import VIEWS
from slopewise.document.races import PRESETS
from slopewise.ui.control.tools import TOOLS
from slopewise.ui.notation import NOTATIONS
from slopewise.ui.views.scene import EXTRAS

VIEW_TITLES = dict(zip(VIEWS, ("Data, 2-D", "Data, 3-D", "Loss, 2-D", "Loss, 3-D"), strict=True))
THEME_TITLES = {"system": "As the system", "light": "Light", "dark": "Dark"}


class Menus:
    def __init__(self, window: QMainWindow) -> None:
        self._window = window
        self.actions: dict[str, QAction] = {}
        titles = ("File", "Edit", "View", "Train", "Lessons", "Help")
        self.menu = {title: window.menuBar().addMenu(f"&{title}") for title in titles}
        self._add_edit(self.menu["Edit"])
        self._add_view(self.menu["View"])
        self._add_train(self.menu["Train"])

    def add(
        self,
        menu: QMenu,
        name: str,
        title: str,
        keys: str = "",
        *,
        meaning: str = "",
        glyph: str = "",
        checkable: bool = False,
        group: QActionGroup | None = None,
    ) -> QAction:
        """`keys` are separated by spaces."""
        action = self.actions[name] = QAction(title, self._window)
        action.setObjectName(name)
        action.setShortcuts([QKeySequence(key) for key in keys.split()])
        key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip((meaning or action.iconText()) + (f" ({key})" if key else ""))
        action.setProperty("glyph", glyph)
        action.setIconVisibleInMenu(False)
        action.setCheckable(checkable or group is not None)
        action.setActionGroup(group)  # type: ignore[arg-type]
        menu.addAction(action)
        self._window.addAction(action)  # so that its key works while the menu bar is hidden
        return action

    def on(self, name: str, act: Callable[..., object], *arguments: object) -> None:
        self.actions[name].triggered.connect(partial(_call, act, arguments))

    def _add_edit(self, menu: QMenu) -> None:
        self.add(menu, "undo", "Undo", "Ctrl+Z", glyph="undo")
        self.add(menu, "redo", "Redo", "Ctrl+Shift+Z Ctrl+Y", glyph="redo")
        menu.addSeparator()
        group = QActionGroup(menu)
        for name, (title, key, meaning) in TOOLS.items():
            self.add(
                menu,
                f"tool-{name}",
                title,
                key,
                meaning=f"{title}: {meaning.lower()}",
                glyph=name,
                group=group,
            )
        classes = menu.addMenu("Class to draw")
        for k in range(MAX_CLASSES):
            self.add(classes, f"class-{k}", f"Class {k + 1}", str((k + 1) % 10))
        self.add(menu, "new-class", "New class", "K", meaning="Add a class", glyph="plus")
        menu.addSeparator()
        self.add(menu, "erase-selection", "Erase the selected points", "Del")
        self.add(menu, "clear", "Clear all points", "Ctrl+Del")

    def _add_view(self, menu: QMenu) -> None:
        for number, (name, title) in enumerate(VIEW_TITLES.items(), 1):
            meaning = f"Show or hide: {title}"
            self.add(
                menu,
                f"show-{name}",
                title,
                f"Ctrl+{number}",
                meaning=meaning,
                glyph=name,
                checkable=True,
            )
        maximise = menu.addMenu("Maximise")
        for number, (name, title) in enumerate(VIEW_TITLES.items(), 1):
            self.add(maximise, f"maximise-{name}", title, f"Alt+{number}")
        orbit = menu.addMenu("Camera")
        for way in ("left", "right", "up", "down"):
            self.add(orbit, f"orbit-{way}", f"Orbit {way}", f"Alt+{way.title()}")
        self.add(orbit, "zoom-in", "Zoom in", "+ =")
        self.add(orbit, "zoom-out", "Zoom out", "-")
        self.add(menu, "reset-views", "Reset the views", "H")
        menu.addSeparator()
        for name, (title, meaning) in EXTRAS.items():
            self.add(menu, f"extra-{name}", title, meaning=meaning, checkable=True)
        menu.addSeparator()
        for kind, titles in (("notation", NOTATIONS), ("theme", THEME_TITLES)):
            submenu = menu.addMenu(kind.title())
            group = QActionGroup(submenu)
            for name, title in titles.items():
                self.add(submenu, f"{kind}-{name}", title, group=group)

    def _add_train(self, menu: QMenu) -> None:
        self.add(menu, "play", "Play", "Space", checkable=True)
        self.add(menu, "step", "Step", "Right", meaning="Take one step", glyph="step")
        self.add(menu, "step-back", "Step back", "Left", glyph="step-back")
        meaning = "Step on to the perceptron's next mistake"
        self.add(menu, "next-mistake", "Next mistake", "Shift+Right N", meaning=meaning)
        self.add(
            menu,
            "restart",
            "Restart",
            "R Home",
            meaning="Restart from the same start",
            glyph="restart",
        )
        self.add(menu, "random-start", "New random start", "Shift+R", glyph="dice")
        menu.addSeparator()
        self.add(menu, "faster", "Faster", "]")
        self.add(menu, "slower", "Slower", "[")
        menu.addSeparator()
        self.add(menu, "pin", "Pin this run", "P")
        races = menu.addMenu("Race")
        for name, preset in PRESETS.items():
            self.add(races, f"race-{name}", preset.title)
        self.add(menu, "end-race", "End the race", "Shift+P")


def _call(
    act: Callable[..., object], arguments: tuple[object, ...], _checked: bool = False
) -> None:
    act(*arguments)
