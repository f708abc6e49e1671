"""Draws shapes with a QPainter."""

import math
from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter, QPainterPath, QPen, QPolygonF

from slopewise.data.dataset import Floats
from slopewise.ui.drawing.markers import paint_marker, sprite
from slopewise.ui.drawing.shapes import Arrow, Dots, Label, Line, Patch, Raster, Shape, segments_of
from slopewise.ui.look.appearance import font
from slopewise.ui.look.theme import Theme, faded

LABEL_SIZE = 12
_LONG_LINE = 260  # points; Qt joins the corners of longer thick lines very slowly


def arrow_label_offset(tail: Floats, tip: Floats, text: str) -> Floats:
    """In pixels: just beyond the tip."""
    along: Floats = (tip - tail) / (math.hypot(*(tip - tail)) or 1)
    return np.asarray(along * np.array([8 + 3.5 * len(text), 12]))


def polygon(pixels: Floats) -> QPolygonF:
    result: QPolygonF = pg.functions.create_qpolygonf(len(pixels))
    pg.functions.ndarray_from_qpolygonf(result)[:] = pixels
    return result


class Ink:
    def __init__(
        self, painter: QPainter, theme: Theme, to_pixels: Callable[[Floats], Floats], area: QRectF
    ) -> None:
        self.painter, self.theme, self.to_pixels, self.area = painter, theme, to_pixels, area
        self._labels: list[QRectF] = []
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def draw(self, shape: Shape) -> None:
        match shape:
            case Line() if len(shape.points) > 1:
                self._line(shape)
            case Dots() if len(shape.points):
                self._dots(shape)
            case Arrow():
                self._arrow(shape)
            case Label():
                at = self.to_pixels(shape.point[None])[0]
                if self.area.contains(*at):
                    offset = np.array(shape.offset) * self.theme.zoom
                    self.text(at + offset, shape.text, shape.color, shape.bold)
            case Raster():
                self._raster(shape)
            case Patch():
                path = QPainterPath()
                for outline in shape.outlines:
                    path.addPolygon(polygon(self.to_pixels(outline)))
                self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, shape.smooth)
                self.painter.fillPath(path, QColor(shape.color))
                self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def text(
        self, centre: Floats, text: str, color: str, bold: bool = False, size: float = LABEL_SIZE
    ) -> None:
        """Kept within the area. Bold text is a label over a picture, and gets a backing."""
        painter, area = self.painter, self.area
        painter.setFont(font(size * self.theme.zoom, bold))
        metrics = painter.fontMetrics()
        box = QRectF(0, 0, metrics.horizontalAdvance(text) + 6, metrics.height())
        box.moveCenter(QPointF(*centre))
        box.moveLeft(max(area.left(), min(box.left(), area.right() - box.width())))
        box.moveTop(max(area.top(), min(box.top(), area.bottom() - box.height())))
        if bold:
            for way in (1, -1, 2, -2):  # out of the way of earlier labels
                if not any(box.intersects(other) for other in self._labels):
                    break
                box.moveCenter(QPointF(box.center().x(), centre[1] + way * box.height()))
            self._labels.append(box)
            painter.fillRect(box, QColor(faded(self.theme.paper, 0.72)))
        painter.setPen(QColor(color))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def _pen(self, color: str, width: float, dashed: bool = False) -> None:
        pen = QPen(QColor(color), width * self.theme.zoom)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        if dashed:
            pen.setDashPattern([6 / width, 4 / width])
        self.painter.setPen(pen)

    def _line(self, line: Line) -> None:
        self._pen(line.color, line.width, line.dashed)
        pixels = self.to_pixels(line.points)
        if not line.pairs and (len(pixels) < _LONG_LINE or line.dashed):
            self.painter.drawPolyline(polygon(pixels))
            return
        if not line.pairs:  # points within a pixel or two of each other add nothing
            cells = np.rint(pixels / 2)
            pixels = pixels[np.append((cells[1:] != cells[:-1]).any(axis=1), True)]
            pen = self.painter.pen()
            pen.setCapStyle(Qt.PenCapStyle.SquareCap)
            self.painter.setPen(pen)
        segments = segments_of(Line(pixels, line.color, pairs=line.pairs))
        lines = pg.Qt.internals.PrimitiveArray(QLineF, 4)
        lines.resize(len(segments))
        lines.ndarray()[:] = segments.reshape(-1, 4)
        if len(segments):
            self.painter.drawLines(*lines.drawargs())

    def _dots(self, dots: Dots) -> None:
        painter, area, size = self.painter, self.area, dots.size * self.theme.zoom
        pixels = self.to_pixels(dots.points)
        low, high = (area.left(), area.top()), (area.right(), area.bottom())
        pixels = pixels[((pixels + size > low) & (pixels - size < high)).all(axis=1)]
        style = (dots.marker, size, dots.color, self.theme.paper, dots.hollow)
        if painter.paintEngine().type() == QPaintEngine.Type.SVG:
            for x, y in pixels.tolist():
                paint_marker(painter, QPointF(x, y), *style)
            return
        ratio = round(abs(painter.deviceTransform().m11()), 2)
        image = sprite(*style, ratio)
        fragments = pg.Qt.internals.PrimitiveArray(QPainter.PixmapFragment, 10)
        fragments.resize(len(pixels))
        # The centre; the source's corner and size; the scale, rotation and opacity.
        fragments.ndarray()[:, :2] = pixels
        fragments.ndarray()[:, 2:] = (0, 0, *[image.width()] * 2, *[1 / ratio] * 2, 0, 1)
        if len(pixels):
            painter.drawPixmapFragments(*fragments.drawargs(), image)  # type: ignore[call-arg]

    def _arrow(self, arrow: Arrow) -> None:
        tail, tip = self.to_pixels(np.array([arrow.tail, arrow.tip]))
        length = math.hypot(*(tip - tail))
        if length < 3:
            return
        head = (tip - tail) / length * min(length, (5 + 3 * arrow.width) * self.theme.zoom)
        side = 0.45 * np.array([-head[1], head[0]])
        # A casing in the paper's colour lifts it off a crowd of points.
        for color, width in (
            (faded(self.theme.paper, 0.8), arrow.width + 3),
            (arrow.color, arrow.width),
        ):
            self._pen(color, width)
            self.painter.drawLine(QPointF(*tail), QPointF(*(tip - 0.9 * head)))
        path = QPainterPath()
        path.addPolygon(polygon(np.array([tip, tip - head + side, tip - head - side])))
        self.painter.fillPath(path, QColor(arrow.color))
        if arrow.label and self.area.contains(*tip):
            offset = arrow_label_offset(tail, tip, arrow.label) * self.theme.zoom
            self.text(tip + offset, arrow.label, arrow.color, bold=True)

    def _raster(self, raster: Raster) -> None:
        # Blended with the paper here, since an opaque image is scaled several times faster.
        paper = np.array(QColor(self.theme.paper).getRgbF(), dtype=np.float32)
        colors = raster.colors.astype(np.float32).transpose(1, 0, 2)[::-1]
        blended = paper + (colors - paper) * colors[..., 3:]
        values = np.ascontiguousarray(blended * 255 + 0.5, dtype=np.uint8)
        values[..., 3] = 255
        height, width = values.shape[:2]
        image = QImage(values.data, width, height, QImage.Format.Format_RGBX8888)
        (left, bottom), (right, top) = self.to_pixels(np.array([raster.low, raster.high]))
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.painter.drawImage(
            QRectF(left, top, right - left, bottom - top),
            image.convertToFormat(QImage.Format.Format_RGB32),
            QRectF(0.5, 0.5, width - 1, height - 1),
        )
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
