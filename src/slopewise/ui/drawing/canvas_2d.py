"""A pyqtgraph plot that shows layers of shapes."""

import html
from collections.abc import Callable, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem, QGraphicsObject

from slopewise.data.dataset import Floats
from slopewise.ui.drawing.ink import Ink
from slopewise.ui.drawing.pointer import Pointer
from slopewise.ui.drawing.shapes import Shape
from slopewise.ui.drawing.ticks import Ticker, round_ticks
from slopewise.ui.look.appearance import font
from slopewise.ui.look.theme import LIGHT, Theme

_FARTHEST = 30_000  # pixels; Qt's rasteriser misbehaves far beyond this


class _Layer(QGraphicsObject):
    """Lives in the view box's pixels: the data's own scale could overflow Qt's transforms."""

    def __init__(self, canvas: "Canvas2D", still: bool) -> None:
        super().__init__(canvas.box)
        self.canvas = canvas
        self.shapes: Sequence[Shape] = ()
        self.area = QRectF(canvas.box.rect())
        if still:
            self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def boundingRect(self) -> QRectF:
        return self.area

    def paint(self, painter: QPainter, *_: object) -> None:
        ink = Ink(painter, self.canvas.theme, self.canvas.to_box, self.area)
        for shape in self.shapes:
            ink.draw(shape)


