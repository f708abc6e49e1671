"""Puts a real canvas on a sheet, at any scale."""

from dataclasses import replace

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from slopewise.ui.drawing.canvas_2d import Canvas2D
from slopewise.ui.drawing.canvas_3d import Canvas3D
from slopewise.ui.views.scene import Scene


class Plate:
    """A 2-D canvas is drawn through a scaled painter. A 3-D one is enlarged, with its theme."""

    def __init__(self, canvas: Canvas2D | Canvas3D, area: QRectF, scale: float) -> None:
        self.canvas, self._zoom = canvas, 1.0
        canvas.setParent(None)
        canvas.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        canvas.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        if isinstance(canvas, Canvas3D):
            self._zoom = scale / canvas.devicePixelRatioF()
        else:
            canvas.stop_caching()
        size = (area.size() * self._zoom).toSize()
        self.area = QRectF(area.topLeft(), size.toSizeF() / self._zoom)
        canvas.setFixedSize(size)
        canvas.setUpdatesEnabled(False)  # only `paint` needs it drawn
        if isinstance(canvas, Canvas2D):
            canvas.show()  # or it would not lay itself out

    def suited(self, scene: Scene) -> Scene:
        if self._zoom == 1:
            return scene
        return replace(scene, theme=replace(scene.theme, zoom=self._zoom))

    def lay_out(self) -> None:
        """At once: the width of an axis's labels would otherwise wait for the event loop."""
        if isinstance(self.canvas, Canvas2D):
            self.canvas.getPlotItem().layout.activate()

    def paint(self, painter: QPainter) -> None:
        painter.save()
        if isinstance(self.canvas, Canvas3D):
            image = self.canvas.grabFramebuffer()
            image.setDevicePixelRatio(1)
            corner = painter.transform().map(self.area.topLeft()).toPoint()
            painter.resetTransform()  # pixel for pixel
            painter.drawImage(corner, image)
        else:
            shrunk = painter.transform().m11() < 1  # markers would lose whole rows of pixels
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, shrunk)
            self.canvas.scene().prepareForPaint()
            self.canvas.scene().render(painter, self.area, QRectF(self.canvas.rect()))
        painter.restore()

    def close(self) -> None:
        if isinstance(self.canvas, Canvas3D):
            self.canvas.release()
        self.canvas.hide()
        self.canvas.deleteLater()
