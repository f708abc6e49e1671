"""An OpenGL view of layers of shapes in a labelled box."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cache

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QMatrix4x4,
    QOpenGLContext,
    QPainter,
    QVector2D,
)
from PySide6.QtOpenGL import QOpenGLBuffer, QOpenGLShader, QOpenGLShaderProgram, QOpenGLTexture
from PySide6.QtOpenGLWidgets import QOpenGLWidget

from slopewise.data.dataset import Floats
from slopewise.ui.drawing import gl_shapes
from slopewise.ui.drawing.box_axes import AxisText, axis_texts, walls
from slopewise.ui.drawing.camera import Camera, land, project
from slopewise.ui.drawing.ink import Ink, arrow_label_offset
from slopewise.ui.drawing.pointer import Pointer
from slopewise.ui.drawing.shapes import Arrow, Label, Shape
from slopewise.ui.drawing.ticks import Ticker, round_ticks
from slopewise.ui.look.theme import LIGHT, Theme

_TRIANGLES, _FLOAT, _DEPTH_TEST, _BLEND, _COLOR_AND_DEPTH = 0x4, 0x1406, 0xB71, 0xBE2, 0x4100
_ONE, _SOURCE_ALPHA, _ONE_LESS_SOURCE_ALPHA, _NEARER_OR_EQUAL = 1, 0x302, 0x303, 0x203
_RENDERER = 0x1F01
_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "software", "swiftshader", "basic render")


class Depth(Enum):
    SOLID = "hides what is behind it"
    GLASS = "is hidden by solids, hides nothing, and is cut off at the box"
    OVER = "is always seen"


@cache
def has_opengl() -> bool:
    context = QOpenGLContext()
    return context.create() and context.format().majorVersion() >= 2


def _marker_texture() -> QOpenGLTexture:
    """Each level is drawn here: a software driver takes a tenth of a second to derive them."""
    images = [gl_shapes.atlas(cell) for cell in gl_shapes.CELLS]
    texture = QOpenGLTexture(QOpenGLTexture.Target.Target2D)
    texture.setFormat(QOpenGLTexture.TextureFormat.RGBA8_UNorm)
    texture.setSize(images[0].width(), images[0].height())
    texture.setMipLevels(len(images))
    texture.setAutoMipMapGenerationEnabled(False)
    layout = QOpenGLTexture.PixelFormat.RGBA, QOpenGLTexture.PixelType.UInt8
    texture.allocateStorage(*layout)
    for level, image in enumerate(images):
        texture.setData(level, *layout, bytes(image.constBits()))  # type: ignore[call-overload]
    texture.setMipMaxLevel(len(images) - 1)
    texture.setMinMagFilters(
        QOpenGLTexture.Filter.LinearMipMapNearest, QOpenGLTexture.Filter.Linear
    )
    texture.setLevelofDetailBias(-0.3)
    return texture


@dataclass
class _Layer:
    depth: Depth
    shapes: Sequence[Shape] = ()
    buffer: QOpenGLBuffer | None = None
    count: int | None = None  # of its vertices; None until they are uploaded


class Canvas3D(QOpenGLWidget):
    dimensions = 3

    def __init__(self, layers: Mapping[str, Depth], camera: Camera | None = None) -> None:
        super().__init__()
        self.theme = LIGHT
        self.pointer = Pointer(self)
        self.reframed: Callable[[], None] = lambda: None
        self.camera = self.home = camera or Camera()
        self.low, self.high = np.zeros(3), np.ones(3)
        self._names: Sequence[str] = ("", "", "")
        self._tickers: Sequence[Ticker | None] = (None, None, None)
        self._walls = _Layer(Depth.OVER)
        self._layers = {name: _Layer(depth) for name, depth in layers.items()}
        self._texts: list[AxisText] | None = None
        self.is_software = False  # the processor draws it
        self._program: QOpenGLShaderProgram | None = None
        if QGuiApplication.platformName() == "xcb":
            # With a window of its own, only this view is composed by OpenGL, not all the others
            # too. Without a graphics card that is half the cost of a frame.
            self.setAttribute(Qt.WidgetAttribute.WA_DontCreateNativeAncestors)
            self.setAttribute(Qt.WidgetAttribute.WA_NativeWindow)
        self.setMinimumSize(60, 50)

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self._invalidate()

    def name_axes(self, names: Sequence[str], tickers: Sequence[Ticker | None] = ()) -> None:
        self._names, self._tickers = names, tickers or (None, None, None)
        self.look(self.camera)

    def frame(self, low: Floats, high: Floats, equal: bool = False) -> None:
        """With `equal` the box is a cube of equal sides, so that angles are true."""
        half = np.full(3, (high - low).max() / 2) if equal else (high - low) / 2
        self.low, self.high = (low + high) / 2 - half, (low + high) / 2 + half
        self.camera = replace(self.camera, height=1.0 if equal else self.home.height)
        self._invalidate()

    def draw(self, layer: str, shapes: Sequence[Shape]) -> None:
        item = self._layers[layer]
        if shapes or item.shapes:
            item.shapes, item.count = shapes, None
            self.update()

    def shapes(self) -> list[Shape]:
        return [shape for layer in self._layers.values() for shape in layer.shapes]

    def look(self, camera: Camera) -> None:
        self.camera, self._texts = replace(camera, height=self.camera.height), None
        self.update()

    def pan(self, pixels: Floats) -> None:
        self.look(self.camera.orbited(pixels))

    def zoom(self, factor: float, _pixel: Floats) -> None:
        self.look(self.camera.zoomed(factor))

    @property
    def extent(self) -> Floats:
        return np.array([self.width(), self.height()], dtype=np.float64)

    def to_box(self, points: Floats) -> Floats:
        with np.errstate(all="ignore"):
            inside = (points - (self.low + self.high) / 2) * (2 / (self.high - self.low))
        return np.asarray(np.fmax(np.fmin(inside, 4), -4))  # stays in front of the camera

    def to_pixels(self, points: Floats) -> Floats:
        return project(self._matrix, self.extent, self.to_box(points))

    def landing(self, pixels: Floats, axis: int, level: float) -> Floats:
        """Where clicks land on a plane across this axis; NaN for those that miss the box."""
        span = self.high - self.low
        inside = 2 * (level - self.low[axis]) / span[axis] - 1
        return self.low + (land(self._matrix, self.extent, pixels, axis, inside) + 1) / 2 * span

    @property
    def _matrix(self) -> Floats:
        return self.camera.matrix(self.extent, self.theme.zoom)

    def _invalidate(self) -> None:
        for layer in self._layers.values():
            layer.count = None
        self.look(self.camera)

    def initializeGL(self) -> None:
        program = QOpenGLShaderProgram()
        stage = QOpenGLShader.ShaderTypeBit
        program.addShaderFromSourceCode(stage.Vertex, gl_shapes.VERTEX_SHADER)
        program.addShaderFromSourceCode(stage.Fragment, gl_shapes.FRAGMENT_SHADER)
        for index, (name, _) in enumerate(gl_shapes.ATTRIBUTES):
            program.bindAttributeLocation(name, index)
        if not program.link():
            raise RuntimeError(f"The graphics driver refused the 3-D program: {program.log()}")
        self._program, self._atlas = program, _marker_texture()
        renderer = str(self.context().functions().glGetString(_RENDERER)).lower()
        self.is_software = any(name in renderer for name in _SOFTWARE_RENDERERS)
        self.context().aboutToBeDestroyed.connect(self.release)

    def release(self) -> None:
        """Free what lives on the graphics card, while there is still a context for it."""
        if self._program is not None:
            self.makeCurrent()
            self._atlas.destroy()
            for layer in (self._walls, *self._layers.values()):
                if layer.buffer is not None:
                    layer.buffer.destroy()
                layer.buffer = layer.count = None
            self._program = None
            self.doneCurrent()

    def resizeGL(self, _width: int, _height: int) -> None:
        self._texts = None

    def paintGL(self) -> None:
        program, gl, matrix = self._program, self.context().functions(), self._matrix
        if program is None:
            return
        if self._texts is None:
            self._lay_out_axes(matrix)
        paper = QColor(self.theme.paper)
        gl.glClearColor(paper.redF(), paper.greenF(), paper.blueF(), 1)
        gl.glDepthMask(True)
        gl.glClear(_COLOR_AND_DEPTH)
        gl.glEnable(_BLEND)
        gl.glDepthFunc(_NEARER_OR_EQUAL)
        gl.glBlendFuncSeparate(_SOURCE_ALPHA, _ONE_LESS_SOURCE_ALPHA, _ONE, _ONE)
        program.bind()
        self._atlas.bind()
        uniform = program.uniformLocation
        program.setUniformValue(uniform("matrix"), QMatrix4x4(*matrix.ravel().tolist()))
        program.setUniformValue(uniform("half_size"), QVector2D(*self.extent / 2))
        program.setUniformValue(uniform("paper"), paper)
        program.setUniformValue1f(uniform("ratio"), self.devicePixelRatioF())
        program.setUniformValue1f(uniform("nearer"), 0.0025)
        for layer in (self._walls, *self._layers.values()):
            if layer.shapes:
                self._paint_layer(program, layer)
        for index in range(len(gl_shapes.ATTRIBUTES)):
            program.disableAttributeArray(index)
        program.release()
        gl.glDisable(_DEPTH_TEST)
        self._paint_texts()

    def _paint_layer(self, program: QOpenGLShaderProgram, layer: _Layer) -> None:
        gl = self.context().functions()
        if layer.buffer is None:
            layer.buffer = QOpenGLBuffer()
            layer.buffer.create()
        layer.buffer.bind()
        if layer.count is None:
            to_box = np.asarray if layer is self._walls else self.to_box
            vertices = gl_shapes.vertices_of(layer.shapes, to_box, self.theme)
            layer.buffer.allocate(vertices.tobytes(), vertices.nbytes)
            layer.count = len(vertices)
        offset = 0
        for index, (_, length) in enumerate(gl_shapes.ATTRIBUTES):
            program.enableAttributeArray(index)
            program.setAttributeBuffer(index, _FLOAT, offset, length, 4 * gl_shapes.VERTEX_FLOATS)
            offset += 4 * length
        is_solid, is_over = layer.depth is Depth.SOLID, layer.depth is Depth.OVER
        (gl.glDisable if is_over else gl.glEnable)(_DEPTH_TEST)
        gl.glDepthMask(is_solid)
        limits = QVector2D(3 if is_over or is_solid else 1.003, 0.25 if is_solid else 0.004)
        program.setUniformValue(program.uniformLocation("limits"), limits)
        gl.glDrawArrays(_TRIANGLES, 0, layer.count)
        layer.buffer.release()

    def _lay_out_axes(self, matrix: Floats) -> None:
        most = min(
            max(self.extent.min() * self.camera.magnification / self.theme.zoom / 45, 6.5), 9
        )
        marks = [
            [
                (2 * (at - low) / (high - low) - 1, text)
                for at, text in (ticker or round_ticks)(low, high, most)
            ]
            for low, high, ticker in zip(self.low, self.high, self._tickers, strict=True)
        ]
        self._walls.shapes, self._walls.count = walls(self.camera, marks, self.theme), None
        self._texts = axis_texts(
            self.camera,
            marks,
            self._names,
            lambda points: project(matrix, self.extent, points),
            self.theme.zoom,
        )

    def _paint_texts(self) -> None:
        theme, area = self.theme, QRectF(self.rect())
        with QPainter(self) as painter:
            ink = Ink(painter, theme, self.to_pixels, area)
            for text in self._texts or ():
                if area.adjusted(-30, -12, 30, 12).contains(*text.pixel):
                    color, size = (theme.ink, 12) if text.is_name else (theme.soft, 11)
                    ink.text(text.pixel, text.text, color, size=size)
            for shape in self.shapes():
                if isinstance(shape, Label):
                    ink.draw(shape)
                elif isinstance(shape, Arrow) and shape.label:
                    tail, tip = self.to_pixels(np.array([shape.tail, shape.tip]))
                    if np.abs(tip - tail).max() > 6:
                        offset = arrow_label_offset(tail, tip, shape.label)
                        ink.draw(Label(shape.tip, shape.label, shape.color, tuple(offset), True))