class Canvas2D(pg.PlotWidget):  # type: ignore[misc]
    """`reframed` is called when the visible range or its size in pixels has changed."""

    dimensions = 2

    def __init__(self, layers: Sequence[str], still: Sequence[str] = ()) -> None:
        super().__init__(enableMenu=False)
        self.theme = LIGHT
        self.pointer = Pointer(self.viewport())
        self.reframed: Callable[[], None] = lambda: None
        self.box = self.getViewBox()
        self.box.setRange(xRange=(0, 1), yRange=(0, 1), padding=0)  # for good, as for the layers
        self.hideButtons()
        self.low, self.high = np.zeros(2), np.ones(2)
        self.extent = np.ones(2)  # of the plotting area, in pixels
        self._wanted = (self.low, self.high, False)
        self._tickers: list[Ticker] = [round_ticks, round_ticks]
        self._names = ("", "")
        self._axes = [self.getAxis("bottom"), self.getAxis("left")]
        self._layers = {name: _Layer(self, name in still) for name in layers}
        for axis in self._axes:
            axis.enableAutoSIPrefix(False)
        self.box.sigResized.connect(self._resized)
        self.getPlotItem().layout.setContentsMargins(0, 6, 6, 0)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(60, 50)
        self.setAcceptDrops(False)  # a dropped file is the window's business

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.setBackground(theme.paper)
        for axis in self._axes:
            axis.setPen(pg.mkPen(theme.rule, width=1))
            axis.setTextPen(theme.soft)
            axis.setStyle(tickFont=font(11 * theme.zoom), tickLength=4, hideOverlappingLabels=8)
            axis.label.setFont(font(12 * theme.zoom))
        self._label_axes()
        self._fit()

    def name_axes(self, names: Sequence[str], tickers: Sequence[Ticker | None] = ()) -> None:
        self._tickers = [ticker or round_ticks for ticker in tickers or (None, None)]
        if tuple(names) != self._names:
            self._names = (names[0], names[1])
            self._label_axes()

    def frame(self, low: Floats, high: Floats, equal: bool = False) -> None:
        """Show at least this range; with `equal`, a unit is as long across as up."""
        self._wanted = (low, high, equal)
        self._fit()

    @property
    def wanted(self) -> tuple[Floats, Floats, bool]:
        """What `frame` was last given."""
        return self._wanted

    def draw(self, layer: str, shapes: Sequence[Shape]) -> None:
        item = self._layers[layer]
        if shapes or item.shapes:
            item.shapes = shapes
            item.setVisible(bool(shapes))
            item.update()

    def shapes(self) -> list[Shape]:
        return [shape for layer in self._layers.values() for shape in layer.shapes]

    def stop_caching(self) -> None:
        """A cached layer would be exported as pixels."""
        for layer in self._layers.values():
            layer.setCacheMode(QGraphicsItem.CacheMode.NoCache)

    def to_box(self, points: Floats) -> Floats:
        half = self.extent / 2
        with np.errstate(all="ignore"):
            away = (points - (self.low + self.high) / 2) * (2 * half / (self.high - self.low))
        if not (farthest := np.abs(away).max(initial=0)) < _FARTHEST:
            away = np.clip(np.nan_to_num(away), -1e300, 1e300)
            farthest = np.abs(away).max(axis=1, keepdims=True)
            away *= _FARTHEST / np.maximum(farthest, _FARTHEST)
        return np.asarray(half + away * (1, -1))

    def to_pixels(self, points: Floats) -> Floats:
        return self.to_box(points) + self._corner

    def to_units(self, pixels: Floats) -> Floats:
        share = (pixels - self._corner) / self.extent * (1, -1) + (0, 1)
        return np.asarray(self.low + share * (self.high - self.low))

    def holds(self, pixel: Floats) -> bool:
        inside = pixel - self._corner
        return bool(((inside >= 0) & (inside <= self.extent)).all())

    def pan(self, pixels: Floats) -> None:
        shift = pixels * (-1, 1) * (self.high - self.low) / self.extent
        self.frame(self.low + shift, self.high + shift, self._wanted[2])

    def zoom(self, factor: float, pixel: Floats) -> None:
        about = self.to_units(pixel)
        low, high = about + (self.low - about) / factor, about + (self.high - about) / factor
        if ((high - low > 1e-11 * np.abs(about) + 1e-200) & (high - low < 1e77)).all():
            self.frame(low, high, self._wanted[2])

    @property
    def _corner(self) -> Floats:
        corner = self.box.mapToScene(QPointF()) + QPointF(self.mapFromScene(QPoint()))
        return np.array([corner.x(), corner.y()])

    def _label_axes(self) -> None:
        for axis, name in zip(self._axes, self._names, strict=True):
            short = name if len(name) <= 40 else name[:39] + "…"
            axis.setLabel(html.escape(short) or None, color=self.theme.ink)
            axis.resizeEvent()  # only this centres the name
        self._axes[0].setHeight((33 if self._names[0] else 20) * self.theme.zoom)

    def _resized(self) -> None:
        self.extent = np.maximum([self.box.width(), self.box.height()], 1.0)
        for layer in self._layers.values():
            layer.prepareGeometryChange()
            layer.area = QRectF(self.box.rect())
        self._fit()
        self.reframed()

    def _fit(self) -> None:
        low, high, equal = self._wanted
        half = (high - low) / 2
        if equal:
            half = (half / self.extent).max() * self.extent
        self.low, self.high = (low + high) / 2 - half, (low + high) / 2 + half
        room = self.extent / (self.theme.zoom * np.array([48, 28]))
        for j, (axis, ticker) in enumerate(zip(self._axes, self._tickers, strict=True)):
            marks = ticker(self.low[j], self.high[j], min(room[j], 10))
            longest = max((len(text) for _, text in marks), default=1)
            if j == 0 and longest > 7:
                marks = ticker(self.low[j], self.high[j], room[j] * 7 / longest)
            span = self.high[j] - self.low[j]
            axis.setTicks([[((value - self.low[j]) / span, text) for value, text in marks]])
        # A width that followed the labels closely would jiggle the plot.
        width = (max(longest, 3) * 6.5 + (25 if self._names[1] else 12)) * self.theme.zoom
        if not 0 <= (self._axes[1].fixedWidth or 0) - width < 15 * self.theme.zoom:
            self._axes[1].setWidth(width)
        for layer in self._layers.values():
            layer.update()
