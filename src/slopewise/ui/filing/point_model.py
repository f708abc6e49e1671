"""The points as rows and columns. It holds no cells, so the size of the data does not matter."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from slopewise.data.assemble import spell
from slopewise.data.dataset import Dataset
from slopewise.data.edits import Edit
from slopewise.data.errors import InputError
from slopewise.data.limits import MAX_MAGNITUDE
from slopewise.files.tables.cells import parse_number
from slopewise.files.tables.names import listed, quoted
from slopewise.learn.wording import figure
from slopewise.ui.control.workspace import Workspace
from slopewise.ui.drawing.markers import marker_icon
from slopewise.ui.look.theme import mixed
from slopewise.ui.widgets import tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
TOP = QModelIndex()
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class PointModel(QAbstractTableModel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.points = workspace.session.shown.data

    @property
    def names(self) -> tuple[str, ...]:
        return _names(self.points)

    def follow(self) -> bool:
        """Take up the data on show. True if it has other rows or columns."""
        old, new = self.points, self._workspace.session.shown.data
        if (len(old), _names(old), old.classes) != (len(new), _names(new), new.classes):
            self.beginResetModel()
            self.points = new
            self.endResetModel()
            return True
        self.points = new
        if new is not old and len(new):
            self.dataChanged.emit(self.index(0, 0), self.index(len(new) - 1, new.features))
        return False

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.points)

    def columnCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else self.points.features + 1

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsEditable

    def holds_classes(self, column: int) -> bool:
        return bool(self.points.classes) and column == self.points.features

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return {Role.DisplayRole: f"{section + 1:,}", Role.TextAlignmentRole: RIGHT}.get(
                Role(role)
            )
        if role == Role.TextAlignmentRole:
            return LEFT if self.holds_classes(section) else RIGHT
        if role in (Role.DisplayRole, Role.ToolTipRole):
            name = self.names[section]
            return name if role == Role.DisplayRole else tip(name)
        return None

    def data(self, index: Index, role: int = 0) -> Any:
        points, row, column = self.points, index.row(), index.column()
        is_class = self.holds_classes(column)
        if role in (Role.DisplayRole, Role.EditRole, Role.ToolTipRole):
            value = self._value(row, column)
            exact = points.classes[int(value)] if is_class else spell(value)
            if role == Role.ToolTipRole:
                return tip(exact)
            return exact if is_class or role == Role.EditRole else figure(value, 5).replace(",", "")
        if role == Role.TextAlignmentRole:
            return LEFT if is_class else RIGHT
        theme = self._workspace.scene.theme
        if role == Role.DecorationRole and is_class:
            return marker_icon(label := int(self._value(row, column)), theme.classes[label])
        if role == Role.BackgroundRole:
            rows = self._workspace.tools.selection
            if (place := rows.searchsorted(row)) < len(rows) and rows[place] == row:
                return QColor(mixed(theme.paper, theme.model, 0.16))
        return None

    def _value(self, row: int, column: int) -> float:
        x, y = self.points.take(np.array([row]))
        return float(y[0] if column == self.points.features else x[0, column])

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        row, column, text = index.row(), index.column(), str(value).strip()
        if text == self.data(index, Role.EditRole):
            return True
        session, points = self._workspace.session, self.points
        try:
            if points is not session.shown.data:
                raise InputError("the points have changed since you began to type.")
            number = _label(text, points) if self.holds_classes(column) else _number(text)
        except InputError as error:
            where = f"{self.names[column]} in row {row + 1:,}"
            self._workspace.refused.emit(f"{where} is unchanged: {error}")
            return False
        if column == points.features:
            edit = Edit(np.array([row]), y=np.array([number]))
        else:
            x = points.take(np.array([row]))[0]
            x[0, column] = number
            edit = Edit(np.array([row]), x)
        session.edit(edit, "Change a value")
        self.follow()
        return True


def _names(data: Dataset) -> tuple[str, ...]:
    return (*data.feature_names, data.target_name)


def _label(text: str, data: Dataset) -> float:
    for spelling in (str, str.casefold):
        if spelling(text) in (names := [spelling(name) for name in data.classes]):
            return float(names.index(spelling(text)))
    raise InputError(f"there is no class {quoted(text)}. Choose from {listed(data.classes, 10)}.")


def _number(text: str) -> float:
    if (number := parse_number(text)) is None or number.unit:
        raise InputError(f"{quoted(text)} is not a number." if text else "it cannot be empty.")
    values = list(number.readings.values())  # the one with a decimal point first, as on show
    if number.ambiguous and "," in text:
        raise InputError(f"{quoted(text)} could be {' or '.join(map(spell, values))}.")
    if abs(values[0]) > MAX_MAGNITUDE:
        raise InputError(f"values must lie within ±{MAX_MAGNITUDE:g}.")
    return values[0]
