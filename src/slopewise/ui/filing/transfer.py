"""Tables and files that come by the clipboard or are dropped, and points that leave by it."""

import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt
from PySide6.QtGui import QDropEvent, QGuiApplication

from slopewise.files.csv_out import data_lines, text_cell
from slopewise.files.tables.source import TableSource
from slopewise.ui.filing.opener import Opener

if TYPE_CHECKING:
    from slopewise.ui.window import MainWindow

_MOST_COPIED = 1_000_000  # values
_Y_MARK = r"(?<![a-z])y(?![a-z])|label|target|output|response"


class Transfer(QObject):
    def __init__(self, window: "MainWindow", opener: Opener) -> None:
        super().__init__(window)
        self._window, self._opener = window, opener
        window.setAcceptDrops(True)
        window.installEventFilter(self)

    def paste(self) -> None:
        content = QGuiApplication.clipboard().mimeData()
        if content is None or not self._take(content):
            self._window.refuse("There is nothing to paste. Copy a table or a file first.")

    def copy(self) -> None:
        """The selected points, or else all."""
        workspace = self._window.workspace
        data, rows = workspace.session.shown.data, workspace.tools.selection
        rows = rows[rows < len(data)]
        if (count := (len(rows) or len(data)) * (data.features + 1)) > _MOST_COPIED:
            self._window.refuse(
                f"That is {count:,} values, and the limit for a copy is {_MOST_COPIED:,}. "
                "Select fewer points, or export the data."
            )
            return
        data = replace(data, x=data.x[rows], y=data.y[rows]) if len(rows) else data
        header = "\t".join(map(text_cell, (*data.feature_names, data.target_name)))
        lines = data_lines(data, "\t", [text_cell(name) for name in data.classes])
        QGuiApplication.clipboard().setText(f"{header}\n{''.join(lines)}")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):  # which a drag's entry and moves are too
            return False
        content = event.mimeData()
        is_ours = event.source() is not None  # such as a number dragged out of a field
        usable = not is_ours and bool(_paths_in(content) or _text_in(content))
        event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the source would delete it
        event.setAccepted(usable)
        if usable and event.type() == QEvent.Type.Drop:
            self._take(content)
        return True

    def _take(self, content: QMimeData) -> bool:
        if paths := _paths_in(content):
            self._opener.open_paths(x_then_y(paths) if len(paths) == 2 else paths)
        elif text := _text_in(content):
            self._opener.preview(TableSource(text=text))
        return bool(paths or text)


def x_then_y(paths: list[Path]) -> list[Path]:
    """y's file is known by its name, or else as the smaller."""
    stems = [path.stem.lower() for path in paths]
    are_twins = len({stem.replace("y", "x") for stem in stems}) == 1

    def likeness_to_y(path: Path) -> tuple[int, int]:
        marks = re.findall("y" if are_twins else _Y_MARK, path.stem.lower())
        return len(marks), -path.stat().st_size if path.exists() else 0

    return sorted(paths, key=likeness_to_y)


def _paths_in(content: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]


def _text_in(content: QMimeData) -> str:
    text = "" if content.hasUrls() else content.text()
    return "" if text.isspace() else text
