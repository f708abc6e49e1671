"""The result as a strip above the pictures, for when the inspector is away."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame

from slopewise.ui.control.workspace import Workspace
from slopewise.ui.panels.result_panel import ResultPanel
from slopewise.ui.widgets import column, label, row

_READABLE = 0.1  # seconds; digits that change faster cannot be read
_FIGURE_WIDTH = 78


class Readout(QFrame):
    """It copies the words of a result panel that is never shown, so the two cannot differ."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._shown_at = workspace, 0.0
        self.setProperty("role", "card")
        self._result = ResultPanel(workspace)
        self._result.setParent(self)
        self._result.hide()
        for part in (self._result.equation, self._result.status):
            part.setObjectName("")  # those names are the inspector's
        self.equation, self.status = label(role="equation", wrap=True), label(wrap=True)
        self.figures = [(label(role="small"), label(role="figure")) for _ in self._result.figures]
        words = column(self.equation, self.status, spacing=1)
        cells = (column(None, *pair, None, spacing=0) for pair in self.figures)
        row(words, *cells, parent=self, margins=(12, 5, 8, 5), spacing=10).setStretch(0, 1)
        self._later = QTimer(self, singleShot=True, interval=round(1000 * _READABLE))
        self._later.timeout.connect(self._show)
        workspace.scene_changed.connect(self._follow)

    def _follow(self) -> None:
        if self.isHidden():
            return
        if not self._workspace.playback.playing or time.monotonic() - self._shown_at > _READABLE:
            self._show()
        elif not self._later.isActive():
            self._later.start()

    def _show(self) -> None:
        self._later.stop()
        self._shown_at, scene, result = time.monotonic(), self._workspace.scene, self._result
        result.show_scene(scene)
        self.equation.setText(result.equation.text())
        self.status.setText(result.status.text() or " ")  # it keeps its line, so nothing jumps
        for own, source in zip(self.figures, result.figures, strict=True):
            for mine, theirs in zip(own, source, strict=True):
                mine.setText(theirs.text())
                mine.setMinimumWidth(round(_FIGURE_WIDTH * scene.theme.zoom * bool(theirs.text())))
