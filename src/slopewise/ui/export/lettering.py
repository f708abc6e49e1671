"""The cards, words and legends around the views."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from slopewise.ui.drawing.markers import paint_marker
from slopewise.ui.look.appearance import font
from slopewise.ui.look.theme import Theme

_KEY_ROOM = 25  # for a key's marker and the gap after its name
_SHORTEST_KEY = 24  # of a name that is cut short


@dataclass(frozen=True)
class Key:
    name: str
    color: str
    marker: int = 0


class Lettering:
    def __init__(self, painter: QPainter, theme: Theme) -> None:
        self.painter, self.theme = painter, theme

    def card(self, area: QRectF) -> None:
        self.painter.setPen(QPen(QColor(self.theme.rule), 1))
        self.painter.setBrush(QColor(self.theme.paper))
        self.painter.drawRoundedRect(area, 9, 9)

    def line(self, area: QRectF, text: str, color: str, size: int, bold: bool = False) -> QRectF:
        """Cut short where there is no room. Gives what is left of the area."""
        metrics = self._use(color, size, bold)
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, area.width())
        base = area.center().y() + metrics.capHeight() / 2
        self.painter.drawText(QPointF(area.left(), round(base)), text)
        return area.adjusted(metrics.horizontalAdvance(text), 0, 0, 0)

    def paragraph(
        self,
        area: QRectF,
        text: str,
        color: str,
        size: int,
        bold: bool = False,
        align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignVCenter,
    ) -> None:
        """In smaller type where there is no room: a note or an equation must be whole."""
        flags = align | Qt.TextFlag.TextWordWrap | Qt.TextFlag.TextDontClip
        for smaller in range(size, 5, -1):
            needed = self._use(color, smaller, bold).boundingRect(area, flags, text)
            if needed.width() <= area.width() and needed.height() <= area.height():
                break
        self.painter.drawText(area, flags, text)

    def legend(self, area: QRectF, keys: Sequence[Key]) -> None:
        """Set to the right. The longest names are cut short first."""
        theme, metrics = self.theme, QFontMetricsF(font(12))
        widths = [metrics.horizontalAdvance(key.name) + 1 for key in keys]
        room = area.width() - _KEY_ROOM * len(keys)
        while sum(widths) > room and (longest := max(widths, default=0)) > _SHORTEST_KEY:
            widths = [min(width, 0.95 * longest) for width in widths]
        if sum(widths) > room:
            return
        left = area.right() - sum(widths) - _KEY_ROOM * len(keys)
        for key, width in zip(keys, widths, strict=True):
            at = QPointF(left + 16, area.center().y())
            paint_marker(self.painter, at, key.marker, 10, key.color, theme.paper, False)
            left += _KEY_ROOM
            self.line(QRectF(left, area.top(), width, area.height()), key.name, theme.soft, 12)
            left += width

    def _use(self, color: str, size: int, bold: bool) -> QFontMetricsF:
        self.painter.setFont(font(size, bold))
        self.painter.setPen(QColor(color))
        return QFontMetricsF(self.painter.font())
