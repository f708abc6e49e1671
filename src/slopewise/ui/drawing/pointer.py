"""What the pointer does on a canvas, in pixels."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from slopewise.data.dataset import Floats

_SLOP = 5  # pixels that a hand may slip during a click


class Pointer(QObject):
    """A handler of `pressed` sets `claimed` to get the drag; else the drag moves the view."""

    pressed = Signal(object, bool)  # where, and whether with the right button
    dragged = Signal(object)
    released = Signal()
    clicked = Signal(object, bool)  # an unclaimed press and release in one place
    hovered = Signal(object)  # None when the pointer leaves
    steered = Signal(object)  # by how many pixels
    zoomed = Signal(float, object)  # by what factor, and where

    def __init__(self, surface: QWidget) -> None:
        super().__init__(surface)
        self.claimed = False
        self._button: Qt.MouseButton | None = None
        self._last = np.zeros(2)
        self._steering = False
        self._handlers: dict[QEvent.Type, Callable[[Any], None]] = {
            QEvent.Type.MouseButtonPress: self._press,
            QEvent.Type.MouseButtonDblClick: self._press,
            QEvent.Type.MouseMove: self._move,
            QEvent.Type.MouseButtonRelease: self._release,
            QEvent.Type.Wheel: self._wheel,
            QEvent.Type.Leave: self._leave,
        }
        surface.setMouseTracking(True)
        surface.installEventFilter(self)

    def eventFilter(self, _surface: QObject, event: QEvent) -> bool:
        if handle := self._handlers.get(event.type()):
            handle(event)
        return handle is not None

    def _leave(self, _event: QEvent) -> None:
        self.hovered.emit(None)

    def _press(self, event: QMouseEvent) -> None:
        if self._button is not None:
            self._finish()
        self._button, self._last, self.claimed = event.button(), _place(event), False
        shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self._steering = shifted or self._button == Qt.MouseButton.MiddleButton
        if not self._steering:
            self.pressed.emit(self._last, self._button == Qt.MouseButton.RightButton)

    def _move(self, event: QMouseEvent) -> None:
        place = _place(event)
        if self._button is None:
            self.hovered.emit(place)
        elif self.claimed:
            self.dragged.emit(place)
        elif self._steering or np.abs(place - self._last).max() > _SLOP:
            self.steered.emit(place - self._last)
            self._steering, self._last = True, place

    def _release(self, event: QMouseEvent) -> None:
        if event.button() == self._button:
            if not self.claimed and not self._steering:
                self.clicked.emit(self._last, self._button == Qt.MouseButton.RightButton)
            self._finish()

    def _wheel(self, event: QWheelEvent) -> None:
        self.zoomed.emit(1.0015 ** event.angleDelta().y(), _place(event))

    def _finish(self) -> None:
        claimed, self._button, self.claimed = self.claimed, None, False
        if claimed:
            self.released.emit()


def _place(event: QMouseEvent | QWheelEvent) -> Floats:
    return np.array([event.position().x(), event.position().y()])
