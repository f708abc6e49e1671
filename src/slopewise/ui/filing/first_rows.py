"""The first rows of a table, coloured by the part that each column plays."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from slopewise.data.assemble import spell
from slopewise.files.tables import Column, Table
from slopewise.files.tables.selection import in_classes
from slopewise.ui.filing.point_model import LEFT, RIGHT, TOP, Index, Role
from slopewise.ui.filing.preview import Preview
from slopewise.ui.look.appearance import font
from slopewise.ui.look.theme import Theme, mixed
from slopewise.ui.widgets import describe, tip

ROWS = 100
_WIDEST, _PADDING = 170, 9
_ROOM = 660  # pixels that a few narrow columns spread over


class _Model(QAbstractTableModel):
    def __init__(self, view: QTableView, theme: Theme) -> None:
        super().__init__(view)
        self.theme = theme
        self.table: Table | None = None
        self.columns: list[Column] = []
        self.parts: list[str] = []
        self._kept = np.ones(0, dtype=bool)

    def show_table(self, table: Table | None) -> None:
        self.beginResetModel()
        self.table, whole = table, () if table is None else table.columns
        self.columns = [replace(each, values=each.values[:ROWS]) for each in whole]
        self.parts = ["left out"] * len(whole)
        self._kept = np.ones(min(ROWS, 0 if table is None else len(table)), dtype=bool)
        self.endResetModel()

    def show_parts(self, preview: Preview) -> None:
        parts = dict.fromkeys(preview.features, "feature") | {preview.target: "target"}
        self.parts = [parts.get(each.name, "left out") for each in self.columns]
        self._kept[:] = True
        for each in self.columns:
            if each.name in parts:
                self._kept &= each.is_present
            if each.name == preview.target and (without := preview.source.choices.without):
                self._kept &= ~in_classes(each, without)

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self._kept)

    def columnCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def color_of(self, column: int) -> str:
        colors = {"target": self.theme.model, "feature": self.theme.points}
        return colors.get(self.parts[column], mixed(self.theme.soft, self.theme.paper, 0.25))

    def text(self, row: int, column: int) -> str:
        value = self.columns[column].values[row]
        if isinstance(value, str):
            return " ".join(value[:200].split()) or "missing"
        return "missing" if np.isnan(value) else spell(float(f"{value:.12g}"))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self.columns):
            return None
        name, part = self.columns[section].name, self.parts[section]
        if role == Role.ToolTipRole:
            return tip(f"{name}: {part}. Click to use it or not; right-click to make it the target")
        return name if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        row, column, theme = index.row(), index.column(), self.theme
        is_used = self.parts[column] != "left out"
        if role == Role.DisplayRole:
            return self.text(row, column)
        if role == Role.TextAlignmentRole:
            return LEFT if self.columns[column].is_text else RIGHT
        if role == Role.BackgroundRole and is_used and self._kept[row]:
            share = 0.14 if self.parts[column] == "target" else 0.06
            return QColor(mixed(theme.paper, self.color_of(column), share))
        if role == Role.ForegroundRole:
            if is_used and not self.columns[column].is_present[row]:
                return QColor(theme.wrong)
            is_live = is_used and self._kept[row]
            return QColor(theme.ink if is_live else mixed(theme.soft, theme.paper, 0.35))
        return None


class _Header(QHeaderView):
    """A column's name, and below it its part, so that colour is not the only sign."""

    def __init__(self, model: _Model) -> None:
        super().__init__(Qt.Orientation.Horizontal, sectionsClickable=True)
        self._model, zoom = model, model.theme.zoom
        self.name_font, self._part_font = font(13 * zoom, bold=True), font(11 * zoom)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    def sizeHint(self) -> QSize:
        return QSize(0, round(44 * self._model.theme.zoom))

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        model, theme = self._model, self._model.theme
        column, color, part = model.columns[section], model.color_of(section), model.parts[section]
        painter.fillRect(rect.adjusted(1, rect.height() - 3, -1, 0), QColor(color))
        room, side = rect.adjusted(_PADDING, 3, -_PADDING, -6), LEFT if column.is_text else RIGHT
        half = room.height() // 2
        for text, face, shade, place in (
            (column.name, self.name_font, color if part == "left out" else theme.ink, (0, -half)),
            (part, self._part_font, color, (half, 0)),
        ):
            painter.setFont(face)
            painter.setPen(QColor(shade))
            text = painter.fontMetrics().elidedText(
                text, Qt.TextElideMode.ElideMiddle, room.width()
            )
            painter.drawText(room.adjusted(0, place[0], 0, place[1]), side, text)


class FirstRows(QTableView):
    def __init__(self, theme: Theme) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setStyleSheet(f"QTableView::item {{ padding: 0 {_PADDING - 3}px; }}")
        self.setTabKeyNavigation(False)
        self.setCornerWidget(QWidget())
        describe(self, "First rows", f"The first {ROWS} rows, as they were understood")
        self.rows = _Model(self, theme)
        self.header = _Header(self.rows)
        self.setHorizontalHeader(self.header)
        self.setModel(self.rows)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(round(23 * theme.zoom))
        self._target = ""

    def show_preview(self, preview: Preview) -> None:
        rows = self.rows
        if preview.table is not rows.table:
            rows.show_table(preview.table)
            self._fit_columns()
        rows.show_parts(preview)
        if "target" in rows.parts and preview.target != self._target:
            self._target = preview.target
            self.scrollTo(rows.index(0, rows.parts.index("target")))
        self.header.viewport().update()
        self.viewport().update()

    def _fit_columns(self) -> None:
        rows = self.rows
        metrics, sample = QFontMetrics(self.header.name_font), range(min(rows.rowCount(), 12))
        share = min(_ROOM // max(len(rows.columns), 1), _WIDEST)
        for j, column in enumerate(rows.columns):
            longest = max((rows.text(i, j) for i in sample), key=len, default="")
            width = max(map(metrics.horizontalAdvance, (column.name, longest, "missing")))
            width = min(width, round(_WIDEST * rows.theme.zoom)) + 2 * _PADDING + 2
            self.setColumnWidth(j, max(width, share))
        self.updateGeometries()
