"""Below the views: the step, the equation and, where there is room, the loss curve."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from slopewise.ui.control.workspace import Workspace
from slopewise.ui.export.lettering import Key, Lettering
from slopewise.ui.export.plates import Plate
from slopewise.ui.look.theme import faded
from slopewise.ui.panels.result_panel import ResultPanel
from slopewise.ui.panels.timeline import Timeline
from slopewise.ui.panels.transport import position_text
from slopewise.ui.views.scene import Scene

FULL_HEIGHT, SLIM_HEIGHT = 110, 36
_HEADER, _PADDING = 30, 13
_CURSOR_ROOM = 6  # clears the dot on the curve


class Strip:
    def __init__(
        self, workspace: Workspace, area: QRectF, words_width: float, scale: float
    ) -> None:
        self._area, self._scene = area, workspace.scene
        self._result, self.timeline = ResultPanel(workspace), Timeline()
        self._words = QRectF(area.topLeft(), area.size()).adjusted(_PADDING, 0, -_PADDING, 0)
        self._plate: Plate | None = None
        if area.height() > SLIM_HEIGHT:
            self._words.setWidth(words_width - 2 * _PADDING)
            curve = area.adjusted(words_width, _HEADER - 3, -8, -3)
            self._plate = Plate(self.timeline.canvas, curve, scale)

    def show_scene(self, scene: Scene) -> None:
        self._scene = scene
        self._result.show_scene(scene)
        if self._plate:
            self.timeline.show_scene(scene)
            self._plate.lay_out()

    def paint(self, letters: Lettering) -> None:
        scene, theme, words = self._scene, letters.theme, self._words
        equation = self._result.equation.text() or self._result.status.text()
        letters.card(self._area)
        if self._plate is None:
            rest = letters.line(words, _moment(scene), theme.soft, 13)
            letters.paragraph(rest.adjusted(14, 2, 0, -2), equation, theme.model, 14, True)
            return
        header = QRectF(words.left(), words.top() + 2, words.width(), _HEADER)
        letters.line(header, scene.settings.row.title, theme.ink, 13, True)
        letters.paragraph(words.adjusted(0, _HEADER, 0, -44), equation, theme.model, 15, True)
        width = min(words.width() / 3, 104)
        for index, (name, value) in enumerate(self._result.figures):
            cell = QRectF(words.left() + index * width, words.bottom() - 42, width - 4, 14)
            letters.line(cell, name.text(), theme.soft, 11)
            letters.line(cell.translated(0, 17), value.text(), theme.ink, 15, True)
        self._paint_curve(letters, self._plate, header)

    def _paint_curve(self, letters: Lettering, plate: Plate, header: QRectF) -> None:
        scene, theme, canvas = self._scene, letters.theme, self.timeline.canvas
        plate.paint(letters.painter)
        if scene.runs:  # what is still to come is faint
            corners = np.array(
                [[self.timeline.now, canvas.high[1]], [canvas.high[0], canvas.low[1]]]
            )
            future = QRectF(*(QPointF(*corner) for corner in canvas.to_pixels(corners)))
            future = future.translated(plate.area.topLeft()).adjusted(_CURSOR_ROOM, 0, 1, -2)
            if future.isValid():
                letters.painter.fillRect(future, QColor(faded(theme.paper, 0.8)))
        header = QRectF(plate.area.left() + 8, header.top(), plate.area.width() - 14, _HEADER)
        rest = letters.line(header, self.timeline.quantity, theme.ink, 13, True)
        rest = letters.line(rest.adjusted(8, 0, 0, 0), _moment(scene), theme.soft, 13)
        if len(scene.runs) > 1:
            keys = [Key(name, theme.run_color(i)) for i, name in enumerate(scene.run_names)]
            letters.legend(rest, keys)

    def close(self) -> None:
        if self._plate:
            self._plate.close()
        self.timeline.deleteLater()
        self._result.deleteLater()


def _moment(scene: Scene) -> str:
    """The step, and why a lone run has ended there."""
    status = scene.runs[0].state.status if len(scene.runs) == 1 else None
    return position_text(scene) + (f" · {status.replace('-', ' ')}" if status else "")
