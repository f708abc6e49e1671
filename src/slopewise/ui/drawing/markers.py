"""The marker shapes: one for each class, then the special ones."""

import math
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QImage, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

RING, TARGET, HALO = 10, 11, 12
MARKERS = 13
ROOM = 1.5  # a marker's picture is this many times as wide as its size


def _star(radii: tuple[float, ...], corners: int, turn: float = 0) -> list[tuple[float, float]]:
    angles = (2 * math.pi * (k / corners + turn) for k in range(corners))
    return [
        (radii[k % len(radii)] * math.sin(angle), -radii[k % len(radii)] * math.cos(angle))
        for k, angle in enumerate(angles)
    ]


_CORNERS = {
    1: _star((0.66,), 3),
    2: _star((0.62,), 4, 1 / 8),
    3: _star((0.62,), 4),
    4: _star((0.66,), 3, 1 / 2),
    5: _star((0.68, 0.34), 10),
    6: _star((0.6, 0.6, 0.28), 12, -1 / 24),
    7: _star((0.56,), 5),
    8: _star((0.6, 0.6, 0.28), 12, 1 / 12),
    9: _star((0.66,), 3, 1 / 4),
    TARGET: _star((0.68, 0.2), 8),
}


@cache
def _outline(marker: int) -> QPainterPath:
    path = QPainterPath()
    if marker in _CORNERS:
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in _CORNERS[marker]]))
        path.closeSubpath()
    else:
        path.addEllipse(QPointF(), 0.5, 0.5)
    return path


def paint_marker(
    painter: QPainter, at: QPointF, marker: int, size: float, color: str, paper: str, hollow: bool
) -> None:
    """A thin rim of the paper's colour keeps markers apart where they overlap."""
    painter.save()
    painter.translate(at)
    painter.scale(size, size)
    if marker == RING:
        painter.strokePath(_outline(marker), QPen(QColor(color), 0.09))
    elif marker == HALO:
        glow = QColor(color)
        glow.setAlphaF(0.3 * glow.alphaF())
        painter.fillPath(_outline(marker), glow)
        painter.strokePath(_outline(marker), QPen(QColor(color), 0.04))
    else:
        fill, edge, width = (paper, color, 0.18) if hollow else (color, paper, 0.09)
        painter.setBrush(QColor(fill))
        painter.setPen(QPen(QColor(edge), width, j=Qt.PenJoinStyle.RoundJoin))
        painter.drawPath(_outline(marker))
    painter.restore()


@lru_cache(maxsize=1024)
def sprite(marker: int, size: float, color: str, paper: str, hollow: bool, ratio: float) -> QPixmap:
    side = math.ceil(size * ratio * ROOM)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        centre = QPointF(side / 2, side / 2)
        paint_marker(painter, centre, marker, size * ratio, color, paper, hollow)
    return QPixmap.fromImage(image)


def marker_icon(marker: int, color: str) -> QIcon:
    return QIcon(sprite(marker, 40, color, color, False, 1))
