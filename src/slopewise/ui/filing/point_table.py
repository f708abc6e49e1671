"""The inspector's table of the points, which shares its selection with the views."""

import re

import numpy as np
from PySide6.QtCore import QAbstractItemModel, QEvent, QModelIndex, QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from slopewise.data.dataset import Indices, counted
from slopewise.data.edits import Edit
from slopewise.data.errors import InputError
from slopewise.data.limits import check_size
from slopewise.ui.control.tools import Tools
from slopewise.ui.control.workspace import Workspace
from slopewise.ui.filing.point_model import Index, PointModel
from slopewise.ui.views.scene import Scene
from slopewise.ui.widgets import Caption, column, describe, push_button, row

_KEYS = Qt.KeyboardModifier
_MOVES = {Qt.Key[f"Key_{name}"] for name in ("Left", "Right", "Up", "Down", "Home", "End")}
_LEAST_WIDTH, _USUAL_WIDTH, _WIDEST_NAME, _ROW_HEIGHT = 56, 68, 120, 22
_SIDE_BY_SIDE = 4  # so many columns are all in sight, however long their names


class PointTable(QWidget):
    def __init__(self, workspace: Workspace, erase: QAction) -> None:
        super().__init__()
        self._workspace = workspace
        self.model = PointModel(workspace)
        self.view = _View(self.model, workspace.tools)
        self._count = Caption()
        add = push_button("Add row", "Add a point in the middle of the others, and type its values")
        self._delete = push_button("Delete", "Erase the selected points (Del)")
        add.clicked.connect(self._add_row)
        self._delete.clicked.connect(erase.trigger)
        buttons = row(self._count, add, self._delete)
        buttons.setStretch(0, 1)
        column(self.view, buttons, parent=self, margins=(0, 4, 0, 0))
        self._seen: tuple[object, ...] = (None, None, None)

    def show_scene(self, scene: Scene) -> None:
        data, selection = self._workspace.session.shown.data, self._workspace.tools.selection
        seen, self._seen = self._seen, (data, selection, scene.theme)
        if all(old is new for old, new in zip(seen, self._seen, strict=True)):
            return
        self.view.follow(scene.theme.zoom, reveal=selection is not seen[1])
        chosen = int(selection.searchsorted(len(data)))
        self._delete.setEnabled(bool(chosen))
        self._count.setText(f"{chosen:,} selected" if chosen else counted(len(data), "point"))

    def _add_row(self) -> None:
        workspace = self._workspace
        workspace.refresh_now()
        data, cloud = workspace.session.shown.data, workspace.scene.cloud
        try:
            check_size(len(data) + 1, data.features)
        except InputError as error:
            workspace.refused.emit(str(error))
            return
        means = np.column_stack([cloud.x, cloud.y]).sum(axis=0) / max(len(cloud.y), 1)
        *x, y = (float(f"{mean:.4g}") for mean in means)
        y = workspace.tools.label if data.classes else y
        workspace.session.edit(Edit(x=np.array([x]), y=np.array([y], float)), "Add a point")
        workspace.tools.set(selection=np.array([len(data)]))
        self.show_scene(workspace.scene)
        self.view.setFocus()
        self.view.edit(self.view.currentIndex())


