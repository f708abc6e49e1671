"""The state of the drawing tools."""

from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from slopewise.data.dataset import Indices

TOOLS = {
    "add": ("Add", "A", "Click to add a point; right-click adds the other class"),
    "brush": ("Brush", "B", "Drag to spray points"),
    "move": ("Move", "M", "Drag a point, or drag a box around some and move them together"),
    "erase": ("Erase", "E", "Drag over points to remove them"),
    "relabel": ("Relabel", "L", "Drag over points to give them the chosen class"),
}


class Tools(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.tool = "add"
        self.label = 0
        self.work_level = 0.5
        self.radius = 22  # pixels
        self.density = 3  # points at each puff
        self.selection: Indices = np.arange(0)

    def set(self, **changes: Any) -> None:
        for name, value in changes.items():
            setattr(self, name, value)
        self.changed.emit()
