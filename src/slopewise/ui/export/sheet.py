"""Sets the window's own views on a page, each with its title and its note."""

import math

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from slopewise.ui.control.workspace import Workspace
from slopewise.ui.export.lettering import Key, Lettering
from slopewise.ui.export.plates import Plate
from slopewise.ui.export.request import Request, Size
from slopewise.ui.export.strip import FULL_HEIGHT, SLIM_HEIGHT, Strip
from slopewise.ui.views.data_view import DataView
from slopewise.ui.views.grid import PLACES
from slopewise.ui.views.loss_view import LossView
from slopewise.ui.views.pane import Pane
from slopewise.ui.views.scene import Scene

# For each number of views, the size at which type is as large as in the window.
_NATURAL = {1: (720, 540), 2: (1000, 625), 3: (1000, 750), 4: (1000, 750)}
_GAP, _HEADER, _FOOTER, _PADDING = 8, 30, 20, 13


def scale_for(size: Size, views: int) -> float:
    """It goes by area, unless that would leave a long, thin picture cramped."""
    across, down = (side / natural for side, natural in zip(size, _NATURAL[views], strict=True))
    return min(math.sqrt(across * down), 1.15 * across, 1.3 * down)


class Sheet:
    """Lengths are the window's pixels. Only `paint` scales them."""

    def __init__(self, workspace: Workspace, request: Request, racing: bool) -> None:
        views, self.size, self._scene = request.views, request.size, workspace.scene
        self._scale = scale = scale_for(request.size, len(views))
        self._page = QRectF(0, 0, round(self.size[0] / scale), round(self.size[1] / scale))
        inner = self._page.adjusted(_GAP + 0.5, _GAP + 0.5, -_GAP - 0.5, -_GAP - 0.5)
        has_curve = len(views) > 1 or racing or request.format.frame_rate
        below = inner.adjusted(
            0, inner.height() - (FULL_HEIGHT if has_curve else SLIM_HEIGHT), 0, 0
        )
        self.strip = Strip(
            workspace, below, round((0.28 if racing else 0.4) * inner.width()), scale
        )
        width, height = (inner.width() + _GAP) / 2, (below.top() - inner.top()) / 2
        self._cards = [
            QRectF(round(column * width), round(row * height), wide * width, high * height)
            .translated(inner.topLeft())
            .adjusted(0, 0, -_GAP, -_GAP)
            for row, column, high, wide in PLACES[len(views)]
        ]
        self.panes = [_pane(name, workspace) for name in views]
        self._plates = [
            Plate(pane.canvas, card.adjusted(5.5, _HEADER + 0.5, -5.5, -_FOOTER - 1.5), scale)
            for pane, card in zip(self.panes, self._cards, strict=True)
        ]

    def show_scene(self, scene: Scene) -> None:
        self._scene = scene
        for pane, plate in zip(self.panes, self._plates, strict=True):
            pane.show_scene(plate.suited(scene))
            plate.lay_out()
        self.strip.show_scene(scene)

    def image(self) -> QImage:
        image = QImage(*self.size, QImage.Format.Format_RGB32)
        if image.isNull():
            raise MemoryError
        with QPainter(image) as painter:
            self.paint(painter)
        return image

    def paint(self, painter: QPainter) -> None:
        letters = Lettering(painter, self._scene.theme)
        painter.fillRect(0, 0, *self.size, QColor(letters.theme.window))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(self._scale, self._scale)
        for pane, plate, card in zip(self.panes, self._plates, self._cards, strict=True):
            self._paint_view(letters, pane, plate, card)
        self.strip.paint(letters)

    def _paint_view(self, letters: Lettering, pane: Pane, plate: Plate, card: QRectF) -> None:
        theme, inside = letters.theme, card.adjusted(_PADDING, 2, -_PADDING, -2)
        letters.card(card)
        if pane.message:
            centred = Qt.AlignmentFlag.AlignCenter
            letters.paragraph(plate.area, pane.message, theme.soft, 13, align=centred)
        else:
            plate.paint(letters.painter)
        header = inside.adjusted(0, 0, 0, _HEADER - inside.height())
        rest = letters.line(header, pane.title.text(), theme.ink, 13, True)
        if pane is self.panes[0] and isinstance(pane, DataView):
            classes = self._scene.data.classes
            letters.legend(rest, [Key(name, theme.classes[k], k) for k, name in enumerate(classes)])
        footer = inside.adjusted(0, inside.height() - _FOOTER, 0, 0)
        letters.paragraph(footer, pane.caption.text(), theme.soft, 11)

    def close(self) -> None:
        for pane, plate in zip(self.panes, self._plates, strict=True):
            plate.close()
            pane.deleteLater()
        self.strip.close()


def _pane(name: str, workspace: Workspace) -> Pane:
    if name.startswith("data"):
        return DataView(name)
    pane = LossView(name, workspace.surveyor)
    pane.lens_changed.connect(workspace.refresh)
    return pane