class _View(QTableView):
    """It keeps no selection of its own: Qt's takes minutes over a million scattered rows."""

    def __init__(self, model: PointModel, tools: Tools) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setCornerWidget(QWidget())
        self._model, self._tools = model, tools
        self._anchor, self._zoom = 0, 1.0
        self._picked: Indices | None = None
        describe(self, "Points", "The points. Double-click a value, or type, to change it")
        self.setVerticalHeader(_RowNumbers(Qt.Orientation.Vertical, self))
        self.setModel(model)
        self.setItemDelegate(_Editors(model, self))
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setCornerButtonEnabled(False)
        self.setIconSize(QSize(12, 12))
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        numbers = self.verticalHeader()
        numbers.setMinimumSectionSize(1)
        numbers.setSectionResizeMode(numbers.ResizeMode.Fixed)
        numbers.setStyleSheet("QHeaderView::section { border: 0; padding: 0 4px; }")
        numbers.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def follow(self, zoom: float, reveal: bool) -> None:
        bars, current = (self.horizontalScrollBar(), self.verticalScrollBar()), self.currentIndex()
        places, self._zoom = [bar.value() for bar in bars], zoom
        names = self._model.names
        if self._model.follow():
            self.updateGeometries()
            for bar, place in zip(bars, places, strict=True):
                bar.setValue(place if names == self._model.names else 0)
        self._fit_cells()
        rows = self._tools.selection
        if reveal and rows is not self._picked and len(rows) and rows[0] < self._model.rowCount():
            self._anchor = int(rows[0])
            shown = 0 if self.currentIndex() != current else max(current.column(), 0)
            self.setCurrentIndex(index := self._model.index(self._anchor, shown))
            self.scrollTo(index)
        self.viewport().update()

    def _fit_cells(self) -> None:
        numbers, count = self.verticalHeader(), self._model.rowCount()
        numbers.setDefaultSectionSize(round(_ROW_HEIGHT * self._zoom))
        widest = re.sub(r"\d", "0", f"{max(count, 10):,}")
        numbers.setFixedWidth(self.fontMetrics().horizontalAdvance(widest) + 12)
        room = self.width() - numbers.width() - self.verticalScrollBar().sizeHint().width()
        name = self.fontMetrics().horizontalAdvance(max(self._model.names, key=len)) + 14
        least = min(max(name, _USUAL_WIDTH * self._zoom), _WIDEST_NAME * self._zoom)
        columns, header = self._model.columnCount(), self.horizontalHeader()
        least = _LEAST_WIDTH * self._zoom if columns <= _SIDE_BY_SIDE else least
        last = width = max(room // columns, round(least))
        if classes := self._model.points.classes:  # short names leave room for long numbers
            texts = (*classes, self._model.names[-1])
            last = min(width, max(map(self.fontMetrics().horizontalAdvance, texts)) + 24)
            width = max((room - last) // (columns - 1), round(least))
        if (width, last) != (header.defaultSectionSize(), header.sectionSize(columns - 1)):
            header.setDefaultSectionSize(width)
            header.resizeSection(columns - 1, last)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_cells()

    def event(self, event: QEvent) -> bool:
        """Arrows move and digits type here, though they are the window's shortcuts too."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            is_plain = not event.modifiers() & (_KEYS.ControlModifier | _KEYS.AltModifier)
            if is_plain and (event.key() in _MOVES or event.text() in tuple("0123456789.,+-")):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex()
        if event.matches(QKeySequence.StandardKey.SelectAll):
            self._select(np.arange(self._model.rowCount()))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and before.isValid():
            if self.state() != self.State.EditingState:
                self.edit(before)
        else:
            super().keyPressEvent(event)
            if self.currentIndex().row() != before.row():
                self._pick(self.currentIndex(), event.modifiers() & _KEYS.ShiftModifier)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._pick(self._index_under(event), event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        index, is_dragging = self._index_under(event), event.buttons() and not event.modifiers()
        if is_dragging and index.isValid():
            self._pick(index, _KEYS.ShiftModifier)

    def _index_under(self, event: QMouseEvent) -> QModelIndex:
        return self.indexAt(event.position().toPoint())

    def _pick(self, index: QModelIndex, keys: Qt.KeyboardModifier) -> None:
        if not index.isValid():
            self._select(np.arange(0))
        elif keys & _KEYS.ShiftModifier:
            low, high = sorted((min(self._anchor, self._model.rowCount() - 1), index.row()))
            self._select(np.arange(low, high + 1))
        else:
            self._anchor = index.row()
            others = self._tools.selection if keys & _KEYS.ControlModifier else np.arange(0)
            self._select(np.setxor1d(others, [self._anchor], assume_unique=True))

    def _select(self, rows: Indices) -> None:
        self._picked = rows
        self._tools.set(selection=rows)
        self.viewport().update()


class _RowNumbers(QHeaderView):
    def sizeHint(self) -> QSize:
        """Qt's own measures 200 rows at every edit."""
        return self.minimumSize()


class _Editors(QStyledItemDelegate):
    def __init__(self, model: PointModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._model = model

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor: QComboBox | QLineEdit
        if self._model.holds_classes(index.column()):
            editor = QComboBox(parent)
            editor.setStyleSheet("QComboBox { padding: 0 3px; border-radius: 0; }")
            editor.addItems(self._model.points.classes)
            editor.view().setMinimumWidth(editor.view().sizeHintForColumn(0) + 16)
            editor.activated.connect(self._finish)
        else:
            editor = QLineEdit(parent)
        name = self._model.headerData(index.column(), Qt.Orientation.Horizontal)
        describe(editor, f"{name} in row {index.row() + 1:,}")
        return editor

    def updateEditorGeometry(
        self, editor: QWidget, option: QStyleOptionViewItem, index: Index
    ) -> None:
        editor.setGeometry(option.rect)  # over a class's marker too

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        text = editor.currentText() if isinstance(editor, QComboBox) else editor.property("text")
        model.setData(index, text)

    def _finish(self) -> None:
        if isinstance(editor := self.sender(), QWidget):
            self.commitData.emit(editor)
            self.closeEditor.emit(editor)
