"""Shows how a table was understood, and lets the user say otherwise, before it is opened."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QPushButton, QStackedLayout, QWidget

from slopewise.data.dataset import Dataset, counted
from slopewise.data.errors import InputError
from slopewise.files.tables import ReadOptions, Table
from slopewise.files.tables.source import Choices, TableSource
from slopewise.ui.filing.column_picker import ColumnPicker
from slopewise.ui.filing.first_rows import FirstRows
from slopewise.ui.filing.loader import Loader, ProgressBar
from slopewise.ui.filing.preview import Preview, preview_of
from slopewise.ui.filing.reading_bar import ReadingBar
from slopewise.ui.look.theme import Theme
from slopewise.ui.widgets import Caption, column, describe, frame, label, row, scrolling

_SIZE, _PICKER_WIDTH, _NOTES_HEIGHT = QSize(980, 600), 240, 76


class TableDialog(QDialog):
    chosen = Signal(TableSource, Dataset)

    def __init__(self, parent: QWidget, source: TableSource, loader: Loader, theme: Theme) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Open a table")
        self._source, self._loader, self._zoom = source, loader, theme.zoom
        self._table: Table | None = None  # as read with the present options
        self.preview = Preview(source)
        self._is_current = self._wants_to_open = False
        self.reading, self.picker, self.rows = ReadingBar(), ColumnPicker(), FirstRows(theme)
        self.title, self.extent, self.summary = (
            Caption("title"),
            Caption("soft"),
            Caption("heading"),
        )
        self.problem, self.notes = label(wrap=True), label(role="soft", wrap=True)
        self.raw = QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.progress = ProgressBar("Reading the table")
        self.swap = _button("Swap x and y", "Take x from y's file, and y from x's")
        self.cancel = _button("Cancel", "Keep the present data")
        self.confirm = _button("Open table", "Learn from this table")
        self._lay_out()
        self.resize((_SIZE * theme.zoom).boundedTo(self.screen().availableSize() * 0.95))

        self.reading.changed.connect(self._read_with)
        self.picker.changed.connect(self._choose)
        self.rows.header.sectionClicked.connect(self._toggle_column)
        self.rows.header.customContextMenuRequested.connect(self._make_target)
        self.swap.clicked.connect(self._swap)
        self.cancel.clicked.connect(self.reject)
        self.confirm.clicked.connect(self.accept)
        self.rejected.connect(loader.cancel)
        loader.progressed.connect(self._show_progress)
        self._show(self.preview)
        self._read(source)

    def _lay_out(self) -> None:
        describe(self.raw, "First lines", "The first lines of the text, as they stand")
        self.raw.setStyleSheet("border: 0; font-family: monospace;")
        self.picker.setFixedWidth(round(_PICKER_WIDTH * self._zoom))
        self.confirm.setDefault(True)
        self._warning, card = frame("note"), frame("card")
        row(self.problem, parent=self._warning, margins=(11, 8, 11, 8))
        self._pages = QStackedLayout()
        column(self._pages, parent=card, margins=6)  # first, or a page would open as a window
        self._pages.addWidget(self.rows)
        self._pages.addWidget(self.raw)
        self.notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._notes_area = scrolling(self.notes)
        right = column(self.reading, card, self._warning, self._notes_area, spacing=8)
        right.setStretch(1, 1)
        heading = row(column(self.title, self.extent, spacing=1), self.swap)
        buttons = row(self.summary, self.progress, self.cancel, self.confirm, spacing=8)
        for line in (heading, buttons):
            line.setStretch(0, 1)
        parts = (heading, row(self.picker, right, spacing=12), buttons)
        column(*parts, parent=self, margins=(16, 14, 16, 14), spacing=12).setStretch(1, 1)

    def accept(self) -> None:
        """Asked too early, it waits for the last change to be worked out."""
        self._wants_to_open = not self._is_current
        if self._is_current and self.preview.data is not None:
            super().accept()
            self.chosen.emit(self.preview.source, self.preview.data)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Return after a typed number shows its effect; it does not open the table unseen."""
        if event.key() == Qt.Key.Key_Escape or self.focusWidget() is not self.reading.skip:
            super().keyPressEvent(event)

    def _read_with(self, options: ReadOptions) -> None:
        self._read(replace(self._source, options=options))

    def _swap(self) -> None:
        self._read(TableSource(self._source.paths[::-1], options=self._source.options))

    def _read(self, source: TableSource) -> None:
        self._table = None
        self.picker.setEnabled(False)
        self.extent.setText("Reading…")
        self._start(source)

    def _choose(self, choices: Choices) -> None:
        self._start(replace(self._source, choices=choices))

    def _start(self, source: TableSource) -> None:
        self._source, self._is_current, self._wants_to_open = source, False, False
        self._loader.start(partial(preview_of, source, self._table), self._take, self._refuse)

    def _refuse(self, error: InputError) -> None:
        self._take(Preview(self._source, problem=str(error)))

    def _take(self, preview: Preview) -> None:
        self._source, self._table, self._is_current = preview.source, preview.table, True
        self._show(preview)
        if self._wants_to_open:
            self.accept()

    def _show(self, preview: Preview) -> None:
        self.preview, table, data = preview, preview.table, preview.data
        for part in (self.reading, self.picker, self.rows):
            part.show_preview(preview)
        self.picker.setEnabled(table is not None)
        self.swap.setVisible(len(preview.source.paths) == 2)
        self.title.setText(preview.source.title)
        self.extent.setText(_extent(table))
        self.raw.setPlainText(preview.raw)
        self._pages.setCurrentWidget(self.raw if table is None else self.rows)
        self.problem.setText(preview.problem)
        self._warning.setVisible(bool(preview.problem))
        self.notes.setText("" if data is None else "\n".join(data.notes))
        self._notes_area.setVisible(bool(self.notes.text()))
        wanted = self.notes.heightForWidth(self.width() - self.picker.width() - 60)
        self._notes_area.setFixedHeight(min(max(wanted, 0), round(_NOTES_HEIGHT * self._zoom)))
        self.summary.setText("" if table is None or data is None else _summary(table, data))
        self.confirm.setEnabled(not preview.problem)
        self.progress.hide()

    def _show_progress(self, share: float) -> None:
        self.progress.show_share(share % 1)  # once it is read, there is no telling
        self.progress.show()

    def _toggle_column(self, section: int) -> None:
        if self._table is not None:
            self.picker.toggle_feature(self._table.names[section])

    def _make_target(self, place: QPoint) -> None:
        if self._table is not None and (section := self.rows.header.logicalIndexAt(place)) >= 0:
            self.picker.choose_target(self._table.names[section])


def _button(text: str, meaning: str) -> QPushButton:
    button = QPushButton(text, autoDefault=False)
    describe(button, text, meaning)
    return button


def _extent(table: Table | None) -> str:
    if table is None:
        return "It could not be read in this way."
    return f"{counted(len(table), 'row')} and {counted(len(table.columns), 'column')}"


def _summary(table: Table, data: Dataset) -> str:
    parts = [counted(len(data), "point"), counted(data.features, "feature")]
    parts += [counted(len(data.classes), "class", "classes")] if data.classes else []
    left_out = len(table) - len(data)
    return ", ".join(parts) + (f"; {counted(left_out, 'row')} left out" if left_out else "")
