"""Decides which panels stand around the pictures: at the desk, in a lesson, and on a projector."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QToolTip, QWidget

from slopewise.data.lazy import lazy
from slopewise.ui.teaching.readout import Readout

if TYPE_CHECKING:
    from slopewise.ui.window import MainWindow

_HINT = "Escape leaves. Space plays. Page Down and Page Up go on and back."
_LEAST_ZOOM = 1.35
_DESIGNED_FOR = (1280, 720)
_WIDE = 1560  # pixels that hold a lesson, both panels and the pictures


class Hall(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, menus = window, window.menus
        self.presenting = False
        self.lesson_pane: QWidget | None = None
        self._wanted = {"all-controls": False, "details": False}  # in a lesson
        self._window_state = window.windowState()
        view = menus.menu["View"]
        view.addSeparator()
        meaning = "Full screen, with large type and thick lines"
        menus.add(view, "present", "Present", "F5", meaning=meaning, checkable=True)
        menus.add(view, "stop-presenting", "Stop presenting", "Esc").setEnabled(False)
        menus.on("present", self._toggle)
        menus.on("stop-presenting", self.present, False)

    @lazy
    def readout(self) -> Readout:
        stage = self._window.stage.layout()
        readout = Readout(self._window.workspace)
        stage.insertWidget(stage.indexOf(self._window.tool_bar), readout)  # type: ignore[union-attr]
        return readout

    def present(self, presenting: bool) -> None:
        if presenting == self.presenting:
            return
        window, self.presenting = self._window, presenting
        window.menus.actions["present"].setChecked(presenting)
        window.menus.actions["stop-presenting"].setEnabled(presenting)
        if presenting:
            window.banners.dismiss_news(older_than=0)
            self._window_state = window.windowState()
            # A layout that outgrew the window would resize it, and that ends full screen.
            window.setMinimumSize(1, 1)
            window.installEventFilter(self)
            window.showFullScreen()
        self._arrange()
        if presenting:
            QToolTip.showText(window.geometry().center(), _HINT, window, msecShowTime=3000)
        else:
            window.removeEventFilter(self)
            window.setMinimumSize(0, 0)
            window.setWindowState(self._window_state)

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        """The screen's size comes some time after it is asked for, and again on a projector."""
        if event.type() == QEvent.Type.Resize:
            QTimer.singleShot(0, self, self._arrange)
        return False

    def hold_lesson(self, pane: QWidget | None, details: bool = False) -> None:
        self.lesson_pane, self._wanted = pane, {"all-controls": False, "details": details}
        self._arrange()

    def toggle_panel(self, name: str) -> None:
        """In a narrow window, one panel makes way for the other."""
        wanted = self._window.menus.actions[name].isChecked()
        if wanted and self._window.width() < _WIDE * self._window.workspace.appearance.theme.zoom:
            self._wanted = dict.fromkeys(self._wanted, False)
        self._wanted[name] = wanted
        self._arrange()

    def _toggle(self) -> None:
        self.present(not self.presenting)

    def _zoom(self, crowded: bool) -> float:
        """On a small screen, a page that needs a panel gets it at the cost of smaller type."""
        size = self._window.size()
        fitting = min(size.width() / _DESIGNED_FOR[0], size.height() / _DESIGNED_FOR[1])
        return max(1.0 if crowded else _LEAST_ZOOM, round(fitting, 2)) if self.presenting else 1.0

    def _arrange(self) -> None:
        window, appearance = self._window, self._window.workspace.appearance
        in_lesson = self.lesson_pane is not None
        shown = self._wanted if in_lesson else dict.fromkeys(self._wanted, not self.presenting)
        crowded = in_lesson and any(shown.values())
        zoom = self._zoom(crowded)
        # What gives up room comes first, or the window would grow to hold everything at once.
        if zoom < appearance.theme.zoom:
            appearance.set_zoom(zoom)
        panels = {"all-controls": window.controls, "details": window.inspector}
        for name in sorted(panels, key=shown.__getitem__):
            panels[name].setVisible(shown[name])
            window.menus.actions[name].setChecked(shown[name] and in_lesson)
        for bar in (window.menuBar(), window.tool_bar):
            bar.setVisible(not self.presenting)
        for extra in (window.transport.unit, window.transport.log_time, window.transport.log_loss):
            extra.setVisible(not self.presenting and (not crowded or window.width() >= _WIDE))
        self.readout.setVisible(not shown["details"])
        if zoom > appearance.theme.zoom:
            appearance.set_zoom(zoom)
        # Qt can leave pixels of the old layout behind, where panels and views change together.
        QTimer.singleShot(0, window, window.update)
        window.workspace.refresh()
