"""Turns gestures on a data view into edits."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject, QPointF, Qt
from PySide6.QtGui import QColor, QCursor, QPainter, QPen, QPixmap

from slopewise.data.dataset import Floats, Indices
from slopewise.data.edits import Edit, Revision
from slopewise.ui.control.session import Session
from slopewise.ui.control.tools import Tools
from slopewise.ui.drawing.canvas_2d import Canvas2D
from slopewise.ui.drawing.shapes import Dots, Line, Patch, Shape, sticks
from slopewise.ui.look.theme import faded
from slopewise.ui.views.data_view import DataView
from slopewise.ui.views.finder import Finder
from slopewise.ui.views.picture import Picture

_GRAB = 12  # pixels within which a point can be picked up


@dataclass
class _Gesture:
    """Fixed at the press, so that what moves under the hand cannot upset it."""

    base: Revision
    picture: Picture
    start: Floats
    last: Floats
    label: int
    rows: Indices  # that are being moved
    added: Floats  # rows of x and y
    held: int | None = None  # the row under the hand
    lifted: tuple[Floats, Floats] | None = None  # x and y of `rows`
    finder: Finder | None = None
    swept: NDArray[np.bool_] | None = None  # for each row


class Editor(QObject):
    def __init__(self, view: DataView, session: Session, tools: Tools) -> None:
        super().__init__(view)
        self._view, self._session, self._tools = view, session, tools
        self._gesture: _Gesture | None = None
        self._random = np.random.default_rng(0)
        self._flat = view.canvas if isinstance(view.canvas, Canvas2D) else None
        self._editing = False
        self._cursor: object = None
        pointer = view.canvas.pointer
        pointer.pressed.connect(self._press)
        pointer.dragged.connect(self._drag)
        pointer.released.connect(self._release)
        pointer.clicked.connect(self._click)
        pointer.hovered.connect(self._hover)
        tools.changed.connect(self._set_cursor)
        session.changed.connect(self._interrupt)
        self._set_cursor()

    def _begin(self, pixel: Floats, other: bool) -> _Gesture | None:
        picture, base = self._view.picture, self._session.shown.revision
        data = base.data
        if picture is None or picture.scene.data.feature_names != data.feature_names:
            return None
        label = (self._tools.label + other) % max(len(data.classes), 1)
        nothing = np.empty((0, data.features + 1))
        return _Gesture(base, picture, pixel, pixel, label, np.arange(0), nothing)

    def _press(self, pixel: Floats, other: bool) -> None:
        """In 3-D a drag orbits, unless it starts on something that the tool can act on."""
        gesture, tool = self._begin(pixel, other), self._tools.tool
        if gesture is None or (self._flat and not self._flat.holds(pixel)):
            return
        if tool == "move":
            self._pick_up(gesture)
        acts = {"add": False, "brush": True, "move": gesture.held is not None}.get(tool)
        if self._flat or acts or (acts is None and len(self._rows_near(gesture, pixel))):
            self._gesture, self._view.canvas.pointer.claimed = gesture, True
            if tool != "move":
                self._drag(pixel)

    def _click(self, pixel: Floats, other: bool) -> None:
        if self._tools.tool == "move":
            self._tools.set(selection=np.arange(0))
        elif self._tools.tool == "add" and (gesture := self._begin(pixel, other)):
            self._add(gesture, pixel)
            self._session.end_gesture()

    def _drag(self, pixel: Floats) -> None:
        if (gesture := self._gesture) is None:
            return
        tool = self._tools.tool
        if tool == "add":
            self._add(gesture, pixel)
        elif tool == "brush":
            self._spray(gesture, pixel)
        elif tool == "move":
            self._box(gesture, pixel) if gesture.held is None else self._move(gesture, pixel)
        else:
            self._sweep(gesture, pixel, tool)

    def _release(self) -> None:
        self._gesture = None
        self._view.show_tool([])
        self._session.end_gesture()

    def _interrupt(self) -> None:
        if not self._editing:  # undo, or other data, in mid-gesture
            self._gesture = None

    def _apply(self, gesture: _Gesture, edit: Edit, label: str) -> None:
        self._editing = True
        try:
            self._session.edit(edit, label, gesture.base)
        finally:
            self._editing = False

    def _add(self, gesture: _Gesture, pixel: Floats) -> None:
        if len(rows := self._view.examples_at(gesture.picture, pixel[None], gesture.label)):
            self._apply(gesture, Edit(x=rows[:, :-1], y=rows[:, -1]), "Add a point")

    def _spray(self, gesture: _Gesture, pixel: Floats) -> None:
        radius = self._tools.radius
        if len(gesture.added) and np.linalg.norm(pixel - gesture.last) < radius / 2:
            return
        turn, far = self._random.random((2, self._tools.density))
        spots = np.exp(2j * np.pi * turn) * radius * np.sqrt(far)
        pixels = pixel + np.column_stack([spots.real, spots.imag])
        if len(rows := self._view.examples_at(gesture.picture, pixels, gesture.label)):
            gesture.added, gesture.last = np.vstack([gesture.added, rows]), pixel
            self._apply(gesture, Edit(x=gesture.added[:, :-1], y=gesture.added[:, -1]), "Brush")

    def _pick_up(self, gesture: _Gesture) -> None:
        cloud, selection = gesture.picture.scene.cloud, self._tools.selection
        misses = np.linalg.norm(
            self._view.pixels_of(gesture.picture, cloud.x, cloud.y) - gesture.start, axis=1
        )
        if len(misses) and misses.min() <= _GRAB and cloud.data is gesture.base.data:
            gesture.held = int(cloud.rows[misses.argmin()])
            gesture.rows = selection if gesture.held in selection else np.array([gesture.held])
        if self._flat or gesture.held is not None:
            self._tools.set(selection=gesture.rows)

    def _move(self, gesture: _Gesture, pixel: Floats) -> None:
        data, rows, held = gesture.base.data, gesture.rows, gesture.held
        like = np.append(*data.take(np.array([held])))
        drawn = self._view.pixels_of(gesture.picture, like[None, :-1], like[-1:])
        moved = self._view.examples_at(gesture.picture, drawn + pixel - gesture.start, 0, like)
        if len(moved):
            shift = moved[0] - like
            x, y = gesture.lifted = gesture.lifted or data.take(rows)
            edit = Edit(rows, x + shift[:-1], y + shift[-1] if shift[-1] else None)
            self._apply(gesture, edit, "Move points")

    def _box(self, gesture: _Gesture, pixel: Floats) -> None:
        assert self._flat is not None
        low, high = np.minimum(gesture.start, pixel), np.maximum(gesture.start, pixel)
        self._tools.set(selection=self._finder(gesture).in_box(low, high))
        corners = np.array([low, (low[0], high[1]), high, (high[0], low[1]), low])
        outline, color = self._flat.to_units(corners), gesture.picture.theme.ink
        self._view.show_tool(
            [Patch([outline], faded(color, 0.06)), Line(outline, color, dashed=True)]
        )

    def _sweep(self, gesture: _Gesture, pixel: Floats, tool: str) -> None:
        data, found = gesture.base.data, self._rows_near(gesture, pixel)
        gesture.last = pixel
        if tool == "relabel":
            found = found[data.y[found] != gesture.label] if data.classes else found[:0]
        if gesture.swept is None:
            gesture.swept = np.zeros(len(data), dtype=bool)
        if gesture.swept[found].all():
            return
        gesture.swept[found] = True
        rows = np.flatnonzero(gesture.swept)
        if tool == "erase":
            self._apply(gesture, Edit(rows), "Erase points")
        else:
            self._apply(gesture, Edit(rows, y=np.full(len(rows), float(gesture.label))), "Relabel")

    def _rows_near(self, gesture: _Gesture, pixel: Floats) -> Indices:
        """Along the whole stretch since the last event, so that a quick hand misses nothing."""
        return self._finder(gesture).along(gesture.last, pixel, self._tools.radius)

    def _finder(self, gesture: _Gesture) -> Finder:
        if gesture.finder is None:
            gesture.finder = Finder(gesture.base.data, gesture.picture, self._view.canvas)
        return gesture.finder

    def _hover(self, pixel: Floats | None) -> None:
        """In 3-D, show where a click would land, and how high that is."""
        picture, shapes = self._view.picture, list[Shape]()
        if (
            pixel is not None
            and picture
            and not self._flat
            and self._tools.tool in ("add", "brush")
        ):
            rows = self._view.examples_at(picture, pixel[None], self._tools.label)
            places, color = picture.place(rows[:, :-1], rows[:, -1]), picture.theme.ink
            floor = np.column_stack([places[:, :2], np.full(len(places), self._view.canvas.low[2])])
            shapes = [sticks(floor, places, faded(color, 0.5)), Dots(places, color, 9, hollow=True)]
        self._view.show_tool(shapes)

    def _set_cursor(self) -> None:
        tool, radius = self._tools.tool, self._tools.radius
        if (tool, radius) != self._cursor:
            self._cursor = (tool, radius)
            shapes = {"add": Qt.CursorShape.CrossCursor, "move": Qt.CursorShape.OpenHandCursor}
            surface = self._flat.viewport() if self._flat else self._view.canvas
            surface.setCursor(shapes.get(tool) or _circle_cursor(radius))


def _circle_cursor(radius: int) -> QCursor:
    image = QPixmap(2 * radius + 4, 2 * radius + 4)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for color, width in (("white", 3), ("black", 1)):
            painter.setPen(QPen(QColor(color), width))
            painter.drawEllipse(QPointF(radius + 2, radius + 2), radius, radius)
    return QCursor(image)
